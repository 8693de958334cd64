"""Turns what a gait wants of each joint into the angle that its servo takes.

command = angle + (torque + damping · speed + dry friction + inertia · acceleration) / stiffness
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dog_model.robot import Robot
from dog_model.servos.actuator import IDEAL_EFFORT, Actuator
from dog_model.servos.leg_dynamics import standing_dynamics
from dog_model.state import TICK, clamp

FRICTION_SPEED = 0.3
"""Dry friction is made up for in full from this speed on, rad/s, so that it doesn't chatter."""

_CATCH_UP = 0.4
"""The share made good in a tick, of what a joint has fallen behind."""
_OVERDRIVE = 1.1
"""It asks for this share of the stall torque, since a servo may be stronger than its figure."""
_KNEE_ARM = 0.42
"""From a trotting knee to the line of its foot's load, in leg lengths."""
_LEAST_SAG = 0.03
"""In leg lengths. Servos that sag less under the robot tell nothing of their stiffness by it."""
_SOFTNESS_GAIN, _MOST_SOFTNESS = 0.2, 2.0
"""For each step; and the bound either way."""


class Compensation(NamedTuple):
    """The shares of the model's terms that are made up for. Too much sets a servo ringing."""

    damping: float = 1.0
    armature: float = 1.0
    leg_inertia: float = 1.0
    dry_friction: float = 0.75


class ServoStage:
    """Runs a model of each joint, so that motion which a servo can't make at once isn't lost."""

    def __init__(self, robot: Robot, joints: Sequence[float]) -> None:
        """At rest at `joints`, rad."""
        self._robot = robot
        self._wanted, self._angles, self._speeds = list(joints), list(joints), [0.0] * 12
        self.softness = 1.0
        """The servos' compliance over their figure's, as far as the gait has felt it."""
        self._usual_sag = (
            robot.weight / 2 * (_KNEE_ARM * robot.leg_length) ** 2 / robot.actuator.stiffness
        ) * (not robot.actuator.ideal)
        self.configure(robot.actuator, Compensation())

    def configure(self, actuator: Actuator, shares: Compensation) -> None:
        robot, legs = self._robot, standing_dynamics(self._robot)
        self.delay = actuator.latency + TICK
        """From a sample until the joints answer it, s. Feedback looks this far ahead."""
        strength = max(robot.joint_efforts) / IDEAL_EFFORT if actuator.ideal else 1.0
        self._compliance, self._backlash = 1 / (strength * actuator.stiffness), actuator.backlash
        self._damping = shares.damping * strength * actuator.damping
        self._load_share = 0.0 if actuator.ideal else 1.0
        self._joints = [
            (
                shares.armature * actuator.armature + shares.leg_inertia * inertia + 1e-6,
                gravity,
                shares.dry_friction * friction,
                float("inf") if actuator.ideal else _OVERDRIVE * effort,
                top_speed,
            )
            for inertia, gravity, friction, effort, top_speed in zip(
                np.diag(legs.inertia).tolist(),
                legs.gravity.tolist(),
                actuator.dry_frictions,
                robot.joint_efforts,
                robot.rated_speeds,
                strict=True,
            )
        ]

    def feel_sag(self, sag: float) -> None:
        """Two legs that carry the robot are `sag`, m, shorter than told. Soft servos do that."""
        if self._usual_sag > _LEAST_SAG * self._robot.leg_length:
            softness = self.softness + _SOFTNESS_GAIN * clamp(sag / self._usual_sag, 1.0)
            self.softness = max(1 / _MOST_SOFTNESS, min(_MOST_SOFTNESS, softness))

    def step(
        self, angles: Sequence[float], torques: Sequence[float], elapsed: float = TICK
    ) -> list[float]:
        """The commands, rad, for `angles`, rad, while the ground asks for `torques`, N m."""
        compliance, damping, backlash = (
            self.softness * self._compliance,
            self._damping,
            self._backlash,
        )
        modelled, speeds, before, rate = self._angles, self._speeds, self._wanted, 1 / elapsed
        load_share, commands = self._load_share, []
        for j, (inertia, gravity, friction, stall, top_speed) in enumerate(self._joints):
            angle, speed, load = modelled[j], speeds[j], load_share * (torques[j] + gravity)
            new = (angles[j] - before[j] + _CATCH_UP * (before[j] - angle)) * rate
            new = top_speed if new > top_speed else -top_speed if new < -top_speed else new
            mean = (speed + new) / 2
            sliding = mean / FRICTION_SPEED
            sliding = 1.0 if sliding > 1.0 else -1.0 if sliding < -1.0 else sliding
            torque = load + inertia * rate * (new - speed) + damping * mean + friction * sliding
            if not -stall <= torque <= stall:
                given = stall if torque > 0 else -stall
                new, torque = new - (torque - given) / (inertia * rate + damping / 2), given
            modelled[j], speeds[j] = angle + new * elapsed, new
            play = compliance * load  # A loaded link rests on one flank of its backlash.
            play = backlash if play > backlash else -backlash if play < -backlash else play
            commands.append(angle + compliance * torque + play)
        self._wanted = list(angles)
        return commands


def holding_command(robot: Robot, joints: Sequence[float]) -> list[float]:
    """The commands, rad, that hold a robot on four feet at `joints`, against its weight."""
    return ServoStage(robot, joints).step(joints, robot.support_torques(joints))
