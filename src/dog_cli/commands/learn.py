"""`omnidog train`, `adapt`, `tune` and `setup`."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt
from dog_cli.running_options import check_running
from dog_model.errors import InputError

app = typer.Typer()

GenerationsOption = Annotated[int, typer.Option(min=1, max=10_000, help="Rounds of the search.")]


@app.command()
def train(
    out: opt.OutOption,
    worlds: Annotated[int, typer.Option(min=3, max=100_000, help="Worlds to sample.")] = 100,
    manoeuvres: Annotated[int, typer.Option(min=4, max=10_000, help="For each world.")] = 100,
    rank: Annotated[
        int | None, typer.Option(min=1, max=20, help="[default: 6; 2 for the paper's gait]")
    ] = None,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    engine: opt.TrainingEngineOption = "mujoco",
    gait: opt.GaitOption = None,
    seed: Annotated[int, typer.Option(min=0, help="Draws another set of worlds.")] = 0,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    workers: opt.WorkersOption = None,
    cluster: opt.ClusterOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Learn a balance basis from many simulated worlds.

    Finished worlds wait in the folder OUT.work, so the same command resumes a killed run.
    """
    import time

    from dog_cli.choices import Choices
    from dog_cli.output import print_result, progress
    from dog_model.io.files import check_writable
    from dog_stack.setup.training import TrainingPlan, train

    check_writable(out, robot, params)
    started, plan = time.perf_counter(), TrainingPlan(engine, worlds, manoeuvres, rank, seed)
    basis = train(
        Choices.of(
            robot, gait, params, items, actuator=actuator, sensors=sensors, localiser=localiser
        ).kit,
        plan,
        out,
        workers,
        cluster,
        progress,
    )
    result = {
        "basis": str(out),
        "worlds": len(basis.offsets),
        "manoeuvres": manoeuvres,
        "failed_manoeuvres": worlds * manoeuvres - int(basis.measured.sum()),
        "rank": basis.vectors.shape[2],
        "seconds": time.perf_counter() - started,
    }
    print_result(result, as_json)


@app.command()
def adapt(
    context: typer.Context,
    out: Annotated[
        Path | None, typer.Option(help="For the policy. A running robot keeps its own.")
    ] = None,
    basis: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: the shipped one, or a guess]")
    ] = None,
    duration: Annotated[float, typer.Option(help="Robot time, s.")] = 60.0,
    samples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also keep the measured offsets.")
    ] = None,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    engine: opt.EngineOption = None,
    seed: opt.SeedOption = None,
    gait: opt.GaitOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    trace: opt.TraceOption = None,
    view: opt.ViewOption = False,
    running: opt.RunningOption = False,
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Fit a policy to a simulated or a running robot. A running one needs free floor."""
    check_running(context, ("duration",), only=("namespace",))
    if running:
        from dog_cli.nodes.running import adapt_running

        adapt_running(duration, namespace, as_json)
        return
    if out is None:
        raise InputError("give --out FILE for a simulated robot's policy, or --running")

    from dog_cli.choices import Choices
    from dog_cli.output import print_result
    from dog_cli.view import live_view
    from dog_model.io.files import check_writable
    from dog_stack import learning

    chosen = Choices.of(
        robot,
        gait,
        params,
        items,
        basis=basis,
        engine=engine,
        seed=seed,
        actuator=actuator,
        sensors=sensors,
        localiser=localiser,
    )
    for file, *others in ((out, samples, trace), (samples, trace), (trace,)):
        check_writable(file, *others, robot, params, chosen.basis_file)
    kit, prior = chosen.kit, chosen.basis()
    with live_view(view, kit.robot) as watcher:
        adaptation, states = learning.adapt(
            kit, prior, chosen.world.engine, chosen.world.seed, duration, watcher
        )
        if trace:
            states.save(trace)
        if samples:
            adaptation.samples.save(samples, kit.robot)
        policy = adaptation.policy()
        policy.save(out, kit.robot)
        result = {
            "policy": str(out),
            "robot_seconds": adaptation.elapsed,
            "manoeuvres": len(adaptation.samples),
            "uncertainty": policy.uncertainty,
            **(policy.servo._asdict() if policy.servo else {}),
        }
        print_result(result, as_json)


@app.command()
def tune(
    out: opt.OutOption,
    generations: GenerationsOption = 40,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    engine: opt.TrainingEngineOption = "mujoco",
    gait: opt.GaitOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Search for better gait and follower settings. They are written as a parameter file."""
    from dog_cli.choices import Choices
    from dog_cli.output import print_result, progress
    from dog_model.io.files import check_writable
    from dog_stack.setup import tuning

    check_writable(out, robot, params)
    search = tuning.tune(
        Choices.of(
            robot, gait, params, items, actuator=actuator, sensors=sensors, localiser=localiser
        ).kit,
        engine,
        generations,
        workers,
    )
    costs = []
    for best, cost in progress(search, "generations", generations):
        tuning.write_tuned(out, best, "tune", robot=best.robot.file)
        costs.append(cost)
    if not best.takes_velocity:
        tuning.write_tuned(out, tuning.best_stride(best, workers), "tune", robot=best.robot.file)
    print_result({"params": str(out), "first_cost": costs[0], "last_cost": costs[-1]}, as_json)


@app.command("tune-crawl")
def tune_crawl(
    out: opt.OutOption,
    generations: GenerationsOption = 20,
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Search for better settings for rough ground. They are written as a parameter file."""
    from dog_cli.option_values import node_values
    from dog_cli.output import print_result, progress
    from dog_model.io.files import check_writable
    from dog_model.io.settings_file import write_settings
    from dog_model.shared_settings import robot_of
    from dog_stack.setup import crawl_tuning

    check_writable(out, robot, params)
    values = node_values(params, items, robot, actuator=actuator)
    search = crawl_tuning.tune_crawl(body := robot_of(values), values, generations, workers)
    costs = []
    for found, cost in progress(search, "generations", generations):
        given = {section: each for section, each in values.items() if each}
        write_settings(out, given | found, f"Made for {body.name} by `omnidog tune-crawl`.")
        costs.append(cost)
    print_result({"params": str(out), "first_cost": costs[0], "last_cost": costs[-1]}, as_json)


@app.command()
def setup(
    urdf: Annotated[str, typer.Argument(help="The robot's URDF or xacro file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    items: opt.SetOption = None,
    generations: GenerationsOption = 8,
    worlds: Annotated[int, typer.Option(min=8, max=100_000, help="For the basis.")] = 20,
    runs: Annotated[
        int, typer.Option(min=0, max=10_000, help="Of the footstep search, for the gait library.")
    ] = 150,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Set up a new robot from its URDF. This tunes its gait, and makes a basis and a library."""
    from dog_cli.choices import Choices
    from dog_cli.output import print_result, progress
    from dog_cli.reports import write_path_report
    from dog_model.errors import RobotError
    from dog_stack.setup.robot_setup import set_up

    result = set_up(
        Choices.of(urdf, items=items, actuator=actuator, sensors=sensors, localiser=localiser).kit,
        out,
        generations,
        worlds,
        workers,
        progress,
        runs,
    )
    write_path_report(out / "report.html", result.trials)
    print_result({**result.summary, "report": str(out / "report.html")}, as_json)
    for name, run in result.trials.items():
        if run.failure:
            raise RobotError(f"on the trial {name}, {run.failure}")
