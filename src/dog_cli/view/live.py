"""Serves a scene on loopback, and plays a run in it in real time."""

import os
import sys
import time
import webbrowser
from collections import deque
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import Any

from dog_cli.view.same_origin import guarded_server
from dog_cli.view.scene import LiveScene
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_model.robot import Robot
from gait_library.plan import Plan

BROWSER_WAIT = 10.0
"""s."""
_FRAME_PERIOD = 0.025
"""s."""
_MOST_FRAMES = 20_000
"""A replay shows the last ten minutes."""


class LiveView:
    """Call it with the true state of every tick; it returns when that tick is due."""

    def __init__(self, robot: Robot, path: PlanarPath | None, terrain: HeightMap | None) -> None:
        with redirect_stdout(StringIO()):  # Its banner would spoil --json.
            self.server = guarded_server()
        # The share button would open a tunnel to the internet.
        self.server.gui.configure_theme(show_share_button=False, show_logo=False)
        self.scene = LiveScene(self.server, robot, path, terrain)
        # viser's annotations take these values for read-only.
        self._status: Any = self.server.gui.add_text(
            "Status", "Ready.", multiline=True, disabled=True
        )
        self._clock: Any = self.server.gui.add_text("Time", "0.0 s", disabled=True)
        self._frames: deque[TrueState] = deque(maxlen=_MOST_FRAMES)
        self._due = 0.0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server.get_port()}"

    def __call__(self, truth: TrueState) -> None:
        period = truth.time - self._frames[-1].time if self._frames else None
        if period is None:
            self._status.value = "Running."
        if period is None or period >= _FRAME_PERIOD or truth.fallen:
            self._frames.append(truth)
            self._show(truth, period or 0.0)
            self.scene.extend_trail(truth)

    def go_live(self) -> None:
        """For a robot that runs by itself: there is no run to time, or to replay."""
        self._status.visible = self._clock.visible = False

    def show_path(self, path: PlanarPath) -> None:
        self.scene.show_path(path)

    def show_plan(self, plan: Plan) -> None:
        self.scene.show_plan(plan)

    def show_map(self, mapped: HeightMap) -> None:
        """The robot's own. A replay shows the last."""
        self.scene.show_map(mapped)

    def wait_for_browser(self, meanwhile: Callable[[], None]) -> None:
        print(f"Watch at {self.url}", file=sys.stderr)
        # Without a screen, this would start a text browser in the user's terminal.
        if sys.stdout.isatty() and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            webbrowser.open(self.url)
        deadline = time.monotonic() + BROWSER_WAIT
        while not self.server.get_clients() and time.monotonic() < deadline:
            meanwhile()
            time.sleep(0.05)

    def replay(self, status: str) -> None:
        """Until Ctrl-C; or, with no terminal to press that in, while a browser watches."""
        self._status.value = status
        sys.stdout.flush()
        if self._watched:
            print(f"{status} Still showing it at {self.url}; Ctrl-C ends.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            while self._watched:
                time.sleep(1.0)
                for index, truth in enumerate(frames := list(self._frames)):
                    if self._watched:
                        self._show(truth, truth.time - frames[max(index - 1, 0)].time)

    def close(self) -> None:
        with redirect_stdout(StringIO()):
            self.server.stop()

    @property
    def _watched(self) -> bool:
        return sys.stdin.isatty() or bool(self.server.get_clients())

    def _show(self, truth: TrueState, period: float) -> None:
        """`period` after the last frame. Time lost to planning is not made up by rushing."""
        now = time.monotonic()
        self._due = max(self._due + period, now)
        time.sleep(self._due - now)
        self.scene.move_robot(truth.position, truth.rpy, truth.joints)
        self._clock.value = f"{truth.time - self._frames[0].time:.1f} s"
