"""The default gait: a trot at any body velocity, on stiff servos or soft ones.

    command ─► ramp ─► schedule ─► footholds ─► feet ─► inverse kinematics ─► servo stage
                  body error, ground ─┘└─► stance forces ─► joint torques ──────┘

Feet are planned in the body's level frame. The centre offset acts through the footholds alone.
"""

import math

from dog_model.allowance import lowered
from dog_model.description.jacobian import leg_jacobian
from dog_model.robot import Robot
from dog_model.servos.actuator import ServoFit
from dog_model.servos.stage import Compensation, ServoStage
from dog_model.state import STILL, ZERO, BodyVelocity, RobotState, Vector3, clamp
from omni_gait.gait import MAX_WARP, PAIRS, Gait, GaitStatus
from omni_gait.policies.policy import Offset, Policy
from omni_gait.trot.body import BodyError
from omni_gait.trot.carriage import WARP_SIGNS, Carriage
from omni_gait.trot.course_hold import CourseHold
from omni_gait.trot.foot import TrotFoot, TrotFootState
from omni_gait.trot.footholds import foothold, stance_shift
from omni_gait.trot.forces import StanceForces
from omni_gait.trot.ground import GroundPlane
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.parameters.speed_limits import Envelope, with_slip
from omni_gait.trot.reference import SlipMakeUp, VelocityRamp
from omni_gait.trot.schedule import Schedule
from omni_gait.trot.touch import ContactHandler

_SETTLING_TIME = 0.1
"""For the body to catch up with commands that have come to rest, s."""
_SIDE_HASTE = 1.4
"""Sideways speed hurries the legs this much more than forward speed."""
_HURRY = 1.8
"""A foot in a hurry has no time to rise before it sets off."""
_FEEDBACK = ("height_damping", "speed_damping", "roll_damping", "pitch_damping", "turn_damping")
_BOLDNESS = ("max_speed", "manual_share")
_COMPENSATION = ("damping_share", "armature_share")


