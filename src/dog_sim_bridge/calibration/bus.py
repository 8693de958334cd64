"""The servos of a bus, found and made limp."""

from collections.abc import Sequence

from dog_model.errors import RobotError
from dog_sim_bridge.calibration.dialogue import Ask, agree
from dog_sim_bridge.hardware.buses import survey
from dog_sim_bridge.hardware.buses.bus import ServoBus
from dog_sim_bridge.hardware.buses.cycle import BusCycle

_ATTEMPTS = 20
_NO_DELAY = 0.0005
"""Of all twelve replies, s."""


class LimpBus:
    """`Encoders` for the twelve lowest ids that answer. It never turns a torque on."""

    def __init__(self, bus: ServoBus, ask: Ask) -> None:
        self._bus, self._ids = bus, _twelve_ids(bus)
        self.names: Sequence[str] = list(map(survey.servo_name, self._ids))
        labels = {servo: f"servo {servo}" for servo in self._ids}
        (cycle := BusCycle(bus, labels, 1.0)).release()
        if cycle.powered:
            raise RobotError("not every servo has turned its torque off; cycle their power")
        delay = survey.return_delay(bus, self._ids)
        question = f"The servos wait {1000 * delay:.1f} ms of each tick to reply. Clear that delay?"
        if delay > _NO_DELAY and agree(ask, question):
            survey.clear_return_delay(bus, self._ids)
        if failed := [check.finding for check in survey.survey(bus, labels) if not check.ok]:
            raise RobotError(failed[0])

    def angles(self) -> Sequence[float]:
        angles: dict[int, float] = {}
        for _ in range(_ATTEMPTS):
            statuses = self._bus.read_statuses([s for s in self._ids if s not in angles])
            angles |= {servo: status.angle for servo, status in statuses.items()}
            if len(angles) == len(self._ids):
                return [angles[servo] for servo in self._ids]
        raise RobotError(f"servo {min(set(self._ids) - set(angles))} has stopped answering")


def _twelve_ids(bus: ServoBus) -> list[int]:
    if not (ids := survey.scan(bus, 12)):
        raise RobotError(survey.silence(bus, ids))
    if len(ids) < 12:
        raise RobotError(
            f"only the servos {', '.join(map(str, ids))} answer on {bus.settings.port}; check the"
            " cables, and give each of the twelve an id of its own"
        )
    return ids
