"""The safety gate of a physical robot, which also tells its link when to arm and to go safe."""

import math
from collections.abc import Sequence
from dataclasses import replace

from dog_model.errors import RobotError
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState
from dog_sim_bridge.gate import Gate, GateSettings, GateState
from dog_sim_bridge.hardware.imu_units import ImuAtRest
from dog_sim_bridge.hardware.link import HardwareLink

MOST_LEAN = 0.45
"""rad. A limp robot may sink sideways, onto its legs."""


class LinkedGate(Gate):
    def __init__(self, robot: Robot, settings: GateSettings, link: HardwareLink) -> None:
        super().__init__(robot, settings)
        self._link, self._imu = link, ImuAtRest(robot.sensors)

    @property
    def armed(self) -> bool:
        return self._powered

    @property
    def stopping(self) -> bool:
        """Whether a stop is still slowing or bracing the robot. Let go now, it would tumble."""
        return self.armed and self.phase is GateState.STOPPED and (self.braking or self.gliding)

    @property
    def uneven(self) -> bool:
        """Whether the feet may stand at any heights: in a crawl, or while it rises or sinks."""
        return self.rough_ground or self.phase is not GateState.READY

    def arm(self) -> None:
        if self.phase is GateState.DISARMED:
            if objection := self._missing or self._link.objection or self._imu.objection:
                raise RobotError(objection)
            lean = max(map(abs, self._healthy_state().rpy[:2]))
            if lean > MOST_LEAN and not self.rough_ground:
                raise RobotError(
                    f"the robot leans by {math.degrees(lean):.0f}°, and would roll over as it rose;"
                    " lay it level on its belly"
                )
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
        if state and (held := self._link.held_angles):
            # The gate takes hold of the joints where they are, and a prediction may be far off.
            state = replace(state, joints=held)
        if state and not self.armed:
            self._imu.put(state.gyro, state.acceleration)
        self.feels_ground = self._link.feels_ground
        targets = super().step(state, elapsed, missing, blind)
        if (
            self.armed
            and self.phase is GateState.STOPPED
            and not self.stopping
            and self._link.lets_go
        ):
            self.disarm()
            return None
        return targets
