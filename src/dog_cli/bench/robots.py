"""The robots that every benchmark measures."""

from pathlib import Path

from dog_model.robot import Robot, load_robot


def benchmark_robots(go1: Path | None) -> dict[str, Robot]:
    """Go1 needs Unitree's URDF."""
    servos = {"LittleDog": "littledog", "bus dog": "sts3215", "PWM dog": "pwm"}
    robots = {name: load_robot(None, actuator) for name, actuator in servos.items()}
    return robots | ({"Go1": load_robot(go1, "unitree")} if go1 else {})
