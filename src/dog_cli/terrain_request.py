"""Turns the options of `plan` and `cross` into a map, a task and a planner."""

import sys
from dataclasses import dataclass
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING, Any

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.path import PlanarPath
from dog_model.path_files import load_path
from dog_model.robot import Robot, load_robot
from dog_model.shared_settings import SharedSettings
from dog_model.state import LEGS, Pose2D, Vector3
from dog_stack.catalog import gather
from gait_library.courses import Course
from gait_library.generator import KINDS, generate
from gait_library.node_settings import LibrarySettings
from gait_library.plan import Plan
from gait_library.settings import CrawlSettings, PlannerSettings

if TYPE_CHECKING:
    from gait_library.planner import Planner


@dataclass(frozen=True)
class Request:
    robot: Robot
    height_map: HeightMap
    start: Pose2D
    goal: Pose2D | PlanarPath
    planning: PlannerSettings
    crawl: CrawlSettings
    library_file: str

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
    ) -> "Request":
        values = gather(params, items, {SharedSettings.section: {"robot": urdf}})
        robot = load_robot(values[SharedSettings.section].get("robot"))
        if goal and path:
            raise InputError("give --goal or --path, not both")
        first, target = (
            start and Pose2D(*start),
            load_path(path) if path else goal and Pose2D(*goal),
        )
        if isinstance(target, PlanarPath):
            first = first or target.start
        kind, _, seed = terrain.partition(":")
        if kind in KINDS and (seed or "0").isdecimal():
            course = Course.over(generate(kind, int(seed or 0), size=robot.size), robot.size)
            height_map, first, target = (
                course.height_map,
                first or course.start,
                target or course.goal,
            )
        else:
            height_map = read_height_map(Path(terrain))
        if not first or not target:
            raise InputError(f"{terrain}: give --start X Y YAW and --goal X Y YAW, or a --path")
        return cls(
            robot,
            height_map,
            first,
            target,
            PlannerSettings.sized(robot.size, values.get(PlannerSettings.section)),
            CrawlSettings.sized(robot.size, values.get(CrawlSettings.section)),
            values.get(LibrarySettings.section, {}).get("file", ""),
        )

    def planner(self, name: str, library: Path | None, method: str) -> "Planner":
        """Warmed up, so that a plan's time is that of planning alone."""
        from gait_library.library import open_library
        from gait_library.planner import Planner, warm_up
        from gait_library.report.methods import DEFAULT, MethodAdviser, edges_needed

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
        if opened and method != DEFAULT:
            planner.adviser = MethodAdviser(method, opened.scenes())
        return planner


def _note(text: str) -> None:
    print(f"omnidog: {text}", file=sys.stderr)


def step_rows(plan: Plan) -> list[dict[str, Any]]:
    return [{**step._asdict(), "foot": LEGS[step.foot]} for step in plan.steps]
