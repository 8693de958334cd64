"""A driver's link, its gate and the controller, in lockstep with its mock and without a node."""

import math
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from unitree_go import msg

from dog_model.shared_settings import robot_of
from dog_model.state import STILL, TICK
from dog_sim_bridge.driver_settings import HardwareGateSettings, SensorSettings
from dog_sim_bridge.gate import GateState
from dog_sim_bridge.hardware.buses.link import BusLink
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.hardware.go2.link import Go2Link
from dog_sim_bridge.hardware.link import SensedLink
from dog_sim_bridge.hardware.link_settings import BusSettings, Go2Settings, HealthSettings
from dog_sim_bridge.hardware.linked_gate import LinkedGate
from dog_sim_bridge.hardware.mock import FaultSettings
from dog_sim_bridge.hardware.senses import Senses
from dog_sim_bridge.hardware.wiring import Mounts
from dog_sim_bridge.mocks.body import LIMP, BreakableBody, Drive
from dog_sim_bridge.mocks.bus_servos import BusServos
from dog_sim_bridge.mocks.wiring import MockWiring, calibrated
from dog_sim_bridge.nodes.mock_go2 import Go2Board
from dog_stack.configuration.catalog import gather
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

CONFIG = Path(__file__).parents[2] / "config"


def open_bus(mock, kind, **settings):
    """Through the real SDK and the pseudo-terminal. The mock answers each write at once."""
    settings = {"port": str(mock.port), "reply_timeout": 0.001} | settings
    bus = BUSES[kind](BusSettings(**settings))
    write = bus._port.writePort

    def write_and_serve(packet):
        written = write(packet)
        mock.serve()
        return written

    bus._port.writePort = write_and_serve
    return bus


class WriteOnly(SensedLink):
    drives = LIMP

    def write(self, joint_targets):
        self.senses.commanded(joint_targets)
        self.drives = list(map(Drive, joint_targets))


class Lockstep:
    def __init__(self, folder, name, urdf, seed, items):
        values = gather(CONFIG / f"{name}.yaml", items, {"/**": {"robot": urdf and str(urdf)}})
        self.robot = robot = robot_of(values)
        self.wiring = wiring = MockWiring(robot, calibrated(robot, values))
        self.body, self.faults = BreakableBody(robot, seed, lying=True), FaultSettings()
        self.senses = senses = Senses(robot, wiring.driver, wiring.settings(SensorSettings))
        self.now, self.sent, self.state, self.kind = 100.0, [], None, wiring.driver.link
        health = wiring.settings(HealthSettings)
        if self.kind == "go2":
            self.servos, mounts = (
                Go2Board(robot, wiring, msg),
                Mounts(wiring.settings(SensorSettings)),
            )
            self.link = Go2Link(
                robot, senses, wiring.joint_map, mounts, Go2Settings(), health, self._on_lowcmd
            )
        elif self.kind in BUSES:
            self.servos = BusServos(wiring, folder / "bus", seed)
            bus = open_bus(self.servos.bus, self.kind)
            self.link = BusLink(robot, senses, wiring.joint_map, bus, health, 0.08)
        else:
            self.servos = self.link = WriteOnly(senses)
        self.gate = LinkedGate(robot, wiring.settings(HardwareGateSettings), self.link)
        self.kit = Kit.of(robot, values=values).within(wiring.driver.allowance(robot))
        self.controller = Controller.of(self.kit, choose_policy(self.kit))

    @property
    def truth(self):
        return self.body.plant.truth()

    @property
    def limp(self):
        return all(drive.goal is None for drive in self.servos.drives)

    @property
    def stopped(self):
        return self.gate.phase is GateState.STOPPED

    def inject(self, **faults):
        self.faults = FaultSettings(**faults)

    def stand_up(self):
        self.run(1.1)
        self.run(3.0, lambda: not self.gate._imu.objection)  # It may still be settling.
        self.gate.release()
        self.gate.arm()
        self.run(10.0, lambda: self.gate.phase is not GateState.RISING)
        assert self.gate.phase is GateState.READY, self.gate.reason
        self.controller = Controller.of(self.kit, self.controller.policy)
        self.controller.drive(STILL)
        self.run(0.3)

    def run(self, seconds, until=lambda: False):
        """When `until` came true, s; infinite if it didn't."""
        for tick in range(round(seconds / TICK)):
            if until():
                return tick * TICK
            self._tick()
        return math.inf

    def _tick(self):
        self.now += TICK
        self._sense(self.body.step(self.servos.drives, self.faults))
        if reading := self.link.read(self.now, self.gate.uneven):
            self.state, missing, blind = reading
            if self.gate.braking:
                self.controller.drive(STILL)
            if self.gate.phase is GateState.READY or self.gate.braking:
                self.gate.offer(self.controller.targets(self.state))
            if targets := self.gate.step(self.state, TICK, missing, blind):
                self.link.write(targets)
        for _ in range(5 * (self.kind == "go2")):
            self.link.repeat()
        if self.kind in BUSES:
            self.link.worker.step(self.now)

    def _sense(self, state):
        if self.kind in BUSES:
            self.servos.report(state, self.now, self.faults)
        if self.faults.loss == 1:
            return
        if self.kind != "go2":
            self.senses.imu.put((state.gyro, state.acceleration), self.now, self.now)
            return
        for data in self.servos.states(state, self.now + self.faults.clock_shift, self.faults):
            self.link.on_state(data, self.now)

    def _on_lowcmd(self, data):
        self.sent.append(data)
        self.link.on_command(data, self.now)
        if self.faults.loss < 1:
            self.servos.take(data)


@contextmanager
def lockstep(name, urdf=None, seed=2001, items=()):
    """From the ready parameter file of that name: lying, limp and disarmed."""
    with TemporaryDirectory() as folder:
        rig = Lockstep(Path(folder), name, urdf, seed, items)
        try:
            yield rig
        finally:
            rig.link.close()
            if rig.kind in BUSES:
                rig.servos.close()