class Trot(Gait[TrotSettings]):
    def __init__(self, robot: Robot, settings: TrotSettings, policy: Policy | None = None) -> None:
        super().__init__(robot, settings, policy)
        self._ramp, self._schedule = VelocityRamp(robot), Schedule(settings)
        self._error, self._ground = BodyError(robot), GroundPlane(robot)
        self._carriage = Carriage(robot, self._ground)
        self._feet = [TrotFoot(home) for home in robot.stance]
        self._touch = ContactHandler(
            robot, self._feet, self._schedule, self._ground, self._carriage
        )
        self._forces, self._servos = StanceForces(robot), ServoStage(robot, robot.standing_joints)
        self._slip = SlipMakeUp()
        self._course: CourseHold | None = None
        self._stepping, self._unsettled = False, 0.0
        self._command: list[float] = []
        self._configure(settings, None, None)

    @property
    def standing(self) -> bool:
        return not (self._stepping or self._unsettled)

    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        elapsed = self._elapsed(state.time)
        if elapsed == 0.0:
            return self._command
        policy = None if self.trial.servo else self.policy  # `adapt` measures the slip afresh.
        fit = self.trial.servo or (policy.servo if policy else None)
        if self._given is not self.settings or self._fit != fit or self._known is not policy:
            self._configure(self.settings, fit, policy)
        settings, schedule = self._active, self._schedule
        share = 1 - settings.rough_braking * self._ground.roughness
        goal = self.limits.scaled(command, share * (1.0 if self.steered else settings.manual_share))
        capped = goal is not command
        if self._course:
            goal = self._course.slowed(goal)
        if goal != STILL and not self._stepping:
            self._set_off()
        self._ramp.advance(goal, settings, elapsed)
        wanted = self._ramp.velocity
        self._slip.advance(policy, wanted, self.limits.nimble, elapsed)
        velocity = wanted.plus(self._slip.extra)
        offset = self._offset(velocity, elapsed)
        warp = self.warp + (self.policy.warp if self.policy else 0.0)
        warp = clamp(warp, MAX_WARP * self.robot.leg_length)
        at_rest = goal == STILL == self._ramp.velocity
        pose = self.body_pose
        if self.trial.bob:
            pose = pose._replace(height=pose.height + self.trial.bob)
        self._carriage.advance(pose, self._stepping, at_rest, settings, elapsed)
        if self._stepping:
            self._trot(state, velocity, offset, warp, at_rest, elapsed)
        else:
            self._stand(elapsed)
        self._command = self._actuate(warp, elapsed)
        self.status = GaitStatus(
            state.time,
            self._stepping,
            schedule.phase,
            1 - schedule.duty,
            self._ramp.velocity,
            offset,
            warp,
            capped=capped,
            delay=self._servos.delay / schedule.period,
            command=self._command,
        )
        return self._command

    def _configure(
        self, settings: TrotSettings, fit: ServoFit | None, policy: Policy | None
    ) -> None:
        self._given, self._fit, self._known = settings, fit, policy
        if fit is None:  # A servo that is stiffer and later than its figures would ring.
            share = settings.unmeasured_share
            settings = lowered(settings, dict.fromkeys((*_FEEDBACK, *_BOLDNESS), share))
            settings = lowered(settings, dict.fromkeys(_COMPENSATION, math.sqrt(share)))
        else:
            self._servos.softness = 1.0
        self._active = settings
        robot = self.robot.fitted(fit)
        self.limits = Envelope.of(robot, with_slip(robot, settings, policy))
        self._tempo = (
            Envelope.of(robot, settings).top_speed / Envelope.of(self.robot, settings).top_speed
        )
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
            foot.step, foot.phase = TrotFootState.STANCE, 1.0 if leg in PAIRS[0] else 0.5

    def _stand(self, elapsed: float) -> None:
        """Without feedback, so that the commands come to rest. Feet on rough ground stay put."""
        uneven = max(abs(foot.bump) for foot in self._feet) > self._active.stumble_height
        most = self.robot.leg_length * elapsed * (not (uneven and self._ground.roughness))
        moved = False
        for foot in self._feet:
            moved |= bool(foot.bump and most)
            foot.bump -= clamp(foot.bump, most)
        moved = moved or bool(self._carriage.crouch or self._carriage.rise)
        self._unsettled = _SETTLING_TIME if moved else max(0.0, self._unsettled - elapsed)

    def _trot(
        self,
        state: RobotState,
        velocity: BodyVelocity,
        offset: Offset,
        warp: float,
        at_rest: bool,
        elapsed: float,
    ) -> None:
        settings, error, schedule, ground = self._active, self._error, self._schedule, self._ground
        delay = self._servos.delay
        if math.isfinite(sum(state.rpy) + sum(state.gyro) + sum(state.velocity)):
            if self.steered or at_rest:
                self._course = None
            else:
                self._course = self._course or CourseHold(self.robot, state)
                fix = self._course.feedback(self._ramp.velocity, state, settings, elapsed)
                velocity = velocity.plus(fix)
            error.update(state, velocity, self._carriage.pose, delay, settings, elapsed)
        ground.advance(error, settings, elapsed)
        vx, vy, turn = velocity
        speed = math.hypot(vx, _SIDE_HASTE * vy, turn * self.robot.stance_radius)
        haste = min(1.0, speed / (self._tempo * settings.fast_speed))
        schedule.advance(settings, haste, ground.roughness, self._tempo, elapsed)
        rising = settings.rough_rising * ground.roughness * max(0.0, 1 - _HURRY * haste)
        self._move_feet(velocity, offset, rising, at_rest, elapsed)
        self._touch.feel_landings(state, error, warp, delay, settings, elapsed)
        sag = self._touch.feel_stance(state, error, delay, settings)
        if sag is not None and self._fit is None and ground.level:
            self._servos.feel_sag(sag)
        if at_rest and all(foot.step is TrotFootState.PARKED for foot in self._feet):
            self._stepping, self._error = False, BodyError(self.robot)
            for foot, (x, y, _) in zip(self._feet, self.robot.stance, strict=True):
                foot.x, foot.y = x, y

    def _move_feet(
        self, velocity: BodyVelocity, offset: Offset, rising: float, at_rest: bool, elapsed: float
    ) -> None:
        robot, settings, error, schedule = self.robot, self._active, self._error, self._schedule
        height, swing = robot.mass_height + self._carriage.rise, 1 - schedule.duty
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
            if foot.phase < before and not (at_rest and foot.step is TrotFootState.PARKED):
                foot.lift_off(homing=at_rest)
            elif foot.step is TrotFootState.PARKED and not at_rest:
                foot.step = TrotFootState.STANCE
            if foot.step is not TrotFootState.SWING:
                standing.append((foot, raised))
                continue
            if foot.homing:
                x, y, _ = robot.stance[leg]
            else:
                times = (swing - foot.phase) * schedule.period, schedule.duty * schedule.period
                x, y = foothold(robot, leg, shift, velocity, sweep, *times, settings)
            z = -settings.clearance_gain * raised - settings.landing_depth
            foot.swing(foot.phase / swing, (x, y, z), schedule.lift, rising, settings)
        if standing:  # Their legs bring the body level, and back to its height over them.
            mean_bump = sum([foot.bump for foot, _ in standing]) / len(standing)
            mean_raised = sum([raised for _, raised in standing]) / len(standing)
            for foot, raised in standing:
                levelling = settings.levelling_rate * (raised - mean_raised)
                foot.bump += elapsed * (levelling - settings.height_rate * mean_bump)

    def _actuate(self, warp: float, elapsed: float) -> list[float]:
        robot, error, carriage = self.robot, self._error, self._carriage
        targets, places, loads = [], [], []
        for leg, foot in enumerate(self._feet):
            x, y = foot.x, foot.y
            z = carriage.plane_height(x, y) + foot.bump
            z += carriage.crouch * (WARP_SIGNS[leg] * warp - self._ground.sag)
            if self._stepping:  # From out of reach, a swing would never leave the ground.
                z = carriage.within_reach(leg, x, y, z)
            z += foot.lift
            targets.append((x, y, z))
            places.append((x + error.coming_pitch * z, y - error.coming_roll * z, z))
            loads.append(
                1.0 if foot.step is TrotFootState.PARKED else self._schedule.load(foot.phase)
            )
        joints = robot.inverse(carriage.to_body(targets))[0]
        torques: list[float] = []
        roll, pitch = carriage.pose.roll + error.roll, carriage.pose.pitch + error.pitch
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
        height = self.robot.mass_height + self._carriage.rise + self._carriage.pose.height
        return self._forces.share_out(force, moment, feet, loads, height, settings.upright)
