"""From a gamepad's sticks and buttons to what the robot is asked to do."""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from dog_model.settings import Settings, setting
from dog_model.state import STILL, ZERO, BodyVelocity, Vector3, clamp


class JoystickSettings(Settings):
    """The numbers are those of the joy package's game_controller_node, alike for every pad."""

    section: ClassVar[str] = "joystick"

    drive_button: int = setting(9, "", "The dead man's button: the left shoulder.", 0, 99)
    pose_button: int = setting(10, "", "Held, the sticks pose the body: right shoulder.", 0, 99)
    stop_button: int = setting(1, "", "Stops the robot: B.", 0, 99)
    release_button: int = setting(2, "", "With drive_button, releases a stop: X.", 0, 99)
    stand_button: int = setting(3, "", "With drive_button, arms and stands up: Y.", 0, 99)
    sit_button: int = setting(0, "", "With drive_button, sits down: A.", 0, 99)
    forward_axis: int = setting(1, "", "Walks forward, or pitches the body.", 0, 99)
    left_axis: int = setting(0, "", "Walks sideways, or rolls the body.", 0, 99)
    turn_axis: int = setting(2, "", "Turns the robot, or its body alone.", 0, 99)
    height_axis: int = setting(3, "", "Raises the body.", 0, 99)
    dead_zone: float = setting(0.1, "", "The share of a stick's travel that is ignored.", 0.0, 0.9)
    speed: float = setting(0.4, "m/s", "At a stick's end.", 0.01, 4.0, scaled=True)
    turn_rate: float = setting(1.5, "rad/s", "At a stick's end.", 0.05, 6.0, scaled=True)
    tilt: float = setting(0.2, "rad", "Of the body, at a stick's end.", 0.0, 0.5)
    rise: float = setting(0.02, "m", "Of the body, at a stick's end.", 0.0, 0.2, scaled=True)
    timeout: float = setting(0.3, "s", "A pad that is silent this long has let go.", 0.05, 2.0)


class StickPose(NamedTuple):
    """From the standing pose."""

    rise: float = 0.0
    """m."""
    rpy: Vector3 = ZERO


class Orders(NamedTuple):
    """None means nothing is to be sent, so that an idle pad disturbs no other driver."""

    velocity: BodyVelocity | None = None
    posture: StickPose | None = None
    request: str | None = None
    """stop, release, stand or sit."""


class Joystick:
    def __init__(self, settings: JoystickSettings) -> None:
        self.settings = settings
        self._held: set[int] = set()

    def step(self, axes: Sequence[float], buttons: Sequence[int]) -> Orders:
        """For each message of the pad; and with nothing in them once it has fallen silent."""
        settings, before = self.settings, self._held
        self._held = held = {index for index, down in enumerate(buttons) if down}
        forward, left, turn, up = (
            self._stick(axes, getattr(settings, f"{name}_axis"))
            for name in ("forward", "left", "turn", "height")
        )
        velocity = STILL if settings.drive_button in before else None
        posture = StickPose() if settings.pose_button in before else None
        if settings.pose_button in held:
            tilt = settings.tilt
            posture = StickPose(settings.rise * up, (-tilt * left, tilt * forward, tilt * turn))
        elif settings.drive_button in held:
            speed = settings.speed
            velocity = BodyVelocity(speed * forward, speed * left, settings.turn_rate * turn)
        allowed = ("stop", "release", "stand", "sit")[: 4 if settings.drive_button in held else 1]
        pressed = (name for name in allowed if getattr(settings, f"{name}_button") in held - before)
        request = next(pressed, None)
        if settings.stop_button in held and request != "stop":
            request = None
        return Orders(velocity, posture, request)

    def _stick(self, axes: Sequence[float], index: int) -> float:
        value, dead = axes[index] if index < len(axes) else 0.0, self.settings.dead_zone
        if not math.isfinite(value):
            return 0.0
        return clamp((value - clamp(value, dead)) / (1 - dead), 1.0)
