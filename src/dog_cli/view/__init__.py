"""The live view in a browser. viser is imported only once a view is opened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from dog_model.errors import RobotError, from_extra

if TYPE_CHECKING:
    from dog_cli.view.live import LiveView
    from dog_model.height_map import HeightMap
    from dog_model.path import PlanarPath
    from dog_model.robot import Robot


@contextmanager
def live_view(
    enabled: bool,
    robot: Robot,
    path: PlanarPath | None = None,
    terrain: HeightMap | None = None,
    while_waiting: Callable[[], None] = lambda: None,
) -> Iterator[LiveView | None]:
    """Waits a little for a browser, and afterwards replays the run, a failed one too."""
    if not enabled:
        yield None
        return
    with from_extra("view"):
        from dog_cli.view.live import LiveView

    with closing(LiveView(robot, path, terrain)) as view:
        view.wait_for_browser(while_waiting)
        try:
            yield view
        except RobotError as error:
            view.replay(f"Failed: {error}.")
            raise
        view.replay("Done.")
