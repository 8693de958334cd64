"""The safety gate, through which every joint command passes on its way to any robot."""

import math
from collections.abc import Sequence
from enum import Enum

from dog_model.errors import RobotError
from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_model.state import TICK, RobotState, wrap_angle
from dog_sim_bridge.braking import Braking
from dog_sim_bridge.monitors.angles import impossible_angles
from dog_sim_bridge.monitors.servos import Footing, ServoMonitor
from dog_sim_bridge.monitors.tilt import TiltMonitor
from dog_sim_bridge.postures import Glide, Postures

_REST_STEP = 0.002
"""Commands that differ by less than this, rad, are at rest."""
_REST_COMMANDS = 10
"""How many in a row it takes."""
_JOIN_SPEED = 0.2
"""The share of the servos' speed at which a far command is approached from rest."""
_AIRBORNE_TICKS = 30
"""A robot that steps for this long with no foot loaded has been lifted."""
_MOST_REPEATS = 3
"""Of one sample of the joints. After that they say nothing of the servos."""


class GateSettings(Settings):
    command_timeout: float = setting(
        0.08, "s", "Stops when a motion's commands cease for this long.", 0.02, 1.0
    )
    max_jump: float = setting(
        0.1, "m", "Stops when the position leaps this far.", 0.01, 10.0, scaled=True
    )
    max_turn: float = setting(0.6, "rad", "Stops when the heading leaps this far.", 0.05, 3.2)
    brace_time: float = setting(
        0.12, "s", "How quickly a stop takes a low, wide stance.", 0.05, 2.0, scaled=True
    )
    rise_time: float = setting(
        0.8, "s", "For each stage of standing up or sitting down.", 0.2, 10.0, scaled=True
    )


class GateState(Enum):
    DISARMED = "disarmed"
    RISING = "rising"
    READY = "ready"
    SITTING = "sitting"
    SEATED = "seated"
    STOPPED = "stopped"


