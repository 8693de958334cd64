"""`omnidog follow`."""

from typing import Annotated

import typer

from dog_cli import options as opt
from dog_cli.running_options import check_running

app = typer.Typer()


@app.command()
def follow(
    context: typer.Context,
    path: Annotated[
        str,
        typer.Argument(
            help="A CSV, YAML or TUM file, or circle-spin, circle-tangent, circle-fixed, star,"
            " figure-eight or line-spin."
        ),
    ],
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    engine: opt.EngineOption = None,
    seed: opt.SeedOption = None,
    policy: opt.PolicyOption = None,
    frozen: opt.FrozenOption = False,
    gait: opt.GaitOption = None,
    speed: opt.SpeedOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    trace: opt.TraceOption = None,
    report: opt.FilmOption = None,
    view: opt.ViewOption = False,
    running: opt.RunningOption = False,
    frame: opt.FrameOption = "map",
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Follow a path in a simulator, or on a running robot. The simulator runs at full speed."""
    from dataclasses import asdict

    from dog_cli.choices import Choices
    from dog_cli.output import print_result
    from dog_cli.reports import check_report_file, write_run_report
    from dog_cli.view import live_view
    from dog_model.errors import RobotError
    from dog_model.io.files import check_writable
    from dog_model.path_files import load_path
    from dog_stack import headless

    check_report_file(report, animation=True)
    route = load_path(path)
    check_running(context, ("path", "trace", "report"), only=("frame", "namespace"))
    if running:
        from dog_cli.nodes.running import follow_running

        check_writable(trace, path, report)
        follow_running(route, path, frame, namespace, trace, report, as_json)
        return
    chosen = Choices.of(
        robot,
        gait,
        params,
        items,
        speed=speed,
        policy=policy,
        frozen=frozen,
        engine=engine,
        seed=seed,
        actuator=actuator,
        sensors=sensors,
        localiser=localiser,
    )
    check_writable(trace, path, params, robot, chosen.policy_file, report)
    balance, world = chosen.policy(), chosen.world
    with live_view(view, chosen.kit.robot, path=route) as watcher:
        run = headless.follow(
            route, chosen.kit, balance, world.engine, world.seed, chosen.frozen, watcher
        )
        if trace:
            run.trace.save(trace)
        if report:
            write_run_report(report, path, run, chosen.kit.robot)
        result = {"success": run.failure is None, **asdict(run.metrics)}
        print_result({**result, "robot_seconds": run.trace["t"][-1]}, as_json)
        if run.failure:
            raise RobotError(run.failure)
