"""A mock bus, as the servos of a body."""

from collections.abc import Sequence
from pathlib import Path

from dog_model.state import RobotState
from dog_sim_bridge.hardware.buses.survey import servo_ids
from dog_sim_bridge.hardware.link_settings import BusSettings, HealthSettings
from dog_sim_bridge.hardware.mock import FaultSettings
from dog_sim_bridge.mocks.body import Drive
from dog_sim_bridge.mocks.servo_bus import MockBus
from dog_sim_bridge.mocks.wiring import MockWiring


class BusServos:
    def __init__(self, wiring: MockWiring, port: Path, seed: int) -> None:
        self._joint_map, self._health = wiring.joint_map, wiring.settings(HealthSettings)
        ids, baud_rate = servo_ids(wiring.joint_map.names), wiring.settings(BusSettings).baud_rate
        self.bus = MockBus(wiring.driver.link, ids, baud_rate, port, seed)

    @property
    def drives(self) -> Sequence[Drive]:
        goals = [servo.goal for servo in self.bus.servos.values()]
        joints = self._joint_map.from_hardware([goal or 0.0 for goal in goals])
        return [Drive(None if g is None else q) for g, q in zip(goals, joints, strict=True)]

    def report(self, state: RobotState, stamp: float, faults: FaultSettings) -> None:
        bus, angles = self.bus, self._joint_map.to_servos(state.joints)
        bus.loss, bus.damage = faults.loss, faults.damage
        if faults.unplugged == bus.plugged:
            bus.unplug() if bus.plugged else bus.plug()
        for joint, (servo, angle) in enumerate(zip(bus.servos.values(), angles, strict=True)):
            servo.turn_to(angle)
            servo["temperature"] = round(faults.temperature(joint, self._health))
            servo["voltage"] = round(10 * faults.voltage(self._health))
            servo.connected = not (faults.power_cut or joint == faults.absent_joint)
            if not servo.connected:
                servo["torque"] = 0

    def close(self) -> None:
        self.bus.close()
