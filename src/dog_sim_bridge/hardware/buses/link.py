"""A Feetech or Dynamixel bus behind the gate."""

import math
from collections.abc import Iterator, Sequence

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_sim_bridge.hardware.buses.bus import ServoBus
from dog_sim_bridge.hardware.buses.cycle import BusCycle, Sample
from dog_sim_bridge.hardware.buses.survey import servo_labels, survey
from dog_sim_bridge.hardware.buses.worker import BusWorker
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.health import HealthWatch
from dog_sim_bridge.hardware.link import SensedLink
from dog_sim_bridge.hardware.link_settings import HealthSettings
from dog_sim_bridge.hardware.senses import Reading, Senses
from dog_sim_bridge.hardware.wiring import UNCALIBRATED, JointMap
from dog_sim_bridge.postures import Postures

_STRIDE = 0.6
"""A servo must be able to turn this far past its stance, rad."""
_MOST_LOSS = 0.02
"""Of the replies, above which it warns."""


class BusLink(SensedLink):
    """It refuses a bus that fails its survey. It only reads until the first `write`."""

    def __init__(
        self,
        robot: Robot,
        senses: Senses,
        joint_map: JointMap,
        bus: ServoBus,
        health: HealthSettings,
        timeout: float,
    ) -> None:
        super().__init__(senses)
        labels = servo_labels(robot, joint_map)
        self._survey = list(survey(bus, labels))
        if failed := [check.finding for check in self._survey if not check.ok]:
            raise InputError(failed[0])
        self.worker = BusWorker(BusCycle(bus, labels, timeout))
        self.health = HealthWatch(health, list(labels.values()))
        self._joint_map, self._miswiring = joint_map, miswiring(robot, joint_map)
        self._sample: Sample | None = None
        self._timeout = timeout

    def read(self, now: float, crawling: bool = False) -> Reading | None:
        if (sample := self.worker.sample) and sample is not self._sample:
            self._sense(sample)
        reading = super().read(now, crawling)
        if reading and self._sample and now - self._sample.time > self._timeout:
            return reading._replace(missing=self.fault or "no servo answers in time", blind=True)
        return reading

    @property
    def fault(self) -> str:
        return self.worker.port_fault or self.worker.cycle.fault or self.health.fault

    @property
    def objection(self) -> str:
        return self._miswiring or self.health.objection

    @property
    def lets_go(self) -> bool:
        """Else a hot servo would get hotter, and one that lost power would come on by itself."""
        return bool(self.health.fault or self.worker.cycle.restarted)

    def write(self, joint_targets: Sequence[float]) -> None:
        self.senses.commanded(joint_targets)
        self.worker.send(self._joint_map.to_servos(joint_targets))

    def go_safe(self) -> None:
        self.senses.commanded(None)
        self.worker.let_go()

    def close(self) -> None:
        self.worker.close()

    def warnings(self) -> list[str]:
        return super().warnings() + [text for text in (self._losses, self.health.warning) if text]

    def checks(self) -> Iterator[Check]:
        yield from self._survey
        trouble = self.worker.port_fault or self.worker.cycle.fault or self._losses
        yield Check("replies", not trouble, trouble or "they come whole and in time")
        yield Check("wiring", not self._miswiring, self._miswiring or "signs and zeros are given")
        yield self.health.check()

    @property
    def _losses(self) -> str:
        loss = self.worker.cycle.loss
        return (
            f"{100 * loss:.0f} % of the servos' replies are lost or take over"
            f" {1000 * self.worker.cycle.bus.settings.reply_timeout:g} ms; check the cables"
        ) * (loss > _MOST_LOSS)

    def _sense(self, sample: Sample) -> None:
        self._sample, senses, statuses = sample, self.senses, sample.statuses
        joints = self._joint_map.from_hardware(sample.angles)
        senses.joints.put(joints, senses.epoch + sample.time, sample.time)
        if not (senses.sensors.encoders or self.worker.cycle.powered):
            senses.commanded(joints)  # So even a robot without an IMU is armed where it lies.
        named = zip(self.health.names, statuses, strict=True)
        alarm = next((f"{name} reports {each.alarm}" for name, each in named if each.alarm), "")
        heats, volts = [each.temperature for each in statuses], [each.voltage for each in statuses]
        self.health.update(heats, volts, alarm, sample.time)


def miswiring(robot: Robot, joint_map: JointMap) -> str:
    """Why these signs and zeros can't be walked on; empty if they can."""
    if joint_map.uncalibrated:
        return UNCALIBRATED
    postures = Postures.of(robot)
    for posture, room in ((postures.standing, _STRIDE), (postures.seated, 0.0)):
        for name, angle in zip(joint_map.names, joint_map.to_servos(posture), strict=True):
            if abs(angle) > math.pi - room:
                return (
                    f"{name} would have to pass the end of its count; fit its horn so that it"
                    " stands near its middle, and run omnidog calibrate again"
                )
    return ""
