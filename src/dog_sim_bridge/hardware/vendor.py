"""A vendor's SDK, plugged in as a `Plant` through an entry point."""

import math
from collections.abc import Sequence
from importlib.metadata import entry_points

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.plant import Plant
from dog_model.robot import Robot
from dog_model.state import RobotState
from dog_sim_bridge.hardware.senses import Reading

ENTRY_POINTS = "omnidog.plants"
"""Each names a callable that takes the `Robot` and returns a `Plant`."""


class VendorLink:
    """A plant that raises, or gives nonsense, or whose time stands still, counts as stale."""

    def __init__(self, name: str, robot: Robot, timeout: float) -> None:
        found = entry_points(group=ENTRY_POINTS)
        if name not in found.names:
            choices = ", ".join(sorted(found.names)) or "none"
            raise InputError(f"no plant is named {name!r} in {ENTRY_POINTS}; installed: {choices}")
        self._plant: Plant = found[name].load()(robot)
        self._timeout = timeout
        self._state: RobotState | None = None
        self._arrival = -math.inf
        self._fault = ""

    def read(self, now: float, crawling: bool = False) -> Reading:
        fault, self._fault = self._fault, ""
        try:
            state = _checked(self._plant.read())
            if self._state is None or state.time != self._state.time:
                self._state, self._arrival = state, now
        except Exception as error:  # Whatever the SDK raises, the robot must come to a safe stop.
            fault = f"the plant failed: {error}"
        stale = now - self._arrival > self._timeout
        return Reading(self._state, fault or "the plant's state is stale" * stale, stale)

    def write(self, joint_targets: Sequence[float]) -> None:
        try:
            self._plant.write(joint_targets)
        except Exception as error:
            self._fault = f"the plant failed: {error}"

    @property
    def feels_ground(self) -> bool:
        return True

    def restricted(self, allowance: Allowance) -> Allowance:
        return allowance

    def warnings(self) -> list[str]:
        return []

    def close(self) -> None:
        self._plant.close()


def _checked(state: RobotState) -> RobotState:
    """A copy in plain numbers, since an SDK may hand out arrays that it goes on changing."""
    vectors = (state.position, state.rpy, state.velocity, state.gyro, state.acceleration)
    parts = [tuple(map(float, part)) for part in (*vectors, state.joints, state.foot_forces)]
    if [*map(len, parts), len(state.contacts)] != [3, 3, 3, 3, 3, 12, 4, 4]:
        raise ValueError("its state is incomplete")
    if not math.isfinite(state.time + sum(map(sum, parts))):
        raise ValueError("its state is not finite")
    contacts = list(map(bool, state.contacts))
    return RobotState(float(state.time), *parts[:6], contacts, parts[6])  # type: ignore[call-arg, arg-type]
