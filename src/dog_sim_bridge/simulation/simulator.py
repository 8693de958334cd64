"""A simulated robot: a physics engine behind a world's biased joints and noisy, late sensors."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, Protocol, get_args

import numpy as np

from dog_model.errors import InputError, from_extra
from dog_model.geometry.rotations import Quaternion, quaternion_rpy, rpy_matrix, small_turn
from dog_model.height_map import HeightMap
from dog_model.kinds import EngineName
from dog_model.plant import TrueState
from dog_model.robot import Robot
from dog_model.sensing.sensors import Sensors
from dog_model.servos.stage import holding_command
from dog_model.state import FALL_TILT, GRAVITY, TICK, UNKNOWN, Pose2D, RobotState, Vector3
from dog_sense.velocity import VelocityFilter
from dog_sim_bridge.estimation import ContactSwitch
from dog_sim_bridge.simulation.localiser import Localiser
from dog_sim_bridge.simulation.placement import Placement, place
from dog_sim_bridge.simulation.world import FRICTION, World

_SETTLING_TICKS = 30
_NOISE = np.repeat([0.0005, 0.002, 0.01, 0.1, 0.001, 0.3], [3, 3, 3, 3, 12, 4])
"""Standard deviations of position, angles, gyro, accelerometer, encoders and foot forces (SI)."""


class Snapshot(NamedTuple):
    """The engine's state. The body's pose and velocity are in the world's frame."""

    position: Vector3
    orientation: Quaternion
    velocity: Vector3
    joints: Sequence[float]
    foot_forces: Sequence[float]
    body_touches: bool


class Engine(Protocol):
    def advance(self, joint_targets: Sequence[float]) -> Snapshot:
        """Run the servos toward true angles, rad, for one tick."""

    def add_payload(self, mass: float, position: Vector3) -> None: ...

    def close(self) -> None: ...


class Simulator:
    """A `SimulatedPlant` that starts standing at `start`. The same seed gives the same run.

    It reports what `robot.sensors` give, and NaN for the rest.
    """

    def __init__(
        self,
        robot: Robot,
        engine: str = "pybullet",
        seed: int = 0,
        start: Pose2D = Pose2D(),
        terrain: HeightMap | None = None,
        joints: Sequence[float] | None = None,
        friction: float = FRICTION,
    ) -> None:
        """With `joints`, rad, it starts in that posture instead: lying down, for example."""
        world = World.draw(robot, seed, friction)
        placement = place(robot, start, terrain, joints)
        self._engine = _build_engine(engine, robot, world, placement)
        self._origin = placement.origin
        self._flat = terrain is None
        self._joint_bias = world.joint_bias.tolist()
        self._sensor_bias = np.concatenate(
            [np.zeros(6), world.gyro_bias, world.accelerometer_bias, -world.joint_bias, np.zeros(4)]
        )
        self._random = np.random.default_rng([seed, 1])
        self._perfect = seed == 0
        self._errors: list[list[float]] = []
        self._switch = ContactSwitch.for_robot(robot)
        self._velocity_filter = VelocityFilter()
        self._sensors = robot.sensors
        self._localiser = Localiser(robot.size, seed) if robot.sensors.localiser else None
        self._ticks = -_SETTLING_TICKS
        self.command = joints if joints is not None else holding_command(robot, placement.joints)
        """The last that was written, rad. At first, that which holds it where it starts."""
        self._under_way = deque([self.command] * world.servos.command_delay)
        self._command_ticks = round(1 / (robot.actuator.command_rate * TICK))
        self._targets = self.command
        self._snapshot = self._engine.advance(self.command)
        self._newest = self._sense(self._snapshot, self._snapshot)
        for _ in range(_SETTLING_TICKS + 1):
            self.write(self.command)

    def read(self) -> RobotState:
        return self._newest if self._perfect else self._delayed

    def write(self, joint_targets: Sequence[float]) -> None:
        self.command = list(joint_targets)
        self._under_way.append(self.command)
        arrived = self._under_way.popleft()
        if self._ticks % self._command_ticks == 0:
            self._targets = [q + bias for q, bias in zip(arrived, self._joint_bias, strict=True)]
        previous, self._snapshot = self._snapshot, self._engine.advance(self._targets)
        self._ticks += 1
        self._delayed: RobotState = self._newest
        self._newest = self._sense(self._snapshot, previous)

    def truth(self) -> TrueState:
        return self._truth

    def add_payload(self, mass: float, position: Vector3) -> None:
        self._engine.add_payload(mass, position)

    def close(self) -> None:
        self._engine.close()

    def _sense(self, now: Snapshot, before: Snapshot) -> RobotState:
        time = self._ticks * TICK
        x, y, z = now.position
        position = (x + self._origin[0], y + self._origin[1], z)
        rpy = quaternion_rpy(*now.orientation)
        fallen = max(abs(rpy[0]), abs(rpy[1])) > FALL_TILT or (self._flat and now.body_touches)
        touching = [force > 0 for force in now.foot_forces]
        self._truth: TrueState = TrueState(time, position, rpy, now.joints, touching, fallen)

        ax, ay, az = [(a - b) / TICK for a, b in zip(now.velocity, before.velocity, strict=True)]
        # Like a real, filtered IMU, it gives means over the tick, which integrate truly.
        force = np.dot((ax, ay, az + GRAVITY), rpy_matrix(*rpy)).tolist()
        gyro = [angle / TICK for angle in small_turn(before.orientation, now.orientation)]
        exact = (*position, *rpy, *gyro, *force, *now.joints, *now.foot_forces)
        read = [value + error for value, error in zip(exact, self._next_errors(), strict=True)]
        seen = (read[0], read[1], read[2])
        state = RobotState(
            time=time,
            position=seen,
            rpy=(read[3], read[4], read[5]),
            velocity=self._velocity_filter.update(time, seen),
            gyro=(read[6], read[7], read[8]),
            acceleration=(read[9], read[10], read[11]),
            joints=read[12:24],
            contacts=self._switch.update(read[24:]),
            foot_forces=read[24:],
            fix=self._localiser.update(self._truth) if self._localiser else None,
        )
        return state if self._sensors.pose else _blanked(state, self._sensors)

    def _next_errors(self) -> list[float]:
        if not self._errors:  # Drawing many ticks at once is far cheaper.
            noise = self._random.standard_normal((100, len(_NOISE))) * _NOISE
            self._errors = (self._sensor_bias + noise * (not self._perfect)).tolist()
        return self._errors.pop()


def _blanked(state: RobotState, sensors: Sensors) -> RobotState:
    state.position = state.rpy = state.velocity = UNKNOWN
    if not sensors.imu:
        state.gyro = state.acceleration = UNKNOWN
    if not sensors.encoders:
        state.joints = [math.nan] * 12
    if not sensors.feet:
        state.contacts, state.foot_forces = [False] * 4, [math.nan] * 4
    return state


def _build_engine(name: str, robot: Robot, world: World, placement: Placement) -> Engine:
    with from_extra("train"):
        if name == "pybullet":
            from dog_sim_bridge.simulation.pybullet_engine import PyBulletEngine

            return PyBulletEngine(robot, world, placement)
        if name == "mujoco":
            from dog_sim_bridge.simulation.mujoco_engine import MujocoEngine

            return MujocoEngine(robot, world, placement)
    raise InputError(f"no engine is named {name!r}; choose {' or '.join(get_args(EngineName))}")
