"""Physics by MuJoCo."""

from collections.abc import Sequence
from operator import add

import mujoco
import numpy as np

from dog_model.description.rigid import Link, lump
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.servos.actuator import IDEAL_TIME_CONSTANT
from dog_model.state import GRAVITY, TICK, Vector3
from dog_sim_bridge.simulation.engine_model import FOOT_REACH, numbers, physical_inertia
from dog_sim_bridge.simulation.placement import Placement
from dog_sim_bridge.simulation.simulator import Snapshot
from dog_sim_bridge.simulation.world import PHYSICS_STEPS, World

_STEP = TICK / PHYSICS_STEPS
_SATURATING_ERROR = 0.015
"""A servo gives its full torque at this error, rad."""
_STIFFEST = 0.35
"""A servo of more torque, over weight times leg length, is no stiffer: the feet would chatter."""

_ROTOR_SHARE = 0.5
"""Rotor inertia over damping times step. With less, a saturated servo chatters."""
_FIRM = "0.999 0.999 0.001"
"""A constraint's impedance. By default, dry friction would creep and the backlash's ends give."""
_PLAY_INERTIA = 0.01
"""Of the backlash's hinge, over the armature. Two hinges on one axis need some to be solvable."""


class MujocoEngine:
    def __init__(self, robot: Robot, world: World, placement: Placement) -> None:
        self._body = world.body
        self._model = mujoco.MjModel.from_xml_string(_world_mjcf(robot, world, placement))
        if placement.ground is not None:
            heights = placement.ground.heights
            self._model.hfield_data[:] = ((heights - heights.min()) / _relief(heights)).ravel()
        self._data = mujoco.MjData(self._model)
        self._hinges = 2 if robot.actuator.backlash else 1
        """For each joint: the motor's, and perhaps its backlash."""
        self._data.qpos[7 :: self._hinges] = self._data.ctrl[:] = placement.joints
        self._max_travel = np.array(robot.joint_speeds) * TICK if robot.actuator.ideal else None

    def advance(self, joint_targets: Sequence[float]) -> Snapshot:
        data, control = self._data, self._data.ctrl
        if self._max_travel is None:
            control[:] = joint_targets
        else:
            change = np.subtract(joint_targets, control)
            control += np.minimum(np.maximum(change, -self._max_travel), self._max_travel)
        mujoco.mj_step(self._model, data, PHYSICS_STEPS)
        x, y, z, qw, qx, qy, qz, *joints = data.qpos.tolist()
        if self._hinges == 2:
            joints = list(map(add, joints[::2], joints[1::2]))
        vx, vy, vz, body_force, *foot_forces = data.sensordata.tolist()
        position, orientation = (x, y, z), (qx, qy, qz, qw)
        return Snapshot(position, orientation, (vx, vy, vz), joints, foot_forces, body_force > 0)

    def add_payload(self, mass: float, position: Vector3) -> None:
        payload = Link("payload", mass, np.array(position), np.zeros((3, 3)), ())
        self._body = lump("body", [(self._body, np.eye(4)), (payload, np.eye(4))])
        body = self._model.body("body")
        body.mass[:], body.ipos[:] = self._body.mass, self._body.center
        body.inertia[:], axes = np.linalg.eigh(physical_inertia(self._body))
        mujoco.mju_mat2Quat(body.iquat, (axes * np.linalg.det(axes)).ravel())
        body.sameframe[:] = 0
        mujoco.mj_setConst(self._model, mujoco.MjData(self._model))

    def close(self) -> None:
        """MuJoCo holds nothing but memory."""


