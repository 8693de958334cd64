"""The settings of the links that speak a maker's own protocol."""

from typing import ClassVar

from dog_model.settings import Settings, setting


class BusSettings(Settings):
    section: ClassVar[str] = "hardware_driver.bus"

    port: str = setting("/dev/ttyUSB0", "", "The serial adapter of a Feetech or Dynamixel bus.")
    baud_rate: int = setting(1_000_000, "Bd", "The servos' own.", 9600, 4_000_000)
    reply_timeout: float = setting(
        0.007, "s", "A reply that takes longer counts as lost.", 0.001, 0.5
    )


class Go2Settings(Settings):
    section: ClassVar[str] = "hardware_driver.go2"

    state_topic: str = setting("lowstate", "", "A unitree_go/LowState.")
    command_topic: str = setting("lowcmd", "", "A unitree_go/LowCmd.")
    safe_damping: float = setting(
        3.0, "N m s/rad", "kd after a stop, on disarming and on exit, when kp is zero.", 0.5, 8.0
    )


class HealthSettings(Settings):
    section: ClassVar[str] = "hardware_driver.health"

    max_temperature: float = setting(
        65.0, "°C", "A bus servo or Go2 motor this hot stops the robot, and is let go.", 30.0, 100.0
    )
    min_voltage: float = setting(6.4, "V", "So does a supply that stays below this.", 3.0, 60.0)
