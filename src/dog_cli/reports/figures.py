"""What the figures share: saving, and the footfall chart."""

import html
import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dog_cli.reports import check_report_file
from dog_model.drawing.palette import FEET
from dog_model.io.files import atomic_write
from dog_model.state import LEGS, TICK
from dog_stack.runs.trace import Trace

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>omnidog: {title}</title>
<style>body {{ max-width: 90rem; margin: 1rem auto }} svg {{ width: 100%; height: auto }}</style>
{svg}
</html>
"""


def save_figure(file: Path, figure: Figure, title: str = "report") -> None:
    """In the format that the file's suffix names. A page needs no other file."""
    check_report_file(file)
    kind = file.suffix.lower()[1:]
    with atomic_write(file) as stream:
        if kind == "html":
            drawing = io.StringIO()
            figure.savefig(drawing, format="svg")
            svg = "<svg" + drawing.getvalue().partition("<svg")[2]
            stream.write(_PAGE.format(title=html.escape(title), svg=svg).encode(errors="replace"))
        else:
            figure.savefig(stream, format=kind, dpi=120)


def draw_footfalls(axes: Axes, trace: Trace, seconds: float) -> None:
    """A bar while each foot is down, over at most `seconds` from the middle of the run."""
    time = trace["t"]
    shown = np.abs(time - time[-1] / 2) <= seconds / 2
    time = np.append(time[shown], time[shown][-1] + TICK)
    for row, leg in enumerate(LEGS):
        changes = np.diff(trace[f"contact_{leg}"][shown], prepend=0, append=0)
        downs, ups = time[changes > 0], time[changes < 0]
        bars = list(zip(downs, ups - downs, strict=True))
        axes.broken_barh(bars, (row - 0.35, 0.7), color=FEET[row], linewidth=0)
    axes.set_yticks(range(len(LEGS)), LEGS)
    axes.set(xlim=(time[0], time[-1]), ylim=(3.6, -0.6), xlabel="time (s)", ylabel="foot down")
