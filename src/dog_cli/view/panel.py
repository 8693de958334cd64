"""The page's controls for a running robot. Presses wait in a queue for the robot's thread."""

import math
import time
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

import viser

from dog_cli.held_drive import DIRECTIONS, HeldDrive
from dog_cli.option_values import DRIVING_SPEED
from dog_cli.view.scene import LiveScene

_REPEATS = 20.0
"""How often a held button says so, Hz."""
_HOLD = 0.3
"""The driving ends this long, s, after the last word: the page may have closed or frozen."""
_AIM, _AIMING = "Set a goal", "Click on the ground"


class Panel:
    def __init__(self, server: viser.ViserServer, scene: LiveScene) -> None:
        self.drive = HeldDrive(_HOLD)
        self.requests: deque[str] = deque()
        """For the safety gate."""
        self.goals: deque[tuple[float, float]] = deque()
        """x and y in the map, m."""
        self._scene, gui = scene, server.gui
        gui.add_button("Stop", color="red").on_click(lambda _: self._request("stop"))
        requests = gui.add_button_group("Robot", ("Release", "Arm", "Stand", "Sit"))
        requests.on_click(lambda event: self._request(event.target.value.lower()))
        # Text fields show what they are given as text; Markdown would not.
        self._texts: dict[str, Any] = {
            name: gui.add_text(name, "", multiline=name != "Mode", disabled=True)
            for name in ("Mode", "Diagnostics", "Errors")
        }
        self._aim: Any = gui.add_button(_AIM)
        self._aim.on_click(self._toggle_aim)
        server.scene.on_click()(self._on_ground)
        with gui.add_folder("Hold to drive"):
            speed = gui.add_slider("m/s", 0.05, 1.0, 0.05, DRIVING_SPEED)
            speed.on_update(lambda _: self._set_speed(speed.value))
            for name in DIRECTIONS:
                gui.add_button(name.capitalize()).on_hold(self._holder(name), _REPEATS)

    def show(self, mode: str, diagnostics: Mapping[str, str], errors: Iterable[str]) -> None:
        findings = "\n".join(f"{name}: {text}" for name, text in diagnostics.items())
        for field, text in zip(
            self._texts.values(), (mode, findings, "\n".join(errors)), strict=True
        ):
            if field.value != text:
                field.value = text

    def _request(self, name: str) -> None:
        self.drive.let_go()
        self._aim.label = _AIM
        self.requests.append(name)

    def _set_speed(self, speed: float) -> None:
        self.drive.speed = min(max(speed, 0.0), 1.0) if math.isfinite(speed) else 0.0

    def _holder(self, direction: str) -> Any:
        return lambda _: self.drive.press(direction, time.monotonic())

    def _toggle_aim(self, _: Any) -> None:
        """A stray click, while looking round, must not send the robot off."""
        self._aim.label = _AIMING if self._aim.label == _AIM else _AIM

    def _on_ground(self, click: Any) -> None:
        if self._aim.label == _AIMING and (
            goal := self._scene.ground_under(click.ray_origin, click.ray_direction)
        ):
            self._aim.label = _AIM
            self.goals.append(goal)
