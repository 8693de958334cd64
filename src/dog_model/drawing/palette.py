"""The colours that reports, animations and the live view share. They suit colour-blind eyes."""

DESIRED = "#8a8f98"
ACTUAL = "#0072b2"
FEET = ("#d55e00", "#009e73", "#cc79a7", "#f0c020")
"""In the order of `LEGS`."""
UNSEEN = "#e3e6eb"
"""Ground that the robot has not mapped."""


def rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[1:])
    return red, green, blue
