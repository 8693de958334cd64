"""The default gait: a trot at any body velocity, on stiff servos or soft ones.

    command ─► ramp ─► schedule ─► footholds ─► feet ─► inverse kinematics ─► servo stage
                  body error, ground ─┘└─► stance forces ─► joint torques ──────┘

Feet are planned in the body's level frame. The centre offset acts through the footholds alone.
"""

import math

import numpy as np

from dog_model.allowance import lowered
from dog_model.arrays import Array
from dog_model.description.jacobian import leg_jacobian
from dog_model.description.kinematics import leg_fk
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.servos.actuator import ServoFit
from dog_model.servos.stage import Compensation, ServoStage
from dog_model.state import STILL, UPRIGHT, ZERO, BodyVelocity, RobotState, Vector3, clamp
from omni_gait.gait import MAX_TWIST, PAIRS, Gait, GaitStatus
from omni_gait.policies.policy import Offset, Policy
from omni_gait.trot.body import BodyError
from omni_gait.trot.foot import Foot, Step
from omni_gait.trot.footholds import foothold, stance_shift
from omni_gait.trot.forces import StanceForces
from omni_gait.trot.ground import Ground, Reach
from omni_gait.trot.reference import CourseHold, VelocityRamp, eased_pose, feasible_pose
from omni_gait.trot.schedule import Schedule
from omni_gait.trot.settings import TrotSettings
from omni_gait.trot.speed_limits import Envelope

_CROUCHING_TIME = 0.35
"""From the standing height to the trot's, s at size 1."""
_SETTLING_TIME = 0.1
"""For the body to catch up with commands that have come to rest, s."""
_RISE_SPEED = 0.6
"""Leg lengths a second, at size 1."""
_WALKING_POSE = 0.5
"""The share of a body pose's range that is left while it trots."""
_EARLIEST_LANDING = 0.58
"""A contact before this share of a swing is a scrape."""
_PROBE_WAIT = 0.012
"""A foot that is this late, s at size 1, reaches down."""
_DEEPEST_PROBE, _MOST_BUMP = 0.22, 0.3
"""In leg lengths."""
_CHATTER = 3
"""Ticks without contact, after which a foot is no longer taken to be on the ground."""
_SIDE_HASTE = 1.4
"""Sideways speed hurries the legs this much more than forward speed."""
_TWIST_SIGNS = (-1, 1, 1, -1)
_LEVEL = 0.06
"""On a steeper slope the legs' levers differ, and their sag misleads."""
_KNEE_ARM = 0.42
"""From a trotting knee to the line of its foot's load, in leg lengths."""
_SOFTNESS_GAIN, _MOST_SOFTNESS = 0.2, 2.0
"""For each step; and the bound either way."""
_FEEDBACK = ("height_damping", "speed_damping", "roll_damping", "pitch_damping", "turn_damping")
_COMPENSATION = ("damping_share", "armature_share")


