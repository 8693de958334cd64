"""The safety gate of a physical robot, which also tells its link when to arm and to go safe."""

from collections.abc import Sequence

from dog_model.errors import RobotError
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState
from dog_sim_bridge.gate import Gate, GateSettings, Phase
from dog_sim_bridge.hardware.imu_units import ImuAtRest
from dog_sim_bridge.hardware.link import Link


class LinkedGate(Gate):
    def __init__(self, robot: Robot, settings: GateSettings, link: Link) -> None:
        super().__init__(robot, settings)
        self._link, self._imu = link, ImuAtRest(robot.sensors)

    @property
    def armed(self) -> bool:
        return self._powered

    @property
    def stopping(self) -> bool:
        """Whether a stop is still slowing or bracing the robot. Let go now, it would tumble."""
        return self.armed and self.phase is Phase.STOPPED and (self.braking or self.gliding)

    def arm(self) -> None:
        if self.phase is Phase.DISARMED:
            if objection := self._missing or self._link.objection or self._imu.objection:
                raise RobotError(objection)
            self._healthy_state()
            self._link.arm()
        super().arm()

    def disarm(self) -> None:
        super().disarm()
        self._link.go_safe()

    def step(
        self,
        state: RobotState | None,
        elapsed: float = TICK,
        missing: str = "",
        blind: bool = False,
    ) -> Sequence[float] | None:
        if state and not self.armed:
            self._imu.put(state.gyro, state.acceleration)
        self.feels_ground = self._link.feels_ground
        targets = super().step(state, elapsed, missing, blind)
        if self.armed and self.phase is Phase.STOPPED and not self.stopping and self._link.lets_go:
            self.disarm()
            return None
        return targets
