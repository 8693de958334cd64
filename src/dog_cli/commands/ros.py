"""The commands that talk ROS: `omnidog up`, `demo` and `doctor`, and their benchmarks."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dog_cli import options as opt
from dog_cli.option_values import node_values
from dog_model.errors import InputError, RobotError

app = typer.Typer()
bench = typer.Typer()


@app.command()
def up(
    driver: Annotated[Literal["sim", "hardware"], typer.Option(help="Which robot.")] = "sim",
    terrain: Annotated[
        str | None, typer.Option(metavar="FILE", help="A height map, or KIND:SEED, as in rocks:3.")
    ] = None,
    camera: Annotated[
        bool, typer.Option("--camera", help="Map the ground from the point clouds on `points`.")
    ] = False,
    start: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="X Y YAW", help="Where a simulated robot starts: m, m, rad."),
    ] = None,
    path: Annotated[
        str | None, typer.Option(help="A path file or built-in name, to follow at once.")
    ] = None,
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
    namespace: opt.NamespaceOption = "",
    view: Annotated[bool, typer.Option("--view", help="Watch and drive in a browser.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="BAG", help="Record to this new folder.")
    ] = None,
    nav2: Annotated[
        bool, typer.Option("--nav2", help="Stand in for Nav2's controller server.")
    ] = False,
) -> None:
    """Run every node in one process, in real time, until Ctrl-C."""
    from dog_cli.nodes.up import run_until_interrupted

    if driver == "hardware" and (start, engine, seed) != (None, None, None):
        raise InputError("--start, --engine and --seed are for --driver sim")
    place = dict(zip(("start_x", "start_y", "start_yaw"), start or (), strict=False))
    values = node_values(
        params,
        items,
        robot,
        gait=gait,
        policy=policy,
        frozen=frozen,
        speed=speed,
        actuator=actuator,
        sensors=sensors,
        localiser=localiser,
        engine=engine,
        seed=seed,
        **place,
    )
    if terrain:
        values.setdefault(f"{driver}_driver", {})["terrain"] = terrain
    if camera:
        values.setdefault(f"{driver}_driver", {})["map_source"] = "camera"
    if path:
        values.setdefault("path_follower.start", {})["path"] = path
    if nav2:
        values.setdefault("path_follower.nav2", {}).setdefault("server", "active")
    run_until_interrupted(driver, values, namespace, view, record)


@app.command()
def demo(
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
    namespace: opt.NamespaceOption = "demo",
    report: opt.ReportOption = Path("omnidog-demo.png"),
    view: opt.ViewOption = False,
    as_json: opt.JsonOption = False,
) -> None:
    """Have a simulated robot adapt and follow paths, over ROS."""
    from dog_cli.nodes.demo import run_demo
    from dog_model.io.files import check_writable

    check_writable(report, params, robot, policy)
    values = node_values(
        params,
        items,
        robot,
        gait=gait,
        policy=policy,
        frozen=frozen,
        speed=speed,
        actuator=actuator,
        sensors=sensors,
        localiser=localiser,
        engine=engine,
        seed=seed,
    )
    run_demo(values, namespace, report, view, as_json)


@app.command()
def doctor(
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    namespace: opt.NamespaceOption = "",
    seconds: Annotated[float, typer.Option(min=0.5, max=60, help="How long to listen.")] = 2.0,
    as_json: opt.JsonOption = False,
) -> None:
    """Check a connected robot without moving it. It must lie or stand still and level."""
    from dog_cli.nodes.doctor import examine
    from dog_cli.output import print_json

    checks = examine(
        node_values(params, items, robot, actuator=actuator, sensors=sensors, localiser=localiser),
        namespace,
        seconds,
    )
    faults = sum(not check.ok for check in checks)
    if as_json:
        print_json({"ok": not faults, "checks": [check._asdict() for check in checks]})
    else:
        for check in checks:
            print(f"{'ok ' if check.ok else 'FIX'}  {check.subject}: {check.finding}")
    if faults:
        raise RobotError(f"{faults} of {len(checks)} checks failed")


@bench.command()
def loop(
    seconds: Annotated[float, typer.Option(min=1, help="How long to time the ROS loop.")] = 60.0,
    seeds: Annotated[int, typer.Option(min=1, max=999, help="Worlds for the circles.")] = 3,
    as_json: opt.JsonOption = False,
) -> None:
    """The control loop's timing and cost, in Python and over ROS (3 min)."""
    from dog_cli.bench.nodes.loop_bench import measure_loop

    measure_loop(seconds, seeds).show(as_json)


Part = Literal["adapt", "link", "kills", "faults", "soak", "pair", "safety", "sound"]


@bench.command()
def faults(
    part: Annotated[Part | None, typer.Option(help="Run this part alone.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The mock robot's world.")] = 1,
    go1: Annotated[
        Path | None, typer.Option(help="Unitree's URDF of Go1, for the parts safety and sound.")
    ] = None,
    as_json: opt.JsonOption = False,
) -> None:
    """The hardware driver against a mock robot, a poor link and injected faults (14 min)."""
    from dog_cli.bench.nodes.fault_bench import measure_faults

    measure_faults(part, seed, go1).show(as_json)
