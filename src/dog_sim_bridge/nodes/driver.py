"""What both drivers share: the safety gate, its services, and all that they publish."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from omnidog import msg
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool, Trigger

from dog_model.allowance import Allowance
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.state import RobotState
from dog_ros.control.claims import HEARTBEAT
from dog_ros.messages import set_stamp, terrain_message
from dog_ros.node import MAP, DogNode
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from dog_sim_bridge.driver_settings import DriverSettings
from dog_sim_bridge.gate import Gate, GateState
from dog_sim_bridge.nodes.state_publisher import StatePublisher
from dog_sim_bridge.nodes.tf_publisher import TfPublisher

_DRAWING_TICKS = 3
"""Transforms and markers go out on every third tick."""
_DIAGNOSTICS_PERIOD = 1.0
"""s."""


class Driver(DogNode):
    """A subclass calls `connect` once, then `publish` and the gate's `step` at every tick."""

    def connect(self, settings: DriverSettings, gate: Gate, terrain: HeightMap | None) -> None:
        self.gate, self.terrain = gate, terrain
        gate.rough_ground = settings.has_map
        if notice := self.robot.sensors.notice:
            self.get_logger().warning(notice)
        self._gait = "crawl" if settings.has_map else "trot"
        self._ticks = self._refused = 0
        self.state: RobotState | None = None
        """The last that was published."""
        self._status = msg.DriverStatus(id=secrets.randbits(64))
        self._states, self._frames = StatePublisher(self), TfPublisher(self, settings)
        self._to_status = self.create_publisher(msg.DriverStatus, "driver_status", RELIABLE)
        self._to_diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", RELIABLE)
        self._to_allowance = self.create_publisher(msg.Allowance, "allowance", LATCHED)
        self._by_settings = settings.allowance(self.robot)
        self._allowed: Allowance | None = None
        self._announce_allowance()
        if terrain is not None and settings.map_source == "file":
            publisher = self.create_publisher(msg.HeightMap, "terrain", LATCHED)
            publisher.publish(terrain_message(terrain, MAP))
        self.create_subscription(JointState, "joint_commands", self.on_command, SENSOR)
        self.create_subscription(msg.Authority, "authority", self._on_authority, LATCHED)
        self.create_subscription(msg.DriverStatus, "driver_status", self._on_status, SENSOR)
        self.serve(SetBool, "estop", self._estop)
        self.serve(SetBool, "arm", lambda request, _: gate.arm() if request.data else gate.disarm())
        self.serve(Trigger, "stand", lambda *_: gate.stand())
        self.serve(Trigger, "sit", lambda *_: gate.sit())
        self.every(HEARTBEAT, self._beat)
        self.every(_DIAGNOSTICS_PERIOD, self._diagnose)
        self.report()

    def on_command(self, command: JointState) -> None:
        targets: Sequence[float] = command.position
        if tuple(command.name) != self.robot.joint_names:
            given = dict(zip(command.name, targets, strict=False))
            targets = [given[name] for name in self.robot.joint_names if name in given]
        self.gate.offer(targets)

    def publish(self, state: RobotState) -> None:
        self._ticks, self.state = self._ticks + 1, state
        self._states.publish(state)
        if self._ticks % _DRAWING_TICKS == 0:
            self._frames.publish(state)
            self._states.draw_feet(state.joints, state.contacts)

    def report(self) -> None:
        """Tells the supervisor of any change in the gate, at once."""
        gate, status = self.gate, self._status
        news = (gate.phase.value, gate.reason) != (status.phase, status.reason)
        if news or (gate.still, self._gait) != (status.still, status.gait):
            status.phase, status.reason = gate.phase.value, gate.reason
            status.still, status.gait = gate.still, self._gait
            self._to_status.publish(status)
        if news:
            self.get_logger().info(self._summary())
            self._diagnose()

    def warnings(self) -> list[str]:
        """What is wrong without being a reason to stop."""
        refused, self._refused = self.gate.refused - self._refused, self.gate.refused
        checks = {
            f"refused {refused} joint commands that were incomplete or not finite": refused > 0,
            "no joint commands; holding still": self.gate.phase is GateState.READY
            and self.gate.silent,
        }
        return [text for text, applies in checks.items() if applies]

    def allows(self) -> Allowance:
        return self._by_settings

    def _beat(self) -> None:
        self._announce_allowance()
        self._to_status.publish(self._status)

    def _announce_allowance(self) -> None:
        if (allowance := self.allows()) != self._allowed:
            self._allowed = allowance
            self._to_allowance.publish(msg.Allowance(**asdict(allowance)))

    def _estop(self, request: SetBool.Request, response: Any) -> None:
        if request.data:
            self.gate.stop("estop")
        else:
            self.gate.release()
        self.report()
        response.message = self._summary()

    def _on_authority(self, authority: msg.Authority) -> None:
        self._gait, self.gate.rough_ground = authority.gait, authority.gait == "crawl"

    def _on_status(self, status: msg.DriverStatus) -> None:
        if status.id != self._status.id:  # Each would get commands that are meant for the other.
            self.gate.stop("another driver runs in this namespace")

    def _summary(self) -> str:
        return ": ".join(filter(None, (self.gate.phase.value, self.gate.reason)))

    def _diagnose(self) -> None:
        warnings = self.warnings()
        level = DiagnosticStatus.WARN if warnings else DiagnosticStatus.OK
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if self.gate.phase is GateState.STOPPED else level,
            name=f"{self.get_fully_qualified_name()}: safety gate",
            message="; ".join([self._summary(), *warnings]),
            hardware_id=self.frame(self.robot.name),
            values=[KeyValue(key="refused commands", value=str(self.gate.refused))],
        )
        diagnostics = DiagnosticArray(status=[status])
        set_stamp(diagnostics.header.stamp, self.state.time if self.state else 0.0)
        self._to_diagnostics.publish(diagnostics)


def read_terrain(settings: DriverSettings) -> HeightMap | None:
    return read_height_map(settings.terrain) if settings.terrain else None