def _world_mjcf(robot: Robot, world: World, placement: Placement) -> str:
    assets: list[str] = []
    legs, servos = [], []
    for index, (joint, segment) in enumerate(zip(robot.joints, world.segments, strict=True)):
        hinges, gains = (_ideal_servo if robot.actuator.ideal else _real_servo)(robot, world, index)
        effort = world.efforts[index]
        legs.append(f"<body {_frame(joint.origin)}>{hinges}{_contents(segment, assets)}")
        servos.append(f'<position joint="joint{index}" {gains} forcerange="{-effort} {effort}"/>')
        if index % 3 == 2:
            limb = robot.limbs[index // 3]
            foot, radius = numbers(limb.foot), limb.foot_radius
            legs.append(
                f'<geom pos="{foot}" size="{radius}"/><site name="touch{index // 3}" pos="{foot}"'
                f' size="{FOOT_REACH * radius}"/>{"</body>" * 3}'
            )
    pose = np.eye(4)
    pose[:3, :3], pose[2, 3] = rpy_matrix(*placement.rpy), placement.height
    body, ground = _contents(world.body, assets), _ground(placement.ground, assets)
    touches = "".join(f'<touch site="touch{name}"/>' for name in ("_body", 0, 1, 2, 3))
    return f"""
    <mujoco>
      <compiler angle="radian" inertiafromgeom="false"/>
      <option timestep="{_STEP}" gravity="0 0 {-GRAVITY}" integrator="implicitfast"
              cone="elliptic" impratio="10"/>
      <default>
        <geom contype="1" conaffinity="0" friction="{world.friction}" solref="{2 * _STEP} 1"
              solimp="0.99 0.99 0.001"/>
      </default>
      <asset>{"".join(assets)}</asset>
      <worldbody>
        <geom contype="0" conaffinity="1" {ground}/>
        <body name="body" {_frame(pose)}>
          <freejoint/><site name="touch_body" size="{10 * robot.leg_length}"/>
          {body}{"".join(legs)}
        </body>
      </worldbody>
      <actuator>{"".join(servos)}</actuator>
      <sensor>
        <framelinvel objtype="xbody" objname="body"/>
        {touches}
      </sensor>
    </mujoco>"""


def _ideal_servo(robot: Robot, world: World, index: int) -> tuple[str, str]:
    """A joint's hinge, and the gains of its actuator."""
    softer = min(1.0, _STIFFEST * robot.weight * robot.leg_length / robot.joint_efforts[index])
    stiffness = softer * world.efforts[index] / _SATURATING_ERROR
    damping = stiffness * IDEAL_TIME_CONSTANT
    hinge = _hinge(robot, index, f'armature="{_ROTOR_SHARE * damping * _STEP}"')
    return hinge, f'kp="{stiffness}" kv="{damping}"'


def _real_servo(robot: Robot, world: World, index: int) -> tuple[str, str]:
    """Damping acts on the joint, outside the torque's limit. Backlash is a second, free hinge."""
    servos = world.servos
    hinges = _hinge(
        robot,
        index,
        f'armature="{servos.armature[index]}" damping="{servos.damping[index]}"'
        f' frictionloss="{servos.dry_friction[index]}" solimpfriction="{_FIRM}"'
        f' solreffriction="{2 * _STEP} 1"',
    )
    if play := servos.backlash[index]:
        hinges += (
            f'<joint axis="{numbers(np.asarray(robot.joints[index].axis))}" range="{-play} {play}"'
            f' armature="{_PLAY_INERTIA * servos.armature[index]}"'
            f' solimplimit="{_FIRM}" solreflimit="{2 * _STEP} 1"/>'
        )
    return hinges, f'kp="{servos.stiffness[index]}"'


def _hinge(robot: Robot, index: int, attributes: str) -> str:
    return (
        f'<joint name="joint{index}" axis="{numbers(np.asarray(robot.joints[index].axis))}"'
        f' range="{numbers(robot.joint_limits[index])}" {attributes}/>'
    )


def _contents(link: Link, assets: list[str]) -> str:
    """A body's mass and shapes. Its meshes are appended to `assets`."""
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = physical_inertia(link)
    parts = [
        f'<inertial pos="{numbers(link.center)}" mass="{link.mass}"'
        f' fullinertia="{numbers((xx, yy, zz, xy, xz, yz))}"/>'
    ]
    for shape in link.shapes:
        if shape.kind == "mesh":
            name = f"mesh{len(assets)}"
            assets.append(f'<mesh name="{name}" vertex="{numbers(shape.points.ravel())}"/>')
            parts.append(f'<geom type="mesh" mesh="{name}"/>')
        else:
            halves = np.array(shape.size) / 2
            size = halves if shape.kind == "box" else (shape.size[0], *halves[1:])
            parts.append(f'<geom type="{shape.kind}" size="{numbers(size)}" {_frame(shape.pose)}/>')
    return "".join(parts)


def _ground(ground: HeightMap | None, assets: list[str]) -> str:
    if ground is None:
        return 'type="plane" size="0 0 1"'
    x, y, heights = ground.x, ground.y, ground.heights
    size = (np.ptp(x) / 2, np.ptp(y) / 2, _relief(heights), 0.1)
    assets.append(f'<hfield name="ground" nrow="{len(y)}" ncol="{len(x)}" size="{numbers(size)}"/>')
    return f'type="hfield" hfield="ground" pos="{numbers((x.mean(), y.mean(), heights.min()))}"'


def _relief(heights: Array) -> float:
    """m. MuJoCo refuses a field of no height."""
    return max(float(np.ptp(heights)), 1e-3)


def _frame(pose: Array) -> str:
    return f'pos="{numbers(pose[:3, 3])}" xyaxes="{numbers(pose[:3, :2].T.ravel())}"'
