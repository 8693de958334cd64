"""The hardware driver's stages and the trot, chained to a breakable robot without ROS."""

import math
from collections.abc import Callable, Sequence

from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.settings import SettingsT, Values
from dog_model.state import STILL, TICK, BodyVelocity
from dog_sim_bridge.driver_settings import HardwareGateSettings, HardwareSettings, SensorSettings
from dog_sim_bridge.gate import Gate, GateState
from dog_sim_bridge.hardware.senses import Senses
from dog_sim_bridge.mocks.breakable import BreakableSimulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy


class Chain:
    """A fault is made by breaking `robot`, or by replacing a sensor."""

    def __init__(
        self,
        robot: Robot,
        seed: int,
        values: Values | None = None,
        terrain: HeightMap | None = None,
        planar: bool = False,
    ) -> None:
        """`values` are the hardware driver's settings. A `planar` pose is a 2-D localiser's."""

        def given(group: type[SettingsT]) -> SettingsT:
            return group.sized(robot.size, (values or {}).get(group.section))

        settings = given(HardwareSettings)
        self.robot = BreakableSimulator(robot.with_sensors("mocap", False), seed, terrain)
        self.senses = Senses(robot, settings, given(SensorSettings))
        self.gate = Gate(robot, given(HardwareGateSettings), self.robot.command)
        self._planar = planar
        self.feet: Callable[[Sequence[float]], Sequence[float]] = lambda forces: forces
        """What the foot sensors make of the forces, N. None at all is silence."""
        self.kit = Kit.of(robot).within(settings.allowance(robot))
        self.manoeuvres = self.kit.manoeuvres(100)
        self._controller = Controller.of(self.kit, choose_policy(self.kit))
        self.senses.commanded(self.robot.command)
        self._sense()

    def stopped(self) -> bool:
        return self.gate.phase is GateState.STOPPED

    def fallen(self) -> bool:
        return self.robot.truth().fallen

    def run(
        self,
        seconds: float,
        velocity: BodyVelocity = STILL,
        until: Callable[[], object] = lambda: False,
    ) -> float:
        """When `until` came true, s; infinite if it didn't."""
        self._controller.drive(velocity)
        for tick in range(round(seconds / TICK)):
            if until():
                return tick * TICK
            self.gate.offer(self._controller.targets(self.state))
            command = self.gate.step(self.state, missing=self._missing)
            self.robot.write(command or self.robot.command)
            self.senses.commanded(command)
            self._sense()
        return math.inf

    def close(self) -> None:
        self.robot.close()

    def _sense(self) -> None:
        raw, senses = self.robot.read(), self.senses
        now = raw.time + 1.0  # A stamp of zero means none.
        senses.joints.put(raw.joints, now, now)
        senses.imu.put((raw.gyro, raw.acceleration), now, now)
        if self._planar:
            senses.pose.put(((*raw.position[:2], 0.0), (0.0, 0.0, raw.rpy[2])), now, now)
        elif senses.sensors.pose:
            senses.pose.put((raw.position, raw.rpy), now, now)
        for foot, force in zip(senses.feet, self.feet(raw.foot_forces), strict=False):
            foot.put(force, now, now)
        reading = senses.read(now)
        assert reading and reading.state  # The joints are never silent here.
        self.state, self._missing = reading.state, reading.missing
        self.gate.feels_ground = senses.feels_ground
