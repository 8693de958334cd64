"""The mock robot's quirks, and the poor link to it."""

import heapq
import itertools
import random
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from dog_model.settings import Settings, setting
from dog_sim_bridge.driver_settings import CommandType, ContactSource, PoseSource
from dog_sim_bridge.hardware.link_settings import HealthSettings

MOTORS = (7, 2, 11, 0, 5, 9, 3, 10, 1, 6, 4, 8)
"""The motor that turns each joint. Messages list the motors by number."""
FLIPPED = (0, 2, 5, 7, 8)
"""The motors that turn the other way."""
ZERO_STEP = 0.05
"""Motor n reads n times this, rad, at the URDF's zero."""
FORCE_ZERO, FORCE_COUNTS = 500.0, 40.0
"""What a foot's sensor reads in the air, and for each newton more."""
MARKER = (-0.03, 0.01, 0.08), (0.0, 0.0, 0.5)
"""The position, m, and the angles, rad, of the tracked frame on the body."""

WIRING: dict[str, dict[str, Any]] = {
    "hardware_driver.joints": {
        "names": [f"motor_{motor}" for motor in MOTORS],
        "signs": [-1.0 if motor in FLIPPED else 1.0 for motor in MOTORS],
        "offsets": [round(motor * ZERO_STEP, 9) for motor in MOTORS],
        "command_order": [f"motor_{motor}" for motor in range(12)],
    },
    "hardware_driver.sensors": {
        "marker_position": list(MARKER[0]),
        "marker_rpy": list(MARKER[1]),
        "force_zeros": [FORCE_ZERO] * 4,
        "force_scale": 1 / FORCE_COUNTS,
    },
}
"""The driver's settings that undo all this, as in config/mock_robot.yaml."""


class MockSettings(Settings):
    section: ClassVar[str] = "mock_robot"

    seed: int = setting(0, "", "The world.", 0)
    lying: bool = setting(True, "", "It starts lying down.")
    command_type: CommandType = setting("position_controller", "", "As the driver's.")
    pose_source: PoseSource = setting("mocap", "", "As the driver's.")
    contact_source: ContactSource = setting("force", "", "As the driver's.")


class FaultSettings(Settings):
    section: ClassVar[str] = "mock_robot.faults"

    loss: float = setting(0.0, "", "The share of messages lost, each way.", 0.0, 1.0)
    jitter: float = setting(0.0, "s", "Each message is delayed by up to this.", 0.0, 1.0)
    pose_lost: bool = setting(False, "", "Motion capture is silent.")
    pose_shift: float = setting(0.0, "m", "Added to the pose's x.", -100.0, 100.0)
    stuck_foot: Literal["", "fl", "fr", "bl", "br"] = setting("", "", "Always reads a contact.")
    swapped_feet: bool = setting(False, "", "The left and right feet's topics are exchanged.")
    clock_shift: float = setting(0.0, "s", "Added to every stamp.", -1e6, 1e6)
    real_time_factor: float = setting(1.0, "", "How fast its world runs.", 0.01, 1.0)
    dead_joint: int = setting(-1, "", "This joint's motor gives no torque; -1 for none.", -1, 11)
    jammed_joint: int = setting(-1, "", "This joint seizes.", -1, 11)
    power_cut: bool = setting(False, "", "Every servo is without power.")
    lifted: bool = setting(False, "", "It is picked up.")
    rolled: bool = setting(False, "", "It is picked up and rolled over.")
    hot_joint: int = setting(-1, "", "This joint's bus servo or Go2 motor overheats.", -1, 11)
    flat_battery: bool = setting(False, "", "A bus's or Go2's supply is too low.")
    damage: float = setting(0.0, "", "The share of a bus's replies with a wrong bit.", 0.0, 1.0)
    absent_joint: int = setting(-1, "", "This joint's bus servo is unplugged.", -1, 11)
    unplugged: bool = setting(False, "", "The bus's adapter is pulled out.")
    own_controller: bool = setting(False, "", "Go2's own controller sends commands.")
    remote_stop: bool = setting(False, "", "L2 and B are held on Go2's remote.")

    @property
    def break_the_body(self) -> bool:
        broken = max(self.dead_joint, self.jammed_joint) >= 0
        return broken or self.power_cut or self.lifted or self.rolled

    def temperature(self, joint: int, limits: HealthSettings) -> float:
        """°C."""
        return limits.max_temperature + (5 if joint == self.hot_joint else -25)

    def voltage(self, limits: HealthSettings) -> float:
        return limits.min_voltage * (0.9 if self.flat_battery else 1.16)


class LossyLink:
    """Drops and delays deliveries at random, which also reorders them."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._order = itertools.count()
        self._under_way: list[tuple[float, int, Callable[[], None]]] = []

    def send(self, deliver: Callable[[], None], now: float, faults: FaultSettings) -> None:
        if self._random.random() >= faults.loss:
            due = now + self._random.uniform(0.0, faults.jitter)
            heapq.heappush(self._under_way, (due, next(self._order), deliver))

    def flush(self, now: float) -> None:
        while self._under_way and self._under_way[0][0] <= now:
            heapq.heappop(self._under_way)[2]()
