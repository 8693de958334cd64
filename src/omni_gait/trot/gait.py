"""The default gait: a smooth trot at any body velocity.

Feet are kept in the body's frame. Every foot moves with the ground, and a swinging one also
closes on its foothold, so it leaves and lands at ground speed whatever the command does. The
centre offset acts through the footholds alone: it never jolts the body or takes it off its path.
"""

import math
from collections import deque

from dog_model.robot import Robot
from dog_model.state import (
    GRAVITY,
    STILL,
    TICK,
    BodyVelocity,
    RobotState,
    clamp,
    rotate,
    wrap_angle,
)
from omni_gait.gait import MAX_TWIST, PAIRS, Gait, GaitStatus
from omni_gait.policies.policy import Offset, Policy
from omni_gait.trot.settings import TrotSettings
from omni_gait.trot.speed_limits import SpeedLimits, usable_spread
from omni_gait.trot.tipping import Tipping

_STUMBLING_SPEED = 0.6
"""The share of its top speed that it keeps to after a stumble."""
_STUMBLING_REACH = 0.2
"""How many cycles' travel further ahead it then steps, which catches a fall forward."""
_MAX_VEER = 0.1
_VEER_MEMORY = 4.0
"""rad and s. Larger and older errors are forgotten, so a blocked turn is not made up later."""
_RISE_SPEED = 0.25
"""Leg lengths a second."""


