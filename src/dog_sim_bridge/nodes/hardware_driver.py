"""A physical robot behind the drivers' topics. It starts disarmed."""

import time
from contextlib import closing
from dataclasses import replace
from typing import Any

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from dog_model.allowance import Allowance
from dog_model.errors import InputError
from dog_model.servos.notices import require_named_actuator
from dog_model.state import TICK
from dog_ros.process import run_node
from dog_ros.qos import LATCHED
from dog_sim_bridge.driver_settings import HardwareGateSettings, HardwareSettings
from dog_sim_bridge.gate import GateState
from dog_sim_bridge.hardware.linked_gate import LinkedGate
from dog_sim_bridge.hardware.senses import Reading
from dog_sim_bridge.nodes.connection import Connection
from dog_sim_bridge.nodes.driver import Driver, read_terrain
from dog_sim_bridge.nodes.topic_link import WORLD_TOPIC

_LOST = "only mocap keeps the feet on the footholds of a fixed map; set map_source to camera"


class HardwareDriver(Driver):
    gate: LinkedGate

    def __init__(self, **options: Any) -> None:
        super().__init__("hardware_driver", **options)
        require_named_actuator(self.robot)
        settings = self.declare_settings(HardwareSettings)
        self.robot = settings.sensed(self.robot)
        # A mapper's map drifts with the robot, and so stays true under its feet.
        lost = settings.map_source == "file" and not self.robot.sensors.pose
        reason = settings.allowance(self.robot).no_crawl or _LOST * lost
        if settings.has_map and reason:
            raise InputError(f"hardware_driver.terrain can't be crossed: {reason}")
        gate_settings, terrain = self.declare_settings(HardwareGateSettings), read_terrain(settings)
        self._link = Connection(self, settings).open()
        self._reading = Reading(None, "no state has arrived from the robot", blind=True)
        self._due = False
        self._ticked = self._grace = time.monotonic()
        self._lapse = TICK
        """Between the last two ticks, s. Ticks spent waiting for a slow robot age no command."""
        self._world = ""
        self.create_subscription(String, WORLD_TOPIC, self._on_world, LATCHED)
        self.connect(settings, LinkedGate(self.robot, gate_settings, self._link), terrain)
        self.every(TICK, self._tick)

    def on_command(self, command: JointState) -> None:
        super().on_command(command)
        if self._due:
            self._actuate()

    def allows(self) -> Allowance:
        simulated = self._world and self.count_publishers(self.resolve_topic_name(WORLD_TOPIC))
        allowance = self._link.restricted(super().allows())
        return replace(allowance, world=self._world if simulated else "")

    def warnings(self) -> list[str]:
        stale = self._reading.missing not in ("", self.gate.reason)
        return [*super().warnings(), *[self._reading.missing] * stale, *self._link.warnings()]

    def wind_down(self) -> None:
        """Rather than leave the robot frozen in mid-stride."""
        with closing(self._link):
            self.gate.stop("the driver is shutting down")
            self.report()
            while self.gate.stopping:
                self._actuate()
                time.sleep(TICK)
            if self.gate.armed:
                self.gate.disarm()

    def _on_world(self, world: String) -> None:
        self._world = world.data

    def _tick(self) -> None:
        """The servos are written as soon as the gait has answered, and else a tick later."""
        now = time.monotonic()
        self._ticked, self._lapse = now, now - self._ticked
        if self._lapse > 3 * TICK and self.gate.still:
            # The samples that this process was too busy to read are fresh.
            self._grace = now + TICK
        if self._due:
            self._actuate()
        if now > self._grace and (reading := self._link.read(now, self.gate.uneven)):
            self._reading, self._due = reading, True
            if reading.missing or self.gate.phase is not GateState.READY:
                self._actuate()
            if reading.state and not reading.blind:
                self.publish(reading.state)

    def _actuate(self) -> None:
        state, missing, blind = self._reading
        targets, self._due = self.gate.step(state, self._lapse, missing, blind), False
        self.report()
        if targets is not None:
            self._link.write(targets)


def main() -> None:
    run_node(HardwareDriver)
