"""Turns the options of `plan` and `cross` into a map, a task and a planner."""

import sys
from dataclasses import dataclass
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING

from dog_cli.option_values import node_values
from dog_cli.options import MAX_YAW
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.kinds import DEFAULT_METHOD
from dog_model.path import PlanarPath
from dog_model.path_files import load_path
from dog_model.robot import Robot
from dog_model.servos.notices import servo_notices
from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_model.state import Pose2D, Vector3
from dog_sim_bridge.driver_settings import SimSettings
from gait_library.courses import Course
from gait_library.node_settings import LibrarySettings
from gait_library.plan import check_on_map
from gait_library.settings import CrawlSettings, PlannerSettings

if TYPE_CHECKING:
    from gait_library.planner import Planner


@dataclass(frozen=True)
class TerrainRequest:
    robot: Robot
    height_map: HeightMap
    start: Pose2D
    goal: Pose2D | PlanarPath
    planning: PlannerSettings
    crawl: CrawlSettings
    library_file: str
    world: SimSettings
    values: Values

    @classmethod
    def of(
        cls,
        terrain: str,
        start: Vector3 | None,
        goal: Vector3 | None,
        path: str | None,
        urdf: str | None,
        params: Path | None,
        items: list[str] | None,
        engine: str | None = None,
        seed: int | None = None,
        actuator: str | None = None,
        sensors: str | None = None,
        localiser: bool = False,
    ) -> "TerrainRequest":
        values = node_values(
            params,
            items,
            urdf,
            actuator=actuator,
            sensors=sensors,
            localiser=localiser,
            engine=engine,
            seed=seed,
        )
        robot = robot_of(values)
        for notice in servo_notices(robot):
            _note(notice)
        if goal and path:
            raise InputError("give --goal or --path, not both")
        height_map, first, last = _ground(terrain, robot.size)
        route = load_path(path) if path else None
        if route:
            first, last = route.start, route.goal
        first = _pose("start", start, first, height_map)
        last = _pose("goal", goal, last, height_map)
        return cls(
            robot,
            height_map,
            first,
            route or last,
            PlannerSettings.of(robot, values.get(PlannerSettings.section)),
            CrawlSettings.of(robot, values.get(CrawlSettings.section)),
            values.get(LibrarySettings.section, {}).get("file", ""),
            SimSettings().changed(**values[SimSettings.section]),
            values,
        )

    def planner(self, name: str, library: Path | None, method: str) -> "Planner":
        """Warmed up, so that a plan's time is that of planning alone."""
        from gait_library.library import open_library
        from gait_library.planner import Planner, warm_up

        if method != DEFAULT_METHOD:  # These are slow to import.
            from gait_library.report.methods import edges_needed, method_adviser

            edges_needed([method])
        file = library or (Path(self.library_file).expanduser() if self.library_file else None)
        opened = open_library(self.robot, file) if name == "library" else None
        if name == "library" and opened is None:
            _note(f"{self.robot.name} has no library, so the search plans")
        notice = Timer(5.0, _note, ["compiling the planners; only the first run takes this long"])
        notice.start()
        try:
            planner = Planner(self.robot, self.height_map, opened, self.planning)
            planner.stance_at(self.start)
            planner.check_goal(self.goal.goal if isinstance(self.goal, PlanarPath) else self.goal)
            warm_up(self.robot)
        finally:
            notice.cancel()
        if opened and method != DEFAULT_METHOD:
            planner.adviser = method_adviser(method, opened.scenes())
        return planner


def _ground(terrain: str, size: float) -> tuple[HeightMap, Pose2D | None, Pose2D | None]:
    """A generated course comes with a start and a goal."""
    if course := Course.named(terrain, size):
        return course.height_map, course.start, course.goal
    return read_height_map(Path(terrain)), None, None


def _pose(name: str, given: Vector3 | None, default: Pose2D | None, ground: HeightMap) -> Pose2D:
    pose = Pose2D(*given) if given else default
    if pose is None:
        raise InputError(f"give --{name} X Y YAW, or a --path")
    check_on_map(ground, f"the {name}", *pose)
    if given and abs(pose.yaw) > MAX_YAW:
        raise InputError(f"--{name}: the yaw is in radians, and {pose.yaw:g} looks like degrees")
    return pose


def _note(text: str) -> None:
    print(f"omnidog: {text}", file=sys.stderr)
