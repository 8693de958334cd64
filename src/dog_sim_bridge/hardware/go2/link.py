"""Go2's legs, once its own controller has given them up."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.go2 import messages
from dog_sim_bridge.hardware.health import HealthWatch
from dog_sim_bridge.hardware.link import SensedLink
from dog_sim_bridge.hardware.link_settings import Go2Settings, HealthSettings
from dog_sim_bridge.hardware.senses import Reading, Senses
from dog_sim_bridge.hardware.streams import RemoteClock
from dog_sim_bridge.hardware.wiring import JointMap, Mounts

COMMAND_PERIOD = 0.002
"""s."""

_LEG_LENGTHS = 0.39, 0.45
"""m. Go2's is 0.426."""
_LISTENING = 1.0
"""For this long, s, no other sender of commands must have been heard."""
_HOLDING = 0.5
"""Motors that give this share of the standing torques are under somebody's control."""
_REMEMBERED = 200
"""Of its own commands, to know them when they come back."""
_PARTING_COMMANDS = 50
_RELEASE = "lay it down, and turn its sport_mode service off (docs/drivers.md)"


class Go2Link(SensedLink):
    """Give it each `lowstate` and `lowcmd`, and call `repeat` every `COMMAND_PERIOD`.

    It is silent until it is first armed or disarmed.
    """

    def __init__(
        self,
        robot: Robot,
        senses: Senses,
        joint_map: JointMap,
        mounts: Mounts,
        settings: Go2Settings,
        health: HealthSettings,
        publish: Callable[[bytes], object],
    ) -> None:
        super().__init__(senses)
        _check_description(robot, joint_map)
        self.health = HealthWatch(health, messages.MOTORS)
        self.newest: messages.LowState | None = None
        self._joint_map, self._mounts, self._publish = joint_map, mounts, publish
        self._settings, self._gains = settings, (robot.actuator.stiffness, robot.actuator.damping)
        self._places = [messages.MOTORS.index(name) for name in joint_map.names]
        self._most_torque = _HOLDING * sum(map(abs, robot.standing_torques))
        self._damping = messages.encode_command([0.0] * 12, 0.0, settings.safe_damping)
        self._command, self._early = b"", False
        """The newest, and whether it has gone out ahead of its turn."""
        self._own: deque[bytes] = deque(maxlen=_REMEMBERED)
        self._clock, self._stamp = RemoteClock(), 0.0
        self._samples: deque[messages.LowState] = deque(maxlen=50)
        self._lightest = np.full(4, np.inf)
        """The least that each foot has read."""
        self._now, self._arrival, self._rival_heard = 0.0, -math.inf, -math.inf
        self._first_arrival = math.inf

    def on_state(self, data: bytes, now: float) -> None:
        state = messages.decode_state(data)
        if state and (stamp := self._clock.stamp(state.clock, self.senses.epoch + now)):
            self._samples.append(state)
            self._stamp, self._arrival = stamp, now

    def on_command(self, data: bytes, now: float) -> None:
        crc = messages.command_crc(data)
        if crc not in self._own and crc != messages.command_crc(self._damping):
            self._rival_heard = now

    def read(self, now: float, crawling: bool = False) -> Reading | None:
        self._now = now
        if self._samples:
            self._sense()
        return super().read(now, crawling)

    @property
    def fault(self) -> str:
        if not self.newest:
            return f"nothing has arrived on {self._settings.state_topic}"
        pressed = "L2 and B were pressed on the remote" * self.newest.stop_pressed
        return self._rival or pressed or self.health.fault

    @property
    def objection(self) -> str:
        if not self.newest or self._now - self._first_arrival < _LISTENING:
            return "still listening for Go2's own controller; try again in a second"
        return self._load or self.health.objection

    @property
    def lets_go(self) -> bool:
        return True

    def write(self, joint_targets: Sequence[float]) -> None:
        self.senses.commanded(joint_targets)
        angles = dict(zip(self._places, self._joint_map.to_servos(joint_targets), strict=True))
        self._command = messages.encode_command([angles[m] for m in range(12)], *self._gains)
        self._own.appendleft(messages.command_crc(self._command))
        self._send()
        self._early = True

    def repeat(self) -> None:
        if not self._early:
            self._send()
        self._early = False

    def go_safe(self) -> None:
        self.senses.commanded(None)
        self._command = self._damping
        self._send()

    def close(self) -> None:
        for _ in range(_PARTING_COMMANDS * bool(self._command)):  # Any one may be lost.
            self.go_safe()
            time.sleep(COMMAND_PERIOD)

    def warnings(self) -> list[str]:
        return super().warnings() + [self.health.warning] * bool(self.health.warning)

    def checks(self) -> Iterator[Check]:
        if self.newest:
            held = self._rival or self._load
            yield Check("own controller", not held, held or "it has given up the legs")
            yield self.health.check()
            if self.senses.sensors.feet and not any(self.newest.foot_forces):
                yield Check("foot sensors", False, "all read zero; set sensors to encoders")

    @property
    def _rival(self) -> str:
        if self._now - self._rival_heard > _LISTENING:
            return ""
        topic = self._settings.command_topic
        return f"Go2's own controller, or another, sends on {topic}; {_RELEASE}"

    @property
    def _load(self) -> str:
        if not self.newest or sum(map(abs, self.newest.torques)) < self._most_torque:
            return ""
        return (
            f"Go2's motors bear a load, so its own controller may have the legs; {_RELEASE}."
            " If a driver that was killed left them so, disarm first"
        )

    def _send(self) -> None:
        """Two senders would shake the legs, so it gives way to any other."""
        if self._command and not self._rival:
            self._publish(self._command)

    def _sense(self) -> None:
        """The IMU and the feet are averaged over the tick, or the impacts would alias."""
        senses, mounts, when = self.senses, self._mounts, (self._stamp, self._arrival)
        means = np.mean([(*s.gyro, *s.acceleration, *s.foot_forces) for s in self._samples], axis=0)
        pressed = any(sample.stop_pressed for sample in self._samples)
        self.newest = newest = self._samples[-1]._replace(stop_pressed=pressed)
        self._samples.clear()
        self._first_arrival = min(self._first_arrival, self._arrival)
        angles = [newest.angles[place] for place in self._places]
        senses.joints.put(self._joint_map.from_hardware(angles), *when)
        senses.imu.put(mounts.imu(means[:3], means[3:6]), *when)
        readings = means[6:][list(messages.LEG_PLACES)]
        if not mounts.knows_force_zeros:  # Each foot has its own, and shows it when it is lifted.
            self._lightest = np.minimum(self._lightest, readings)
            readings -= self._lightest
        for leg, reading in enumerate(readings.tolist()):
            senses.feet[leg].put(mounts.force(leg, reading), *when)
        voltages = [newest.voltage] * (newest.voltage > 0)
        self.health.update(newest.temperatures, voltages, "", self._now)


def _check_description(robot: Robot, joint_map: JointMap) -> None:
    if not _LEG_LENGTHS[0] < robot.leg_length < _LEG_LENGTHS[1]:
        raise InputError(
            f"{robot.name}'s legs are {robot.leg_length:.3f} m long, so it is no Go2;"
            " give Go2's URDF as --robot or robot:="
        )
    if robot.actuator.name != "unitree":
        raise InputError(f"Go2's actuator is unitree, not {robot.actuator.name}")
    if set(joint_map.names) != set(messages.MOTORS):
        raise InputError(
            f"hardware_driver.joints.names: Go2's motors are {', '.join(messages.MOTORS)}"
        )
