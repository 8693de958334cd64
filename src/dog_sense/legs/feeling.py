"""The legs' joints and loads: measured where a sensor gives them, and otherwise estimated."""

import math
from collections.abc import Sequence

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState
from dog_sense.legs.contacts import new_ground, notice_stays, share_weight, stand_on_all
from dog_sense.legs.deflection import feel_loads, new_deflection
from dog_sense.legs.feet import new_legs, place_feet
from dog_sense.legs.servos import hold, new_servos, predict_joints, remember_command
from dog_sense.records import Boxed, boxed

_TOUCH = 0.05
"""The share of the weight from which an estimated load is a contact."""
_SWITCH_LOAD = 0.5
"""The share that a closed foot switch stands for."""
_SAGGING_TICKS = 20
"""For predicted legs to take up the weight."""
_ABSURD = 100.0
"""rad, over all twelve joints."""


class Feeling:
    def __init__(self, robot: Robot, turn: Array, force: Array, velocity: Array) -> None:
        """The caller keeps the arrays up to date.

        They are the body's rotation matrix; and along odom's axes, the accelerometer's reading,
        m/s², and the body's velocity, m/s.
        """
        self._robot, self._sensors, self._turn, self._force = robot, robot.sensors, turn, force
        self._velocity = velocity
        self.legs, self.ground, self._servos = new_legs(robot), new_ground(robot), new_servos(robot)
        self._springy = robot.sensors.encoders and not robot.actuator.ideal
        self._boxes = boxed(self.legs, self.ground, self._servos, new_deflection(robot))
        self.joints = list(robot.standing_joints)
        """rad."""
        self.feet, self.loads = self.legs["feet"].reshape(4, 3), self.legs["loads"]
        """As in `legs`."""
        self._joints, self._command = self.legs["joints"], self._servos["command"]
        self._commanded = False

    def begin(self, raw: RobotState, command: Sequence[float] | None) -> None:
        """Standing on four feet."""
        self.take(raw, command)
        for _ in range(2 if self._sensors.encoders else _SAGGING_TICKS):
            self.feel(raw, TICK)
            stand_on_all(self.legs, self.ground)

    def take(self, raw: RobotState, command: Sequence[float] | None) -> bool:
        """Whether there is news of the joints."""
        if command is not None and not self._sensors.feet:
            if not self._commanded:
                hold(self._servos, command)
            self._command[:] = command
            _remember(self._servos.base)
        self._commanded = command is not None
        if not self._sensors.encoders:
            return True
        joints = list(raw.joints)
        if joints == self.joints or not math.hypot(*joints) < _ABSURD:
            return False
        self._joints[:] = self.joints = joints
        return True

    def feel(self, raw: RobotState, elapsed: float) -> None:
        """Where the feet are, and what they bear."""
        legs, ground, servos, deflection = self._boxes
        if not self._sensors.feet:
            if self._commanded and not self._sensors.encoders:
                _predict(servos, legs, ground, self._force)
                self.joints = self._joints.tolist()
            _place_and_load(legs, ground, self._turn, self._force, self._velocity, elapsed)
            if self._commanded and self._springy:
                _feel_loads(deflection, servos, legs)
            return
        _place(legs, self._turn)
        if math.isfinite(sum(raw.foot_forces)):
            feet, weight = zip(raw.foot_forces, raw.contacts, strict=True), self._robot.weight
            self.loads[:] = [force / weight if touching else 0.0 for force, touching in feet]
        else:
            self.loads[:] = [_SWITCH_LOAD * touching for touching in raw.contacts]

    def contacts_and_forces(self, raw: RobotState) -> tuple[Sequence[bool], Sequence[float]]:
        if self._sensors.feet:
            return raw.contacts, raw.foot_forces
        loads, weight = self.loads.tolist(), self._robot.weight
        return [load > _TOUCH for load in loads], [load * weight for load in loads]

    def unseen_turn(self) -> float:
        """Of the body over the last tick, rad. Standing feet then seem to circle the other way."""
        feet, moves = (
            each[:, :2] @ (1, 1j) for each in (self.feet, self.legs["moves"].reshape(4, 3))
        )
        arms = feet - self.loads @ feet / self.loads.sum()
        spread = self.loads @ abs(arms) ** 2 + (0.1 * self._robot.stance_radius) ** 2
        return float(-(self.loads @ (arms.conj() * moves).imag) / spread)


@kernel
def _remember(servos: Boxed) -> None:
    remember_command(servos[0])


@kernel
def _predict(servos: Boxed, legs: Boxed, ground: Boxed, force: Array) -> None:
    predict_joints(servos[0], legs[0], ground[0], force)


@kernel
def _place(legs: Boxed, turn: Array) -> None:
    place_feet(legs[0], turn)


@kernel
def _place_and_load(
    legs: Boxed, ground: Boxed, turn: Array, force: Array, velocity: Array, elapsed: float
) -> None:
    place_feet(legs[0], turn)
    share_weight(legs[0], ground[0], force, elapsed)
    notice_stays(legs[0], ground[0], velocity, elapsed)


@kernel
def _feel_loads(deflection: Boxed, servos: Boxed, legs: Boxed) -> None:
    feel_loads(deflection[0], servos[0], legs[0])
