"""What commands print: results on standard output, progress on standard error."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")

_UNITS = {
    "s": r".*(time|seconds|period|duration|latency)|foot_hit_rmse",
    "m": r"distance.*|uncertainty|hip_to_hip|.*(height|length)",
    "rad": r"angle_rmse",
    "m/s": r".*speed",
    "rad/s": r".*turn_rate",
    "kg": r"mass",
    "N m/rad": r"stiffness",
    "N m s/rad": r"damping",
    "kg m²": r"armature",
    "N m": r".*dry_friction",
    "MB": r"megabytes",
}
"""The unit in which results of these names come."""
_LABELS = {"seconds": "computing time", "robot_seconds": "robot time", "megabytes": "size"}


def quantity(value: float, unit: str) -> str:
    """As a person would say it, from the SI value."""
    if not math.isfinite(value):
        return "-"
    if unit == "rad":
        return f"{value:.3f} rad ({math.degrees(value):.1f}°)"
    if unit == "m" and abs(value) < 1:
        return f"{100 * value:.{2 if abs(value) < 0.1 else 1}f} cm"
    if unit == "m/s" and abs(value) < 0.2:
        return f"{100 * value:.1f} cm/s"
    if unit == "s" and 0 < abs(value) < 1:
        return f"{1000 * value:.3g} ms"
    if " " in unit:  # A servo's figures span many orders of magnitude.
        return f"{value:.4g} {unit}"
    return f"{value:.{2 if abs(value) < 100 else 0}f} {unit}"


def print_json(result: Mapping[str, Any]) -> None:
    """One strict JSON object: NumPy values become plain ones, and NaN becomes null."""
    loose = json.dumps(result, default=_plain)
    print(json.dumps(json.loads(loose, parse_constant=lambda _: None)))


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value.tolist()


def print_result(result: Mapping[str, Any], as_json: bool) -> None:
    """A command's outcome, as JSON or as one line for each name."""
    if as_json:
        print_json(result)
        return
    width = max(len(_label(name)) for name in result)
    for name, value in result.items():
        print(f"{_label(name):{width}}  {_text(name, value)}")


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_rmse", " RMSE").replace("_", " "))


def _text(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    # A column whose title has a space or a bracket states its own unit.
    unit = next((unit for unit, names in _UNITS.items() if re.fullmatch(names, name)), None)
    if unit and name.isidentifier():
        return quantity(value, unit)
    return "-" if math.isnan(value) else f"{value:.4g}"


def table_text(rows: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """The header, which is the rows' keys, and then each row. A row may lack some columns."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[_text(name, row.get(name, "")) for name in names] for row in rows]
    return [list(map(_label, names)), *cells]


def print_table(title: str, rows: Sequence[Mapping[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Table

    header, *body = table_text(rows)
    table = Table(*header, title=title, title_justify="left")
    for cells in body:
        table.add_row(*cells)
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 160
    console.print(table)


def progress(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    """The items, with a bar on a terminal and a line at every tenth elsewhere."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True, markup=False, highlight=False)
    if console.is_terminal:
        yield from track(items, label, total, console=console, transient=True)
        return
    for done, item in enumerate(items, 1):
        if done % math.ceil(total / 10) == 0:
            console.print(f"{label}: {done}/{total}")
        yield item