class Gate:
    """Call `offer` with each command, and `step` once a tick. It obeys only while READY."""

    def __init__(
        self, robot: Robot, settings: GateSettings, joints: Sequence[float] | None = None
    ) -> None:
        """It starts disarmed, or, given the `joints` of a robot that stands already, ready."""
        self.phase = GateState.DISARMED if joints is None else GateState.READY
        self.reason = ""
        """Why it is stopped."""
        self.rough_ground = False
        """On rough ground a stop freezes the legs, since no other posture is known to be safe."""
        self.feels_ground = robot.sensors.feet
        """Whether the contacts are measured."""
        self.refused = 0
        """How many commands were incomplete or not finite."""
        self.silent = True
        """Whether commands have ceased, or never begun."""
        self._command_age = 0.0
        self._settings, self._postures = settings, Postures.of(robot)
        self._lower, self._upper = zip(*robot.joint_limits, strict=True)
        self._steps = robot.command_steps
        self._output: Sequence[float] = self._limited(joints or robot.standing_joints)
        self._target: Sequence[float] = self._output
        self._command: Sequence[float] = self._output
        self._powered = self._obeying = joints is not None
        self._commands_at_rest = _REST_COMMANDS
        self._glide: Glide | None = None
        self._next_postures: list[Sequence[float]] = []
        self._after_stop = self.phase
        self._state: RobotState | None = None
        self._missing = "no state has arrived from the robot"
        self._blind = False
        self._robot, self._tilt, self._servos = robot, TiltMonitor(), ServoMonitor(robot)
        self._braking = Braking(robot)
        self._airborne = self._repeats = 0

    @property
    def still(self) -> bool:
        """Whether the joints are at rest."""
        at_rest = self._commands_at_rest >= _REST_COMMANDS or self.silent
        return at_rest and self._glide is None

    @property
    def obeying(self) -> bool:
        """Whether it passes commands on. After a stop, they must first have come to rest."""
        return self._obeying

    @property
    def braking(self) -> bool:
        """Whether it is stopped, but still lets the gait slow the robot from a run."""
        return self._braking.under_way

    @property
    def gliding(self) -> bool:
        """Whether a move of its own is under way."""
        return self._glide is not None

    def offer(self, joint_targets: Sequence[float]) -> None:
        if len(joint_targets) != len(self._steps) or not math.isfinite(sum(joint_targets)):
            self.refused += 1
            return
        command, was_still = self._limited(joint_targets), self.still
        resting = math.dist(command, self._command) < _REST_STEP
        self._commands_at_rest = self._commands_at_rest + 1 if resting else 0
        self._command, self._command_age, self.silent = command, 0.0, False
        if self.braking:
            self._target = command
        if self.phase is not GateState.READY:
            return
        # A motion that went on through a stop is never taken up again: it must come to rest first.
        if self._obeying or self._commands_at_rest >= _REST_COMMANDS:
            if was_still or not self._obeying:
                self._join(command)
            self._target, self._obeying = command, True

    def step(
        self,
        state: RobotState | None,
        elapsed: float = TICK,
        missing: str = "",
        blind: bool = False,
    ) -> Sequence[float] | None:
        """What to send to the servos, if anything.

        `missing` describes a sensor that has gone stale, and `blind` says that it is the joints.
        """
        self._missing = missing
        if state is not None:
            self._watch(state, missing, blind)
        self._command_age += elapsed
        if self._command_age > self._settings.command_timeout and not self.silent:
            if self._obeying and self._commands_at_rest < _REST_COMMANDS:
                self.stop("joint commands ceased in mid-motion")
            self.silent = True
        if self.braking and (self.silent or blind or not self._braking.goes_on(elapsed)):
            self._brace()
        if not self._powered or (blind and self._glide is None):
            return None
        target = self._target if self._glide is None else self._glide_on(self._glide)
        if self._servos.failed and state is not None:
            # A failed servo is asked for the angle that it has, so it can't leap when it revives.
            failed, angles = self._servos.failed, self._limited(state.joints)
            target = [angles[i] if i in failed else wanted for i, wanted in enumerate(target)]
        self._output = [
            old + step if new > old + step else old - step if new < old - step else new
            for new, old, step in zip(target, self._output, self._steps, strict=True)
        ]
        return self._output

    def stop(self, reason: str) -> None:
        """Latches until `release`."""
        if self.phase is GateState.STOPPED:
            return
        trotting = self.phase is GateState.READY and not (self.still or self.rough_ground)
        holds = self.phase in (GateState.DISARMED, GateState.READY)
        self._after_stop = (
            GateState.RISING if trotting else self.phase if holds else GateState.SEATED
        )
        self._enter(GateState.STOPPED)
        self.reason = reason
        if trotting:
            self._braking.begin()
            if not self.braking:
                self._brace()

    def release(self) -> None:
        """Ends a stop. A robot that was walking stands; any other stays as it is."""
        if self.phase is not GateState.STOPPED:
            return
        if self.braking:
            raise RobotError("the robot is still braking")
        if self._after_stop is not GateState.DISARMED:
            self._healthy_state()
        self._enter(self._after_stop)
        self._servos.reset()
        if self._after_stop is GateState.RISING:
            self._glide_to(self._postures.standing, self._settings.rise_time / 2)

    def arm(self) -> None:
        """Takes hold of the joints wherever they are, and stands up."""
        self._refuse_in(GateState.STOPPED)
        if self.phase is GateState.DISARMED:
            self._output = self._limited(self._healthy_state().joints)
            self._powered, self.phase = True, GateState.SEATED
        self.stand()

    def disarm(self) -> None:
        """Sends nothing more. Only a robot that sits or is stopped may be let go."""
        if self.phase is GateState.STOPPED:
            self._after_stop = GateState.DISARMED
        elif self.phase in (GateState.SEATED, GateState.DISARMED):
            self._enter(GateState.DISARMED)
        else:
            raise RobotError("the robot is on its feet; call sit first")
        self._powered = False

    def stand(self) -> None:
        self._refuse_in(GateState.STOPPED, GateState.DISARMED)
        if self.phase in (GateState.SEATED, GateState.SITTING):
            self._healthy_state()
            self._enter(GateState.RISING)
            self._pass_through(*self._postures.way_up(self._output, self.rough_ground))

    def sit(self) -> None:
        self._refuse_in(GateState.STOPPED, GateState.DISARMED)
        if self.phase is GateState.READY and not self.still:
            raise RobotError("the robot is walking; let it stand first")
        if self.phase in (GateState.READY, GateState.RISING):
            self._enter(GateState.SITTING)
            self._pass_through(self._postures.crouched, self._postures.seated)

    def _watch(self, state: RobotState, missing: str, blind: bool) -> None:
        last, was_blind, was_toppled = self._state, self._blind, self._tilt.toppled
        self._state, self._blind = state, blind
        self._tilt.update(state)
        # A link that bridges lost samples gives the very same list again.
        self._repeats = self._repeats + 1 if last and state.joints is last.joints else 0
        measured = self._robot.sensors.encoders and self._repeats <= _MOST_REPEATS
        if blind or not (measured and self._powered):
            self._servos.pause()
        elif self._servos.update(self._output, state.joints, self._footing):
            self._stop_for_servos()
        if not self._powered:
            return
        if self._tilt.toppled:
            if not was_toppled:
                self.stop("")
                self._hold(state.joints)
                self.reason = "; ".join(filter(None, ("the robot fell", self._servos.cause)))
                self._after_stop = GateState.SEATED
        elif missing:
            self.stop(missing)
        elif last is not None and (
            math.dist(state.position, last.position) > self._settings.max_jump
            or abs(wrap_angle(state.rpy[2] - last.rpy[2])) > self._settings.max_turn
        ):
            self.stop("the pose jumped")
        elif self._steps_in_the_air(state):
            self.stop("no foot touches the ground: it was lifted, or its foot sensors are dead")
        if self.braking or self.phase is GateState.READY:
            self._braking.watch(state)
        if was_blind and not blind and self._after_stop is GateState.RISING:
            # The robot may have heard nothing either, so go on from where it really is.
            self._hold(state.joints)
            self._glide_to(self._postures.braced, self._settings.rise_time / 2)

    @property
    def _footing(self) -> Footing:
        if self.phase is not GateState.READY and not self.braking:
            return Footing.DRAGGING
        return Footing.ROUGH if self.rough_ground else Footing.LEVEL

    def _stop_for_servos(self) -> None:
        """Even a stopped robot may lose its power. Afterwards it rises only when told to."""
        self.stop("")
        if self.braking:
            self._brace()
        if not self._tilt.toppled:  # Then the ground holds its legs, and the fall is the cause.
            self.reason = self._servos.cause
        self._after_stop = GateState.SEATED

    def _steps_in_the_air(self, state: RobotState) -> bool:
        stepping = self.phase is GateState.READY and not self.still
        measured = self.feels_ground and math.isfinite(sum(state.foot_forces))
        airborne = stepping and measured and not any(state.contacts)
        # A sample that a dead link leaves standing may have been taken in a moment of flight.
        self._airborne = self._airborne + (not self._repeats) if airborne else 0
        return self._airborne >= _AIRBORNE_TICKS

    def _healthy_state(self) -> RobotState:
        if self._state is None or self._missing:
            raise RobotError(self._missing)
        if objection := self._tilt.objection or impossible_angles(self._robot, self._state.joints):
            raise RobotError(objection)
        return self._state

    def _refuse_in(self, *phases: GateState) -> None:
        if self.phase is GateState.STOPPED and self.phase in phases:
            raise RobotError(f"the robot is stopped ({self.reason}); release estop first")
        if self.phase in phases:
            raise RobotError("the robot is disarmed; call arm first")

    def _enter(self, phase: GateState) -> None:
        self.phase, self.reason, self._obeying = phase, "", False
        self._hold(self._output)

    def _hold(self, joints: Sequence[float]) -> None:
        self._output = self._target = self._limited(joints)
        self._glide, self._next_postures, self._braking.under_way = None, [], False

    def _brace(self) -> None:
        self._braking.under_way = False
        self._glide_to(self._postures.braced, self._settings.brace_time)

    def _join(self, command: Sequence[float]) -> None:
        ticks = max(
            abs(new - old) / step
            for new, old, step in zip(command, self._output, self._steps, strict=True)
        )
        if ticks > 1:
            self._glide_to(command, ticks * TICK / _JOIN_SPEED)

    def _pass_through(self, first: Sequence[float], *others: Sequence[float]) -> None:
        self._glide_to(first, self._settings.rise_time)
        self._next_postures = list(others)

    def _glide_to(self, target: Sequence[float], duration: float) -> None:
        self._target, self._glide = target, Glide(self._output, target, duration)

    def _glide_on(self, glide: Glide) -> Sequence[float]:
        target = self._limited(glide.step(self._target, TICK))
        if glide.done:
            self._glide = None
            if self._next_postures:
                self._pass_through(*self._next_postures)
            elif self.phase in (GateState.RISING, GateState.SITTING):
                self.phase = GateState.READY if self.phase is GateState.RISING else GateState.SEATED
        return target

    def _limited(self, joints: Sequence[float]) -> list[float]:
        return [
            low if q < low else high if q > high else q
            for q, low, high in zip(joints, self._lower, self._upper, strict=True)
        ]
