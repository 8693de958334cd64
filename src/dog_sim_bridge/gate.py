"""The safety gate, through which every joint command passes on its way to any robot."""

import math
from collections.abc import Sequence
from enum import Enum

from dog_model.errors import RobotError
from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_model.state import TICK, RobotState
from dog_sim_bridge.braking import Braking
from dog_sim_bridge.joint_output import JointOutput
from dog_sim_bridge.monitors.angles import impossible_angles
from dog_sim_bridge.monitors.commands import CommandMonitor
from dog_sim_bridge.monitors.readings import ReadingMonitor
from dog_sim_bridge.monitors.servos import Footing, ServoMonitor
from dog_sim_bridge.monitors.tilt import TiltMonitor
from dog_sim_bridge.postures import Postures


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


_ON_ARRIVAL = {GateState.RISING: GateState.READY, GateState.SITTING: GateState.SEATED}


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
        self._settings, self._postures = settings, Postures.of(robot)
        self._output = JointOutput(robot, joints or robot.standing_joints)
        self._commands = CommandMonitor(self._output.angles, settings.command_timeout)
        self._powered = self._obeying = joints is not None
        self._after_stop = self.phase
        self._readings = ReadingMonitor(settings.max_jump, settings.max_turn)
        self._missing = "no state has arrived from the robot"
        self._blind = False
        self._robot, self._tilt, self._servos = robot, TiltMonitor(), ServoMonitor(robot)
        self._braking = Braking(robot)

    @property
    def silent(self) -> bool:
        """Whether commands have ceased, or never begun."""
        return self._commands.silent

    @property
    def still(self) -> bool:
        """Whether the joints are at rest."""
        return (self._commands.at_rest or self._commands.silent) and not self.gliding

    @property
    def obeying(self) -> bool:
        """Whether it passes commands on. After a stop, they must first have come to rest."""
        return self._obeying

    @property
    def braking(self) -> bool:
        """Whether it is stopped, but still lets the gait slow from a run, or land its feet."""
        return self._braking.under_way

    @property
    def gliding(self) -> bool:
        """Whether a move of its own is under way."""
        return self._output.gliding

    def offer(self, joint_targets: Sequence[float]) -> None:
        if len(joint_targets) != len(self._output.angles) or not math.isfinite(sum(joint_targets)):
            self.refused += 1
            return
        command, was_still = self._output.limited(joint_targets), self.still
        self._commands.put(command)
        if self.braking:
            self._output.target = command
        if self.phase is not GateState.READY:
            return
        # A motion that went on through a stop is never taken up again: it must come to rest first.
        if self._obeying or self._commands.at_rest:
            if was_still or not self._obeying:
                self._output.join(command)
            self._output.target, self._obeying = command, True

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
        if self._commands.overdue(elapsed):
            if self._obeying and not self._commands.at_rest:
                self.stop("joint commands ceased in mid-motion")
            self._commands.silent = True  # Only now, or the stop would take it for standing.
        if self.braking and (self.silent or blind or not self._braking.goes_on(elapsed)):
            self._brace()
        was_gliding = self.gliding
        if not self._powered or (blind and not was_gliding):
            return None
        angles = self._output.step(self._servos.failed, state.joints if state else None)
        if was_gliding and not self.gliding:
            self.phase = _ON_ARRIVAL.get(self.phase, self.phase)
        return angles

    def stop(self, reason: str) -> None:
        """Latches until `release`."""
        if self.phase is GateState.STOPPED:
            return
        stepping = self._stepping
        trotting = stepping and not self.rough_ground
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
        elif stepping:
            self._braking.begin_landing()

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
            self._output.glide_to(self._postures.standing, self._settings.rise_time / 2)

    def arm(self) -> None:
        """Takes hold of the joints wherever they are, and stands up."""
        self._refuse_in(GateState.STOPPED)
        if self.phase is GateState.DISARMED:
            self._output.angles = self._output.limited(self._healthy_state().joints)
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
            way = self._postures.way_up(self._output.angles, self.rough_ground)
            self._output.pass_through(way, self._settings.rise_time)

    def sit(self) -> None:
        self._refuse_in(GateState.STOPPED, GateState.DISARMED)
        if self._stepping:
            raise RobotError("the robot is walking; let it stand first")
        if self.phase in (GateState.READY, GateState.RISING):
            self._enter(GateState.SITTING)
            way = [self._postures.crouched, self._postures.seated]
            self._output.pass_through(way, self._settings.rise_time)

    def _watch(self, state: RobotState, missing: str, blind: bool) -> None:
        was_blind, was_toppled, self._blind = self._blind, self._tilt.toppled, blind
        self._readings.update(state)
        self._tilt.update(state)
        measured = self._robot.sensors.encoders and self._readings.fresh
        if blind or not (measured and self._powered):
            self._servos.pause()
        elif self._servos.update(self._output.angles, state.joints, self._footing):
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
        elif self._readings.jumped:
            self.stop("the pose jumped")
        elif self._readings.steps_in_the_air(state, self.feels_ground and self._stepping):
            self.stop("no foot touches the ground: it was lifted, or its foot sensors are dead")
        if self.braking or self.phase is GateState.READY:
            self._braking.watch(state)
        if was_blind and not blind and self._after_stop is GateState.RISING:
            # The robot may have heard nothing either, so go on from where it really is.
            self._hold(state.joints)
            self._output.glide_to(self._postures.braced, self._settings.rise_time / 2)

    @property
    def _stepping(self) -> bool:
        return self.phase is GateState.READY and not self.still

    @property
    def _footing(self) -> Footing:
        if self.phase is not GateState.READY and not self.braking:
            return Footing.DRAGGING
        return Footing.ROUGH if self.rough_ground else Footing.LEVEL

    def _stop_for_servos(self) -> None:
        """Even a stopped robot may lose its power. Afterwards it rises only when told to."""
        self.stop("")
        if self.braking and not self.rough_ground:
            self._brace()
        if not self._tilt.toppled:  # Then the ground holds its legs, and the fall is the cause.
            self.reason = self._servos.cause
        self._after_stop = GateState.SEATED

    def _healthy_state(self) -> RobotState:
        if (state := self._readings.state) is None or self._missing:
            raise RobotError(self._missing)
        if objection := self._tilt.objection or impossible_angles(self._robot, state.joints):
            raise RobotError(objection)
        return state

    def _refuse_in(self, *phases: GateState) -> None:
        if self.phase is GateState.STOPPED and self.phase in phases:
            raise RobotError(f"the robot is stopped ({self.reason}); release estop first")
        if self.phase in phases:
            raise RobotError("the robot is disarmed; call arm first")

    def _enter(self, phase: GateState) -> None:
        self.phase, self.reason, self._obeying = phase, "", False
        self._hold(self._output.angles)

    def _hold(self, joints: Sequence[float]) -> None:
        self._output.hold(joints)
        self._braking.under_way = False

    def _brace(self) -> None:
        self._hold(self._output.angles)
        if not self.rough_ground:
            self._output.glide_to(self._postures.braced, self._settings.brace_time)