class Trot(Gait[TrotSettings]):
    def __init__(self, robot: Robot, settings: TrotSettings, policy: Policy | None = None) -> None:
        super().__init__(robot, settings, policy)
        self._take_up_settings()
        self._feet = [[x, y] for x, y, _ in robot.stance]
        self._velocity = STILL
        self._clock = 0.0
        self._recent_velocities = deque([(self._clock, STILL)])
        self._acceleration = (0.0, 0.0)
        self._tipping = Tipping()
        self._rise = self._twist = self._veer = 0.0
        self._yaw = math.nan
        self._pair = 0
        self._half_cycle = 0.0
        """The share that has passed of the half cycle in which `_pair` swings."""
        self._stepping = False
        self._settling = False
        self._settled_pairs = 0

    @property
    def standing(self) -> bool:
        return not self._stepping and self._rise == self._twist == 0.0

    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        elapsed = self._elapsed(state.time)
        if self._stepping:
            self._tipping.update(state, self._active, elapsed)
        else:
            self._tipping.rest(state)
            self._take_up_settings()
        goal = self.limits.scaled(command, 1 - (1 - _STUMBLING_SPEED) * self._tipping.stumble)
        if goal != STILL:
            self._settled_pairs = 0
            if not self._stepping:
                self._stepping, self._settling = True, False
        self._follow_command(goal, elapsed)
        self._feel_veer(state, elapsed)
        offset = self._center_offset(self._velocity, elapsed)
        twist = self.twist + (self.policy.twist if self.policy else 0.0)
        lift = self._move_feet(offset, goal, elapsed) if self._stepping else 0.0
        self.status = GaitStatus(
            state.time,
            self._stepping,
            (self._pair + self._half_cycle) / 2,
            1 - self._active.duty,
            self._velocity,
            offset,
            clamp(twist, MAX_TWIST * self.robot.leg_length),
        )
        return self.robot.inverse(self._foot_targets(lift, elapsed))[0]

    def _take_up_settings(self) -> None:
        if getattr(self, "_active", None) is not self.settings:
            self._active: TrotSettings = self.settings
            self.limits = SpeedLimits.of(self.robot, self.settings)
            self._spread = usable_spread(self.robot, self.settings)

    def _follow_command(self, goal: BodyVelocity, elapsed: float) -> None:
        """Acceleration is taken over one whole cycle, which hides the feedback on the sway."""
        self._velocity = new = self.limits.ramped(self._velocity, goal, self._active, elapsed)
        self._clock += elapsed
        recent, period = self._recent_velocities, self._active.period
        if elapsed > 0.0:
            recent.append((self._clock, new))
        while len(recent) > 1 and recent[1][0] <= self._clock - period + TICK / 2:
            recent.popleft()
        old = recent[0][1]
        self._acceleration = ((new[0] - old[0]) / period, (new[1] - old[1]) / period)

    def _feel_veer(self, state: RobotState, elapsed: float) -> None:
        """How far the heading has fallen behind the command, rad."""
        turned, self._yaw = wrap_angle(state.rpy[2] - self._yaw), state.rpy[2]
        veer = self._veer + (self._velocity.yaw - self._veer / _VEER_MEMORY) * elapsed - turned
        holding = self._stepping and not (self.steered or self._settling) and math.isfinite(veer)
        self._veer = clamp(veer, _MAX_VEER) if holding else 0.0

    def _move_feet(self, offset: Offset, goal: BodyVelocity, elapsed: float) -> float:
        """Advances the cycle, and returns the height of the swinging pair, m."""
        vx, vy, turn = self._velocity
        turn += self._active.heading_hold * self._veer
        cos, sin = math.cos(turn * elapsed), math.sin(turn * elapsed)
        for foot in self._feet:
            x, y = foot[0] - vx * elapsed, foot[1] - vy * elapsed
            foot[0], foot[1] = cos * x + sin * y, cos * y - sin * x

        before = self._half_cycle
        self._half_cycle += 2 * elapsed / self._active.period
        lift = self._swing(before, offset)
        if self._half_cycle >= 1.0:
            self._change_pairs(goal)
            lift = self._swing(0.0, offset)
        return lift

    def _change_pairs(self, goal: BodyVelocity) -> None:
        """At rest, each pair steps once more, into the stance; then the trot ends."""
        at_rest = goal == STILL and self._velocity == STILL
        self._settled_pairs = self._settled_pairs + 1 if self._settling and at_rest else 0
        self._settling = at_rest
        self._pair, self._half_cycle = 1 - self._pair, self._half_cycle - 1.0
        self._take_up_settings()
        if self._settled_pairs == 2:
            self._stepping, self._pair, self._half_cycle = False, 0, 0.0
            self._feet = [[x, y] for x, y, _ in self.robot.stance]

    def _swing(self, half_cycle_before: float, offset: Offset) -> float:
        settings = self._active
        airborne = 2 * (1 - settings.duty)
        before, now = half_cycle_before / airborne, min(self._half_cycle / airborne, 1.0)
        remaining = 1 - _travelled(min(before, 1.0), settings.ramp)
        if remaining <= 0.0:
            return 0.0
        share = 1 - (1 - _travelled(now, settings.ramp)) / remaining
        # A foot is under its hip, but for the offset, in the middle of its stance.
        until_midstance = ((airborne - self._half_cycle) + settings.duty) * settings.period / 2
        for leg, (x, y) in self._footholds(offset, until_midstance):
            foot = self._feet[leg]
            foot[0] += share * (x - foot[0])
            foot[1] += share * (y - foot[1])
        arc = math.sin(math.pi * now)
        return settings.lift * arc * (1 + settings.softness * (arc - 1))

    def _footholds(self, offset: Offset, lead: float) -> list[tuple[int, tuple[float, float]]]:
        """Where the swinging feet belong `lead` seconds on, as points of the ground now."""
        stance, settings = self.robot.stance, self._active
        if self._settling:
            return [(leg, stance[leg][:2]) for leg in PAIRS[self._pair]]
        (vx, vy, turn), (ax, ay) = self._velocity, self._acceleration
        lean = self.robot.mass_height / GRAVITY
        catch = settings.gyro_step_gain * self.robot.mass_height
        shift_x = catch * self._tipping.forward - offset[0] - lean * (ax - turn * vy)
        shift_y = catch * self._tipping.left - offset[1] - lean * (ay + turn * vx)
        reach = lead + _STUMBLING_REACH * settings.period * self._tipping.stumble
        travel_x, travel_y = rotate(reach * vx, reach * vy, turn * lead / 2)
        footholds = []
        for leg in PAIRS[self._pair]:
            spread = -self._spread if leg % 2 else self._spread
            x, y = rotate(stance[leg][0] + shift_x, stance[leg][1] + spread + shift_y, turn * lead)
            footholds.append((leg, (x + travel_x, y + travel_y)))
        return footholds

    def _foot_targets(self, lift: float, elapsed: float) -> list[tuple[float, float, float]]:
        settings, stance = self._active, self.robot.stance
        trotting = self._stepping and not self._settling
        rise, twist = (settings.rise, self.status.twist) if trotting else (0.0, 0.0)
        most = _RISE_SPEED * self.robot.leg_length * elapsed
        self._rise = max(self._rise - most, min(self._rise + most, rise))
        self._twist = max(self._twist - most, min(self._twist + most, twist))
        press_x = settings.gyro_damping * self._tipping.forward
        press_y = settings.gyro_damping * self._tipping.left
        feet = [
            (x, y, z - self._rise - sign * self._twist - press_x * x - press_y * y)
            for (x, y), (_, _, z), sign in zip(self._feet, stance, (1, -1, -1, 1), strict=True)
        ]
        forward, left = self._tipping.tilt
        for leg in PAIRS[self._pair]:
            x, y, z = feet[leg]
            # A foot on the low side must rise further to clear the ground.
            sunk = max(0.0, min(settings.lift, settings.clearance_gain * (forward * x + left * y)))
            feet[leg] = (x, y, z + lift * (1 + sunk / settings.lift))
        return feet


def _travelled(progress: float, ramp: float) -> float:
    """The share of a step covered by a foot that gains speed, cruises, and slows again."""
    if progress > 0.5:
        return 1 - _travelled(1 - progress, ramp)
    way = progress * progress / (2 * ramp) if progress < ramp else progress - ramp / 2
    return way / (1 - ramp)
