"""Notices joints that don't follow their commands."""

from collections.abc import Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_sim_bridge.monitors.joint_watch import PERIOD, WATCH, knee_sag, weigh_joints


class Footing(Enum):
    LEVEL = "level"
    ROUGH = "rough"
    """A leg may catch on a rock for a moment."""
    DRAGGING = "dragging"
    """It rises, sits or braces, and so slides its loaded feet."""


_STALLING = 0.25
"""The ideal servo is rigid, but a stumble stalls it, and pushes it this far, rad."""
_DRAGGING_ERROR = 0.3
"""A joint may be further off by this while it drags its foot, rad."""
_MOST_DOUBT = {Footing.LEVEL: 5, Footing.ROUGH: 9, Footing.DRAGGING: 5}
_LEGS_WITHOUT_POWER = 3
"""Failures in this many legs have one cause."""
_FIRST_SECOND, _QUICK, _SLOW = round(1 / PERIOD), PERIOD / 0.1, PERIOD / 3.0
"""It learns the servos' softness quickly at first, and then too slowly to learn a power cut."""
_LEAST_SOFTNESS, _MOST_SOFTNESS = 0.8, 3.0
"""Over the figure's compliance."""
_PLAY = 0.03
"""Backlash and friction may pass for this much sag, rad."""
_KNEES = np.array([False, False, True] * 4)
_NOT_DRAGGING = np.full(12, -1.0)


class ServoMonitor:
    """A servo may be much softer than its figure. If all four knees are, that is no fault."""

    def __init__(self, robot: Robot) -> None:
        self.failed: set[int] = set()
        """The joints that have failed since the last `reset`. Without power, all have."""
        self._robot, self._at_rest = robot, _watches(robot)
        self._watches = self._at_rest.copy()
        self._watching = False
        self._earlier: Sequence[float] | None = None
        """The commands of the tick that it has passed over."""
        self._softness, self._periods = 1.0, 0
        self._usual_sag = abs(robot.standing_torques[2]) / robot.actuator.stiffness + _PLAY
        # Compiling must not wait until the robot moves.
        weigh_joints(self._watches, _NOT_DRAGGING, _NOT_DRAGGING, 1.0, _NOT_DRAGGING)
        knee_sag(self._watches)

    @property
    def cause(self) -> str:
        if len(self.failed) == 12:
            return "the servos don't follow their commands; have they lost power?"
        names = " and ".join(self._robot.joint_names[joint] for joint in sorted(self.failed))
        return f"a servo is dead, jammed or overloaded: {names}" if names else ""

    def update(self, commands: Sequence[float], angles: Sequence[float], footing: Footing) -> bool:
        """Whether more joints have failed. Call once a tick."""
        earlier, self._earlier = self._earlier, None if self._earlier else commands
        if not earlier:
            return False
        if not self._watching:
            self._start(np.array(angles, float))
        if footing is Footing.DRAGGING:
            # After one failure, knees that sink too tell that the power has gone.
            leeways = _DRAGGING_ERROR * ~(_KNEES & bool(self.failed))
        else:
            leeways = _NOT_DRAGGING
            self._learn_softness()
        sent, measured = np.add(earlier, commands) / 2, np.array(angles, float)
        most = _MOST_DOUBT[footing]
        if weigh_joints(self._watches, sent, measured, self._softness, leeways) < most:
            return False
        before = len(self.failed)
        self.failed |= set(np.flatnonzero(self._watches["doubt"] >= most).tolist())
        if len({joint // 3 for joint in self.failed}) >= _LEGS_WITHOUT_POWER:
            self.failed = set(range(12))
        return len(self.failed) > before

    def pause(self) -> None:
        """While nothing is sent, or nothing is known of the joints."""
        self._watching, self._earlier = False, None

    def reset(self) -> None:
        self.failed = set()
        self.pause()

    def _start(self, angles: Array) -> None:
        self._watches, self._watching = self._at_rest.copy(), True
        for motion in (self._watches["predicted"], self._watches["measured"]):
            motion["angles"], motion["smooth"] = angles[:, None], angles

    def _learn_softness(self) -> None:
        if self.failed:
            return
        self._periods += 1
        felt = knee_sag(self._watches) / self._usual_sag
        felt = max(_LEAST_SOFTNESS if self._periods > _FIRST_SECOND else 1.0, felt)
        rate = _SLOW if self._periods > _FIRST_SECOND else _QUICK
        self._softness += rate * (min(felt, _MOST_SOFTNESS) - self._softness)


def _watches(robot: Robot) -> NDArray[np.void]:
    actuator, watches = robot.actuator, np.zeros(12, WATCH)
    watches["knee"], watches["stretching"] = _KNEES, np.sign(robot.standing_torques)
    if actuator.ideal:
        watches["stalling"] = _STALLING
    else:  # Under half the robot's weight, at the end of a level thigh.
        torques = np.minimum(robot.weight * robot.leg_length / 4, robot.joint_efforts)
        watches["sag"] = (torques + actuator.dry_frictions) / actuator.stiffness + actuator.backlash
    inertia = actuator.armature / PERIOD**2
    resistance = inertia + actuator.damping / PERIOD
    watches["coasting"] = coasting = inertia / resistance
    watches["pull"] = actuator.stiffness / (resistance + actuator.stiffness)
    watches["most_pull"] = np.array(robot.joint_speeds) * PERIOD * (1 - coasting)
    return watches