class Trot(Gait[TrotSettings]):
    def __init__(self, robot: Robot, settings: TrotSettings, policy: Policy | None = None) -> None:
        super().__init__(robot, settings, policy)
        self._pace = math.sqrt(robot.size)
        self._ramp, self._schedule = VelocityRamp(robot), Schedule(settings)
        self._error, self._ground = BodyError(robot), Ground(robot)
        self._feet = [Foot(home) for home in robot.stance]
        self._forces, self._servos = StanceForces(robot), ServoStage(robot, robot.standing_joints)
        self._course: CourseHold | None = None
        self._pose = UPRIGHT
        self._pose_turn: Array | None = None
        self._stepping, self._unsettled = False, 0.0
        self._crouch = self._rise = 0.0
        """How far it has gone from its standing posture to the trot's, from 0 to 1; and in m."""
        self._plane = (robot.stance[0][2], 0.0, 0.0)
        """The feet's z at x = y = 0, m, and its rise along x and y."""
        self._reach = Reach(robot)
        self._felt_pair = 0
        self._command: list[float] = []
        self._configure(settings, None)

    @property
    def standing(self) -> bool:
        return not (self._stepping or self._unsettled)

    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        elapsed = self._elapsed(state.time)
        if elapsed == 0.0:
            return self._command
        fit = self.trial.servo or (self.policy.servo if self.policy else None)
        if self._given is not self.settings or self._fit != fit:
            self._configure(self.settings, fit)
        settings, schedule = self._active, self._schedule
        share = 1 - settings.rough_braking * self._ground.roughness
        goal = self.limits.scaled(command, share * (1.0 if self.steered else settings.manual_share))
        if goal != STILL and not self._stepping:
            self._set_off()
        self._ramp.advance(goal, settings, elapsed)
        offset = self._offset(self._ramp.velocity, elapsed)
        twist = self.twist + (self.policy.twist if self.policy else 0.0)
        twist = clamp(twist, MAX_TWIST * self.robot.leg_length)
        at_rest = goal == STILL == self._ramp.velocity
        self._carry_body(at_rest, elapsed)
        if self._stepping:
            self._trot(state, offset, twist, at_rest, elapsed)
        else:
            self._stand(elapsed)
        self._command = self._actuate(twist, elapsed)
        self.status = GaitStatus(
            state.time,
            self._stepping,
            schedule.phase,
            1 - schedule.duty,
            self._ramp.velocity,
            offset,
            twist,
            capped=goal is not command,
            delay=self._servos.delay / schedule.period,
            command=self._command,
        )
        return self._command

    def _configure(self, settings: TrotSettings, fit: ServoFit | None) -> None:
        self._given, self._fit = settings, fit
        if fit is None:  # A servo that is stiffer and later than its figures would ring.
            share = settings.unmeasured_share
            settings = lowered(settings, dict.fromkeys(_FEEDBACK, share))
            settings = lowered(settings, dict.fromkeys(_COMPENSATION, math.sqrt(share)))
        else:
            self._servos.softness = 1.0
        self._active = settings
        robot = self.robot.fitted(fit)
        self.limits = Envelope.of(robot, settings)
        self._tempo = self.limits.top_speed / Envelope.of(self.robot, settings).top_speed
        shares = Compensation(
            settings.damping_share, settings.armature_share, settings.inertia_share
        )
        self._servos.configure(robot.actuator, shares)

    def _offset(self, velocity: BodyVelocity, elapsed: float) -> Offset:
        """No policy has seen a sprint, so past the ellipsoid the rule of thumb takes over."""
        excess = self.limits.nimble.use(velocity)
        if excess <= 1.0:
            return self._center_offset(velocity, elapsed)
        x, y = self._center_offset(BodyVelocity(*(part / excess for part in velocity)), elapsed)
        return x + self._active.offset_lead * velocity.x * (1 - 1 / excess), y

    def _set_off(self) -> None:
        self._stepping, self._unsettled, self._schedule.phase = True, _SETTLING_TIME, 0.0
        for leg, foot in enumerate(self._feet):
            foot.step, foot.phase = Step.STANCE, 1.0 if leg in PAIRS[0] else 0.5

    def _carry_body(self, at_rest: bool, elapsed: float) -> None:
        """Eases the height and the body pose, and lays the plane in which the feet stand."""
        robot, ground, length = self.robot, self._ground, self.robot.leg_length
        change = (-elapsed if at_rest else elapsed) / (_CROUCHING_TIME * self._pace)
        self._crouch = crouch = max(0.0, min(1.0, self._crouch + change))
        settings = self._active
        rise = settings.rise + ground.roughness * settings.rough_rise
        roll, pitch = ground.lean(settings.level_slope)
        rise = crouch * (rise - self._reach.squat)
        self._rise += clamp(rise - self._rise, _RISE_SPEED * length * elapsed / self._pace)
        if roll or pitch or self.trial.bob or not self._pose == self.body_pose == UPRIGHT:
            goal = self.body_pose._replace(yaw=0.0) if self._stepping else self.body_pose
            goal = goal._replace(height=goal.height + self.trial.bob)
            goal = feasible_pose(goal, length, _WALKING_POSE if self._stepping else 1.0)
            goal = goal._replace(roll=goal.roll + roll, pitch=goal.pitch + pitch)
            self._pose = eased_pose(self._pose, goal, length, elapsed)
            self._pose_turn = rpy_matrix(*self._pose[1:]) if any(self._pose[1:]) else None
        height = self._rise + self._pose.height
        self._plane = (robot.stance[0][2] - height, ground.slope_x, ground.slope_y)

    def _stand(self, elapsed: float) -> None:
        """Without feedback, so that the commands come to rest. Feet on rough ground stay put."""
        uneven = max(abs(foot.bump) for foot in self._feet) > self._active.stumble_height
        most = self.robot.leg_length * elapsed * (not (uneven and self._ground.roughness))
        moved = False
        for foot in self._feet:
            moved |= bool(foot.bump and most)
            foot.bump -= clamp(foot.bump, most)
        moved = moved or bool(self._crouch or self._rise)
        self._unsettled = _SETTLING_TIME if moved else max(0.0, self._unsettled - elapsed)

    def _trot(
        self, state: RobotState, offset: Offset, twist: float, at_rest: bool, elapsed: float
    ) -> None:
        settings, error, schedule, ground = self._active, self._error, self._schedule, self._ground
        velocity = self._ramp.velocity
        if math.isfinite(sum(state.rpy) + sum(state.gyro) + sum(state.velocity)):
            if self.steered or at_rest:
                self._course = None
            else:
                self._course = self._course or CourseHold(self.robot, state)
                velocity = self._course.corrected(velocity, state, settings, elapsed)
            error.update(state, velocity, self._pose, self._servos.delay, settings, elapsed)
        ground.advance(error, settings, elapsed)
        self._reach.advance(elapsed)
        vx, vy, turn = velocity
        speed = math.hypot(vx, _SIDE_HASTE * vy, turn * self.robot.stance_radius)
        haste = min(1.0, speed / (self._tempo * settings.fast_speed))
        schedule.advance(settings, haste, ground.roughness, self._tempo, elapsed)
        self._move_feet(velocity, offset, at_rest, elapsed)
        self._feel_landings(state, twist, elapsed)
        self._feel_slope(state)
        if at_rest and all(foot.step is Step.PARKED for foot in self._feet):
            self._stepping, self._error = False, BodyError(self.robot)
            for foot, (x, y, _) in zip(self._feet, self.robot.stance, strict=True):
                foot.x, foot.y = x, y

    def _move_feet(
        self, velocity: BodyVelocity, offset: Offset, at_rest: bool, elapsed: float
    ) -> None:
        robot, settings, error, schedule = self.robot, self._active, self._error, self._schedule
        height, swing = robot.mass_height + self._rise, 1 - schedule.duty
        reach = settings.rough_reach * self._ground.roughness  # It catches a fall forward.
        offset = (offset[0] - reach * velocity.x, offset[1] - reach * velocity.y)
        shift = stance_shift(robot, height, self._ramp.acceleration, error, offset, settings)
        # Soft legs must give way to the body's real motion, or they would trip it.
        give = 0.0 if at_rest else settings.give
        sweep = (velocity.x + give * error.vx, velocity.y + give * error.vy)
        cos, sin = math.cos(velocity.yaw * elapsed), math.sin(velocity.yaw * elapsed)
        standing = []
        for leg, foot in enumerate(self._feet):
            x, y = foot.x - sweep[0] * elapsed, foot.y - sweep[1] * elapsed
            foot.x, foot.y = x, y = cos * x + sin * y, cos * y - sin * x
            raised = error.coming_roll * y - error.coming_pitch * x
            before, foot.phase = foot.phase, (schedule.phase + (0.5 if 0 < leg < 3 else 0.0)) % 1.0
            if foot.phase < before and not (at_rest and foot.step is Step.PARKED):
                foot.lift_off(homing=at_rest)
            elif foot.step is Step.PARKED and not at_rest:
                foot.step = Step.STANCE
            if foot.step is not Step.SWING:
                standing.append((foot, raised))
                continue
            if foot.homing:
                x, y, _ = robot.stance[leg]
            else:
                times = (swing - foot.phase) * schedule.period, schedule.duty * schedule.period
                x, y = foothold(robot, leg, shift, velocity, sweep, *times, settings)
            z = -settings.clearance_gain * raised - settings.landing_depth
            foot.swing(foot.phase / swing, (x, y, z), schedule.lift, settings)
        if standing:  # Their legs bring the body level, and back to its height over them.
            mean_bump = sum([foot.bump for foot, _ in standing]) / len(standing)
            mean_raised = sum([raised for _, raised in standing]) / len(standing)
            for foot, raised in standing:
                levelling = settings.levelling_rate * (raised - mean_raised)
                foot.bump += elapsed * (levelling - settings.height_rate * mean_bump)

    def _feel_landings(self, state: RobotState, twist: float, elapsed: float) -> None:
        """An early foot stops where it met the ground, and a late one reaches down for it."""
        settings, error, length = self._active, self._error, self.robot.leg_length
        swing_time = (1 - self._schedule.duty) * self._schedule.period
        for leg, foot in enumerate(self._feet):
            foot.airborne = 0 if state.contacts[leg] else foot.airborne + 1
            if not foot.awaits_ground:
                continue
            aloft = foot.phase * self._schedule.period - self._servos.delay
            if not state.contacts[leg]:
                foot.seen_lifted = True
                late = aloft - swing_time > _PROBE_WAIT * self._pace
                if late and foot.trusted and foot.bump > -_DEEPEST_PROBE * length:
                    foot.bump -= settings.probe_speed * elapsed
            elif foot.seen_lifted and aloft > _EARLIEST_LANDING * swing_time:
                x, y, z = self._measured_foot(state, leg)
                height = z - self._plane_height(x, y) - _TWIST_SIGNS[leg] * twist
                # A foot that is early because the body has tipped may go on, and right it.
                raised = error.roll * y - error.pitch * x
                foot.land(clamp(height + settings.righting * raised, _MOST_BUMP * length), settings)
                self._ground.feel_landing(leg, height + raised, settings)

    def _feel_slope(self, state: RobotState) -> None:
        """Once for each pair, as the sensors tell of the middle of its stance."""
        schedule, error = self._schedule, self._error
        sensed = schedule.phase - self._servos.delay / schedule.period
        before, self._felt_pair = self._felt_pair, int(2 * ((sensed - 1 + schedule.duty / 2) % 1.0))
        legs = PAIRS[self._felt_pair % 2]
        if before == self._felt_pair or max(self._feet[leg].airborne for leg in legs) > _CHATTER:
            return
        feet, sag = [], 0.0
        for leg in legs:
            x, y, z = self._measured_foot(state, leg)
            sag += (z - self._feet[leg].bump - self._plane_height(x, y)) / 2
            feet.append((x, y, z + error.roll * y - error.pitch * x))
        if math.isfinite(sag):
            self._ground.feel_stance(feet[0], feet[1], sag, self._active)
            self._feel_softness(sag + self._crouch * self._ground.sag)

    def _feel_softness(self, sag: float) -> None:
        """Until `adapt` has run, legs that `sag`, m, tell of servos softer than their figure."""
        robot, servos = self.robot, self._servos
        level = math.hypot(self._ground.slope_x, self._ground.slope_y) < _LEVEL
        if level and self._fit is None and self._active.unmeasured_share < 1.0:
            usual = (
                robot.weight / 2 * (_KNEE_ARM * robot.leg_length) ** 2 / robot.actuator.stiffness
            )
            softness = servos.softness + _SOFTNESS_GAIN * clamp(sag / usual, 1.0)
            servos.softness = max(1 / _MOST_SOFTNESS, min(_MOST_SOFTNESS, softness))

    def _measured_foot(self, state: RobotState, leg: int) -> Vector3:
        """In the frame that would be level if the body kept its pose, m."""
        roll, pitch, knee = state.joints[3 * leg : 3 * leg + 3]
        x, y, z = leg_fk(self.robot.legs[leg], (roll, pitch, knee))
        if self._pose_turn is not None:
            x, y, z = self._pose_turn.dot((x, y, z)).tolist()
        return x, y, z

    def _plane_height(self, x: float, y: float) -> float:
        (z, slope_x, slope_y), ground, crouch = self._plane, self._ground, self._crouch
        return (
            z + slope_x * x + slope_y * y + crouch * (ground.roll_trim * y - ground.pitch_trim * x)
        )

    def _actuate(self, twist: float, elapsed: float) -> list[float]:
        robot, error, crouch = self.robot, self._error, self._crouch
        targets, places, loads = [], [], []
        for leg, foot in enumerate(self._feet):
            x, y = foot.x, foot.y
            z = self._plane_height(x, y) + crouch * (_TWIST_SIGNS[leg] * twist - self._ground.sag)
            z += foot.bump
            if self._stepping:  # From out of reach, a swing would never leave the ground.
                z = self._reach.raised(leg, x, y, z, self._pose, crouch)
            z += foot.lift
            targets.append((x, y, z))
            places.append((x + error.coming_pitch * z, y - error.coming_roll * z, z))
            loads.append(1.0 if foot.step is Step.PARKED else self._schedule.load(foot.phase))
        if self._pose_turn is not None:
            targets = np.dot(targets, self._pose_turn).tolist()
        joints = robot.inverse(targets)[0]
        torques: list[float] = []
        roll, pitch = self._pose.roll + error.roll, self._pose.pitch + error.pitch
        for leg, (x, y, z) in enumerate(self._ground_forces(places, loads)):
            if z == 0.0:
                torques += ZERO
                continue
            x, y = x - pitch * z, y + roll * z
            for along_x, along_y, along_z in leg_jacobian(
                robot.legs[leg], joints[3 * leg : 3 * leg + 3]
            ):
                torques.append(-(along_x * x + along_y * y + along_z * z))
        return self._servos.step(joints, torques, elapsed)

    def _ground_forces(self, feet: list[Vector3], loads: list[float]) -> list[Vector3]:
        settings, (vx, vy, vz) = self._active, self._error.velocity
        force, moment = (0.0, 0.0, self.robot.weight), ZERO
        if self._stepping:
            climb = vz - self._ground.slope_x * vx - self._ground.slope_y * vy
            force, moment = self._forces.wrench(
                self._ramp.acceleration, climb, self._schedule.support, self._error, settings
            )
        height = self.robot.mass_height + self._rise + self._pose.height
        return self._forces.share_out(force, moment, feet, loads, height, settings.upright)
