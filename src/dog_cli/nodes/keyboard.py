"""`omnidog drive`."""

import os
import re
import select
import sys
import termios
import time
import tty
from contextlib import suppress

from geometry_msgs.msg import Twist

from dog_cli.held_drive import HeldDrive
from dog_cli.nodes.remote import Remote
from dog_model.errors import InputError
from dog_ros.control.gate_requests import GateRequests
from dog_ros.messages import set_velocity

_HELP = """Hold a key to move. Any other key stands still.
  w s  or up, down     forward, back        + -     faster, slower
  a d                  left, right          x       emergency stop
  q e  or left, right  turn                 Ctrl-C  end"""
_KEYS = {
    **dict.fromkeys(("w", "\x1b[A"), "forward"),
    **dict.fromkeys(("s", "\x1b[B"), "back"),
    **dict.fromkeys(("q", "\x1b[D"), "turn left"),
    **dict.fromkeys(("e", "\x1b[C"), "turn right"),
    "a": "left",
    "d": "right",
}
_HOLD = 0.7
"""A terminal tells of no key's release, and starts to repeat a held one after up to this, s."""
_PERIOD = 0.04
"""s."""
_FASTER, _SPEEDS = 1.25, (0.02, 3.0)


def drive_by_keys(robot: Remote, speed: float) -> None:
    if not sys.stdin.isatty():
        raise InputError("drive reads keys, so it needs a terminal")
    robot.find()
    robot.publish("cmd_vel", Twist())
    drive, gate = HeldDrive(_HOLD, speed), GateRequests(robot.node, print)
    terminal = sys.stdin.fileno()
    usual, shown = termios.tcgetattr(terminal), ""
    tty.setcbreak(terminal)
    print(_HELP, flush=True)
    try:
        with suppress(KeyboardInterrupt):
            while (keys := _typed(terminal)) is not None:
                for key in keys:
                    _obey(key, drive, gate)
                if velocity := drive.velocity(time.monotonic()):
                    set_velocity(twist := Twist(), velocity)
                    robot.publish("cmd_vel", twist)
                if (line := f"{robot.mode}, {drive.speed:.2f} m/s") != shown:
                    print(f"\r\x1b[K{(shown := line)}", end="", flush=True)
                robot.pause(_PERIOD)
    finally:
        with suppress(termios.error, OSError):  # The terminal may be gone.
            termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
            print()
        robot.publish("cmd_vel", Twist())


def _typed(terminal: int) -> list[str] | None:
    """None once the terminal has closed."""
    if not select.select([terminal], [], [], 0)[0]:
        return []
    with suppress(OSError):
        return (
            re.findall(r"(?s)\x1b\[.|.", os.read(terminal, 1024).decode(errors="replace")) or None
        )
    return None


def _obey(key: str, drive: HeldDrive, gate: GateRequests) -> None:
    key = key.lower() if len(key) == 1 else key
    if key in _KEYS:
        drive.press(_KEYS[key], time.monotonic())
    elif key in "+=-":
        speed = drive.speed / _FASTER if key == "-" else drive.speed * _FASTER
        drive.speed = min(max(speed, _SPEEDS[0]), _SPEEDS[1])
    else:
        drive.let_go()
        if key == "x":
            gate.send("stop")
