"""Kolter and Ng's trot: feet go round a box, whose angle gives the direction and the turn."""

import math
from operator import add, sub
from typing import ClassVar

from dog_model.robot import Robot
from dog_model.servos.stage import holding_command
from dog_model.settings import Settings, setting
from dog_model.state import BodyVelocity, RobotState, Vector3, clamp
from omni_gait.gait import PAIRS, Gait, GaitStatus
from omni_gait.policies.policy import Policy

_SIDES = ((1, 1), (1, -1), (-1, 1), (-1, -1))
"""Each leg's sign along x and y."""


class PaperGaitSettings(Settings):
    """With the follower's three and the four that vary (ψ, ω, x_off, y_off), the paper's 15."""

    section: ClassVar[str] = "trot_gait.paper"

    foot_x: float = setting(-0.012, "m", "f_x, outward from the stance.", -0.1, 0.1, scaled=True)
    foot_y: float = setting(0.0391, "m", "f_y, outward from the stance.", -0.1, 0.15, scaled=True)
    foot_z: float = setting(0.0154, "m", "f_z, upward from the stance.", -0.1, 0.1, scaled=True)
    box_x: float = setting(0.032, "m", "b_x, the box's length.", 0.005, 0.5, scaled=True)
    box_y: float = setting(0.0249, "m", "b_y, the box's width.", 0.005, 0.5, scaled=True)
    box_z: float = setting(0.0158, "m", "b_z, the box's height.", 0.002, 0.3, scaled=True)
    period: float = setting(0.2, "s", "t, one cycle of all four feet.", 0.15, 2.0, scaled=True)
    max_skew: float = setting(0.849, "rad", "ω_max, the largest turning angle.", 0.05, 1.0)


class PaperGait(Gait[PaperGaitSettings]):
    """It has one speed. A command's x and y give only the direction ψ, and its yaw is the skew ω.

    The paper doesn't say how it starts or stops. Here the box grows and shrinks over one cycle.
    """

    def __init__(
        self, robot: Robot, settings: PaperGaitSettings, policy: Policy | None = None
    ) -> None:
        super().__init__(robot, settings, policy)
        self._active, standing = settings, robot.standing_joints
        self._sag = list(map(sub, holding_command(robot, standing), standing))
        """Of soft servos under the standing robot, rad. The paper knows nothing more of them."""
        self._direction = self._skew = self._phase = self._growth = 0.0

    @property
    def standing(self) -> bool:
        return self._growth == 0.0

    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        cycles = self._elapsed(state.time) / self._active.period
        if self.standing:
            self._active, self._phase = self.settings, 0.0
        walking = 0.0 < math.hypot(command.x, command.y) < math.inf and math.isfinite(command.yaw)
        if walking:
            self._direction = math.atan2(command.y, command.x)
            self._skew = clamp(command.yaw, self._active.max_skew)
        # New settings move the whole box, so it shrinks away first and grows again.
        growing = walking and self._active == self.settings
        self._growth = max(0.0, min(1.0, self._growth + (cycles if growing else -cycles)))
        self._phase = (self._phase + cycles) % 1.0
        manoeuvre = BodyVelocity(math.cos(self._direction), math.sin(self._direction), self._skew)
        offset = self._center_offset(manoeuvre, cycles * self._active.period)
        self.status = GaitStatus(state.time, not self.standing, self._phase, 0.5, manoeuvre, offset)
        feet = []
        for leg, (x, y, z) in enumerate(self.robot.stance):
            dx, dy, dz = self._from_stance(leg)
            growth = self._growth
            feet.append(
                (x + growth * (dx - offset[0]), y + growth * (dy - offset[1]), z + growth * dz)
            )
        return list(map(add, self.robot.inverse(feet)[0], self._sag))

    def _from_stance(self, leg: int) -> Vector3:
        settings, direction, (front, left) = self._active, self._direction, _SIDES[leg]
        tilt = direction + (front * math.cos(direction) + left * math.sin(direction)) * self._skew
        box_x, box_y = settings.box_x * math.cos(tilt), settings.box_y * math.sin(tilt)
        phase = (self._phase + (0.0 if leg in PAIRS[0] else 0.5)) % 1.0
        along, height = box_locus(phase, math.hypot(box_x, box_y), settings.box_z)
        return (
            front * settings.foot_x + along * box_x,
            left * settings.foot_y + along * box_y,
            settings.foot_z + height,
        )


def box_locus(phase: float, length: float, height: float) -> tuple[float, float]:
    """A foot's place along the box, -0.5 to 0.5, and its height: up, over, down, then back."""
    if phase >= 0.5:
        return 1.5 - 2 * phase, 0.0
    way = length + 2 * height
    gone = 2 * phase * way
    return max(0.0, min(1.0, (gone - height) / length)) - 0.5, min(gone, height, way - gone)
