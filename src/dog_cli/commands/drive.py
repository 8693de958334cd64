"""The commands for a running robot: `arm`, `stand`, `sit`, `stop`, `go`, `drive` and `status`."""

from typing import Annotated, Any

import typer

from dog_cli import options as opt
from dog_cli.option_values import DRIVING_SPEED
from dog_cli.output import print_result, quantity
from dog_model.errors import InputError

app = typer.Typer()


def _request(name: str, namespace: str, as_json: bool) -> None:
    from dog_cli.nodes.remote import remote

    with remote(namespace) as robot:
        robot.request(name)
        print_result({"phase": robot.watch.driver.phase}, as_json)


_SEARCH = 5.0
"""How long `status` looks for the other nodes, s. One that DDS misses is announced 3 s later."""


@app.command()
def arm(
    off: Annotated[bool, typer.Option("--off", help="Disarm a seated or stopped robot.")] = False,
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Take hold of a running robot's joints, and stand it up."""
    _request("disarm" if off else "arm", namespace, as_json)


@app.command()
def stand(namespace: opt.NamespaceOption = "", as_json: opt.JsonOption = False) -> None:
    """Have a seated robot rise."""
    _request("stand", namespace, as_json)


@app.command()
def sit(namespace: opt.NamespaceOption = "", as_json: opt.JsonOption = False) -> None:
    """Have a standing robot lie down."""
    _request("sit", namespace, as_json)


@app.command()
def stop(
    release: Annotated[bool, typer.Option("--release", help="Let it move again.")] = False,
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Stop a running robot, until the stop is released."""
    _request("release" if release else "stop", namespace, as_json)


@app.command(context_settings={"ignore_unknown_options": True})  # Or -1 would be an option.
def go(
    x: Annotated[float, typer.Argument(help="m.")],
    y: Annotated[float, typer.Argument(help="m.")],
    yaw: Annotated[float | None, typer.Argument(help="rad. [default: the way there]")] = None,
    frame: opt.FrameOption = "map",
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Send a running robot to a pose, and wait until it is there. Ctrl-C cancels."""
    from dog_cli.nodes.remote import remote

    if abs(yaw or 0.0) > opt.MAX_YAW:
        raise InputError(f"the yaw is in radians, and {yaw:g} looks like degrees")
    with remote(namespace) as robot:
        arrived = robot.go(x, y, yaw, frame)
        print_result({"goal": "reached" if arrived else "passed to Nav2"}, as_json)


@app.command()
def drive(
    speed: Annotated[
        float, typer.Option(min=0.02, max=3, metavar="M_PER_S", help="At first.")
    ] = DRIVING_SPEED,
    namespace: opt.NamespaceOption = "",
) -> None:
    """Drive a running robot from the keyboard."""
    from dog_cli.nodes.keyboard import drive_by_keys
    from dog_cli.nodes.remote import remote

    with remote(namespace) as robot:
        drive_by_keys(robot, speed)


@app.command()
def status(namespace: opt.NamespaceOption = "", as_json: opt.JsonOption = False) -> None:
    """A running robot's mode, pose, diagnostics and latest errors."""
    from dog_cli.nodes.remote import remote
    from dog_model.io.message_fields import state_from_message

    with remote(namespace) as robot:
        watch = robot.watch
        robot.find(lambda: watch.driver)
        robot.process.spin_until(lambda: watch.mode and watch.state and watch.diagnostics, _SEARCH)
        pose = state_from_message(watch.state).pose if watch.state else None
        result: dict[str, Any] = {"mode": watch.mode or "no supervisor"}
        if as_json:
            result |= {"pose": pose, "diagnostics": watch.diagnostics, "errors": list(watch.errors)}
        else:
            if pose:
                place = f"x {pose.x:.2f} m, y {pose.y:.2f} m, yaw {quantity(pose.yaw, 'rad')}"
                result["pose"] = f"{place} in {watch.state.header.frame_id}"
            result |= watch.diagnostics
            result |= {f"error {number}": line for number, line in enumerate(watch.errors, 1)}
        print_result(result, as_json)
