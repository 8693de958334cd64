"""Physics by PyBullet."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from dog_model.description.rigid import Link, Shape
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import matrix_rpy, rpy_quaternion
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import GRAVITY, TICK, Vector3
from dog_sim_bridge.simulation.engine_model import FOOT_REACH, numbers, physical_inertia
from dog_sim_bridge.simulation.placement import Placement
from dog_sim_bridge.simulation.pybullet_servos import JOINTS, IdealServos, RealServos, bullet
from dog_sim_bridge.simulation.simulator import Snapshot
from dog_sim_bridge.simulation.world import PHYSICS_STEPS, World

_FEET = (3, 7, 11, 15)
_BODY = -1
_TILE_CELLS = 64
_MOST_TILES = 1000


class PyBulletEngine:
    def __init__(self, robot: Robot, world: World, placement: Placement) -> None:
        self._client = client = bullet.connect(bullet.DIRECT)
        self._foot_reach = FOOT_REACH * robot.foot_radius
        bullet.setGravity(0, 0, -GRAVITY, client)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK / PHYSICS_STEPS,
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
            physicsClientId=client,
        )
        self._add_ground(placement.ground)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "robot.urdf")
            file.write_text(_world_urdf(robot, world, Path(folder)))
            self._robot = bullet.loadURDF(
                str(file),
                (0, 0, placement.height),
                rpy_quaternion(*placement.rpy),
                flags=bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_USE_IMPLICIT_CYLINDER,
                physicsClientId=client,
            )
        # Bullet tracks the body's principal frame of inertia, not the URDF's frame.
        inertial = bullet.getDynamicsInfo(self._robot, _BODY, client)[3:5]
        self._origin_in_inertial = bullet.invertTransform(*inertial)
        # One property to a call: given together with damping, friction is silently dropped.
        change = partial(bullet.changeDynamics, self._robot, physicsClientId=client)
        change(_BODY, linearDamping=0)
        change(_BODY, angularDamping=0)
        for link in range(_BODY, 16):
            change(link, lateralFriction=world.friction)
        for foot in _FEET:  # Without an anchor, solver error slowly turns a standing robot.
            change(foot, frictionAnchor=1)
        for joint, angle in zip(JOINTS, placement.joints, strict=True):
            bullet.resetJointState(self._robot, joint, angle, physicsClientId=client)
        servos = IdealServos if robot.actuator.ideal else RealServos
        self._servos = servos(client, self._robot, robot, world)

    def advance(self, joint_targets: Sequence[float]) -> Snapshot:
        robot, client = self._robot, self._client
        self._servos.advance(joint_targets)
        forces, body_touches = [0.0] * 4, False
        for contact in bullet.getContactPoints(robot, physicsClientId=client):
            link, force = contact[3], contact[9]
            if link == _BODY:
                body_touches |= force > 0
            elif link in _FEET or (link + 1 in _FEET and self._at_foot(link + 1, contact[5])):
                forces[link // 4] += force
        center, turn = bullet.getBasePositionAndOrientation(robot, client)
        position, orientation = bullet.multiplyTransforms(center, turn, *self._origin_in_inertial)
        velocity = bullet.getBaseVelocity(robot, client)[0]
        joints = [state[0] for state in bullet.getJointStates(robot, JOINTS, client)]
        return Snapshot(position, orientation, velocity, joints, forces, body_touches)

    def add_payload(self, mass: float, position: Vector3) -> None:
        client, level = self._client, (0, 0, 0, 1)
        mount = bullet.multiplyTransforms(*self._origin_in_inertial, position, level)
        body = bullet.getBasePositionAndOrientation(self._robot, client)
        place, turn = bullet.multiplyTransforms(*body, *mount)
        payload = bullet.createMultiBody(mass, -1, -1, place, turn, physicsClientId=client)
        change = partial(bullet.changeDynamics, payload, _BODY, physicsClientId=client)
        change(localInertiaDiagonal=[mass * 0.02**2] * 3)
        change(linearDamping=0)
        change(angularDamping=0)
        bullet.resetBaseVelocity(payload, *bullet.getBaseVelocity(self._robot, client), client)
        joint = (bullet.JOINT_FIXED, (0, 0, 0), mount[0], (0, 0, 0), mount[1], level)
        bullet.createConstraint(self._robot, _BODY, payload, _BODY, *joint, client)

    def close(self) -> None:
        if self._client >= 0:
            bullet.disconnect(self._client)
            self._client = -1  # Bullet hands its number to the next client.

    def _at_foot(self, foot: int, point: Vector3) -> bool:
        center = bullet.getLinkState(self._robot, foot, physicsClientId=self._client)[0]
        return math.dist(center, point) < self._foot_reach

    def _add_ground(self, ground: HeightMap | None) -> None:
        client = self._client
        shape = partial(bullet.createCollisionShape, physicsClientId=client)
        pieces = [(shape(bullet.GEOM_PLANE), [0.0, 0.0, 0.0])] if ground is None else []
        for tile in _tiles(ground) if ground else ():
            # Bullet's "rows" run along x, and it centres the field on its bounding box.
            field = shape(
                bullet.GEOM_HEIGHTFIELD,
                meshScale=(*tile.cell, 1),
                heightfieldData=tile.heights.ravel().tolist(),
                numHeightfieldRows=len(tile.x),
                numHeightfieldColumns=len(tile.y),
            )
            pieces.append(
                (field, [(v.min() + v.max()) / 2 for v in (tile.x, tile.y, tile.heights)])
            )
        # Given no look, Bullet builds one from every triangle, for a renderer that is never used.
        look = bullet.createVisualShape(bullet.GEOM_SPHERE, 0.01, physicsClientId=client)
        for piece, middle in pieces:
            body = bullet.createMultiBody(
                0, piece, look, middle, useMaximalCoordinates=True, physicsClientId=client
            )
            bullet.changeDynamics(body, _BODY, lateralFriction=1.0, physicsClientId=client)


def _tiles(ground: HeightMap) -> Iterator[HeightMap]:
    """The same surface in pieces. Bullet visits every cell below a link that is near a piece."""
    rows, columns = ground.heights.shape
    side = max(_TILE_CELLS, math.ceil(math.sqrt(rows * columns / _MOST_TILES)))
    (cell_x, cell_y), (left, bottom) = ground.cell, ground.origin
    for row, column in product(range(0, rows - 1, side), range(0, columns - 1, side)):
        heights = ground.heights[row : row + side + 1, column : column + side + 1]
        corner, cell = (left + column * cell_x, bottom + row * cell_y), ground.cell
        if np.ptp(heights) == 0:
            cell = (cell_x * (heights.shape[1] - 1), cell_y * (heights.shape[0] - 1))
            heights = heights[:2, :2]
        yield HeightMap(heights, corner, cell)


def _world_urdf(robot: Robot, world: World, folder: Path) -> str:
    """The robot with the world's masses, its fixed links merged, and each foot a link."""
    parts = [_link("body", world.body, folder)]
    for index, (joint, segment) in enumerate(zip(robot.joints, world.segments, strict=True)):
        name, parent = f"link{index}", f"link{index - 1}" if index % 3 else "body"
        lower, upper = robot.joint_limits[index]
        parts += (
            _link(name, segment, folder),
            f'<joint name="{name}" type="revolute"><parent link="{parent}"/><child link="{name}"/>'
            f'{_origin(joint.origin)}<axis xyz="{numbers(np.asarray(joint.axis))}"/>'
            f'<limit lower="{lower}" upper="{upper}" effort="1" velocity="1"/></joint>',
        )
        if index % 3 == 2:
            limb, foot = robot.limbs[index // 3], f"foot{index}"
            ball = Shape("sphere", (limb.foot_radius,), np.eye(4))
            parts += (
                _link(foot, Link(foot, 0.0, np.zeros(3), np.zeros((3, 3)), (ball,)), folder),
                f'<joint name="{foot}" type="fixed"><parent link="{name}"/><child link="{foot}"/>'
                f'<origin xyz="{numbers(limb.foot)}"/></joint>',
            )
    # Bullet garbles long lines.
    return f'<robot name="robot">{"".join(parts)}</robot>'.replace("><", ">\n<")


def _link(name: str, link: Link, folder: Path) -> str:
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = physical_inertia(link)
    shapes = (_collision(s, folder / f"{name}_{i}.obj") for i, s in enumerate(link.shapes))
    return (
        f'<link name="{name}"><inertial><origin xyz="{numbers(link.center)}"/>'
        f'<mass value="{link.mass}"/>'
        f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="{xy}" ixz="{xz}" iyz="{yz}"/></inertial>'
        f"{''.join(shapes)}</link>"
    )


def _collision(shape: Shape, hull_file: Path) -> str:
    origin = _origin(shape.pose)
    if shape.kind == "mesh":
        from trimesh.convex import convex_hull

        convex_hull(shape.points).export(hull_file)
        origin, size = "", f'filename="{hull_file.name}"'
    elif shape.kind == "box":
        size = f'size="{numbers(shape.size)}"'
    else:
        size = f'radius="{shape.size[0]}" length="{shape.size[-1]}"'
    return f"<collision>{origin}<geometry><{shape.kind} {size}/></geometry></collision>"


def _origin(pose: Array) -> str:
    return f'<origin xyz="{numbers(pose[:3, 3])}" rpy="{numbers(matrix_rpy(pose[:3, :3]))}"/>'
