"""`omnidog plan` and `omnidog cross`."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt
from dog_model.kinds import DEFAULT_METHOD, DEFAULT_PLANNER, PlannerName

app = typer.Typer()

Terrain = Annotated[
    str, typer.Argument(help="A height map (.npz, .mat, .png, .csv), or KIND:SEED, as in rocks:3.")
]
Pose = tuple[float, float, float] | None
Start = Annotated[Pose, typer.Option(metavar="X Y YAW", help="m and rad. Needed with a file.")]
Goal = Annotated[Pose, typer.Option(metavar="X Y YAW", help="m and rad.")]
BodyPath = Annotated[
    str | None, typer.Option("--path", metavar="FILE", help="A path to follow, in place of --goal.")
]
PlannerOption = Annotated[PlannerName, typer.Option(help="Who chooses the steps.")]
LibraryFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="[default: the shipped one]")
]
Method = Annotated[str, typer.Option(help="How the library predicts; see `library eval`.")]


@app.command()
def plan(
    terrain: Terrain,
    start: Start = None,
    goal: Goal = None,
    path: BodyPath = None,
    planner: PlannerOption = DEFAULT_PLANNER,
    library: LibraryFile = None,
    method: Method = DEFAULT_METHOD,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    report: opt.ReportOption = None,
    view: opt.ViewOption = False,
    as_json: opt.JsonOption = False,
) -> None:
    """Plan footsteps over rough ground."""
    from dog_cli.output import print_result, print_table
    from dog_cli.reports import check_report_file, write_terrain_report
    from dog_cli.terrain_request import TerrainRequest
    from dog_cli.view import live_view
    from dog_model.height_map_files import grid_file
    from dog_model.io.files import check_writable
    from dog_model.state import LEGS

    check_report_file(report)
    check_writable(report, grid_file(terrain), path)
    asked = TerrainRequest.of(terrain, start, goal, path, robot, params, items, actuator=actuator)
    ready = asked.planner(planner, library, method)
    found = ready.plan(asked.start, asked.goal, planner)
    with live_view(view, asked.robot, terrain=asked.height_map) as viewer:
        if viewer:
            viewer.show_plan(found)
        if report:
            write_terrain_report(report, terrain, asked.height_map, [found])
        steps = [{**step._asdict(), "foot": LEGS[step.foot]} for step in found.steps]
        result = {"cost": found.cost, "seconds": found.seconds}
        print_result({"steps": steps if as_json else len(steps), **result}, as_json)
        if not as_json:
            rows = [
                {"step": number, "foot": step["foot"]}
                | {f"{axis} (m)": f"{step[axis]:.3f}" for axis in "xyz"}
                | {"source": step["source"]}
                for number, step in enumerate(steps, 1)
            ]
            print_table("Footsteps", rows)


@app.command()
def cross(
    terrain: Terrain,
    start: Start = None,
    goal: Goal = None,
    path: BodyPath = None,
    planner: PlannerOption = DEFAULT_PLANNER,
    library: LibraryFile = None,
    method: Method = DEFAULT_METHOD,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    camera: Annotated[
        bool, typer.Option("--camera", help="The robot gets no map, and makes its own.")
    ] = False,
    engine: opt.EngineOption = None,
    seed: opt.SeedOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    trace: opt.TraceOption = None,
    report: opt.FilmOption = None,
    view: opt.ViewOption = False,
    as_json: opt.JsonOption = False,
) -> None:
    """Plan footsteps and walk them in a simulator. It needs no ROS, and runs at full speed."""
    from dog_cli.output import print_result
    from dog_cli.reports import check_report_file, write_crossing_report
    from dog_cli.terrain_request import TerrainRequest
    from dog_cli.view import live_view
    from dog_model.errors import RobotError
    from dog_model.height_map_files import grid_file
    from dog_model.io.files import check_writable
    from dog_stack.crossing import cross

    check_report_file(report, animation=True)
    check_writable(report, grid_file(terrain), path)
    check_writable(trace, terrain, grid_file(terrain), path, params, robot, library, report)
    asked = TerrainRequest.of(
        terrain, start, goal, path, robot, params, items, engine, seed, actuator, sensors, localiser
    )
    ready = asked.planner(planner, library, method)
    with live_view(view, asked.robot, terrain=asked.height_map) as viewer:
        show_plan, world = viewer.show_plan if viewer else None, asked.world
        run = cross(
            ready,
            asked.start,
            asked.goal,
            planner,
            world.engine,
            world.seed,
            viewer,
            show_plan,
            asked.crawl,
            camera=camera,
            on_map=viewer.show_map if viewer else None,
            values=asked.values,
        )
        if trace:
            run.trace.save(trace)
        if report:
            write_crossing_report(report, terrain, run, asked.robot)
        result = {
            "success": run.failure is None,
            "robot_seconds": run.trace["t"][-1],
            "speed": run.speed,
            "replans": run.replans,
            "fallen": run.trace.fallen,
        }
        print_result(result, as_json)
        if run.failure:
            raise RobotError(run.failure)
