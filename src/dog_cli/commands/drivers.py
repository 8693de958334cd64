"""The commands round a physical robot's driver: `calibrate`, `mock`, and their benchmark."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dog_cli import options as opt
from dog_cli.option_values import node_values
from dog_model.errors import InputError
from dog_model.io.files import check_writable

app = typer.Typer()
bench = typer.Typer()


@app.command()
def calibrate(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The parameter file to write.")],
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    only: Annotated[
        Literal["joints", "imu", "feet"] | None, typer.Option(help="Keep the rest as it is.")
    ] = None,
    powered: Annotated[
        bool, typer.Option("--powered", help="Move servos on topics, if they can't go limp.")
    ] = False,
    namespace: opt.NamespaceOption = "",
) -> None:
    """Find a robot's wiring and its IMU's mounting. Put it on a stand, and stay beside it."""
    from dog_cli.nodes.calibrate import calibrate_robot
    from dog_stack.configuration.parameter_file import write_robot_file

    check_writable(out, robot)
    values = node_values(params, items, robot, actuator=actuator, sensors=sensors)
    found = calibrate_robot(values, namespace, only, powered)
    write_robot_file(out, found, "Written by omnidog calibrate.")
    print(f"Wrote {out}. Next: omnidog doctor --params {out}")


@app.command()
def mock(
    params: Annotated[Path, typer.Option(metavar="FILE", help="A driver's parameter file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write the one that drives the mock.")],
    robot: opt.RobotOption = None,
    actuator: opt.ActuatorOption = None,
    sensors: opt.SensorsOption = None,
    localiser: opt.LocaliserOption = False,
    seed: opt.SeedOption = None,
    items: opt.SetOption = None,
    namespace: opt.NamespaceOption = "",
) -> None:
    """Stand in for a parameter file's robot. It runs in physics and in real time, until Ctrl-C."""
    from dog_cli.nodes.mock import run_mock

    check_writable(out, params, robot)
    values = node_values(
        params, items, robot, actuator=actuator, sensors=sensors, localiser=localiser
    )
    if seed is not None:
        values.setdefault("mock_robot", {})["seed"] = seed
    run_mock(values, out, namespace)


@bench.command()
def drivers(
    driver: Annotated[
        list[str] | None, typer.Option(help="go2, feetech, dynamixel, pwm or mini_pupper_2.")
    ] = None,
    part: Annotated[
        list[str] | None, typer.Option(help="walk, faults or kills. [default: all]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The mocks' world.")] = 1,
    go1: Annotated[
        Path | None, typer.Option(help="Unitree's URDF of Go1 or Go2, for the driver go2.")
    ] = None,
    mini_pupper: Annotated[Path | None, typer.Option(help="Mini Pupper 2's URDF.")] = None,
    adapt: Annotated[float, typer.Option(min=5, max=600, help="How long to adapt, s.")] = 20.0,
    workers: Annotated[int, typer.Option(min=1, help="Drivers at once, half a core each.")] = 1,
    as_json: opt.JsonOption = False,
) -> None:
    """Each driver against its mock, in real time: adapt, circles and faults (3 min each)."""
    from dog_cli.bench.nodes.driver_bench import PARTS, measure_drivers

    urdfs = {"go2": go1, "mini_pupper_2": mini_pupper}
    robots = {name: str(file.resolve()) for name, file in urdfs.items() if file}
    robots |= dict.fromkeys(("feetech", "dynamixel", "pwm"), "")
    for kind, given, choices in (("driver", driver, robots), ("part", part, PARTS)):
        if wrong := [name for name in given or () if name not in choices]:
            lack = "; give its URDF, or" if wrong[0] in urdfs else ";"
            raise InputError(f"there is no {kind} {wrong[0]!r}{lack} choose {', '.join(choices)}")
    chosen = {name: robots[name] for name in driver or robots}
    measure_drivers(chosen, part or PARTS, seed, adapt, workers).show(as_json)
