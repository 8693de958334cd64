"""What commands print: results on standard output, progress on standard error."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


def print_json(result: Mapping[str, Any]) -> None:
    """One strict JSON object: NumPy values become plain ones, and NaN becomes null."""
    loose = json.dumps(result, default=lambda value: value.tolist())
    print(json.dumps(json.loads(loose, parse_constant=lambda _: None)))


def print_result(result: Mapping[str, Any], as_json: bool) -> None:
    """A command's outcome, as JSON or as one line for each name."""
    if as_json:
        print_json(result)
        return
    width = max(map(len, result))
    for name, value in result.items():
        print(f"{name.replace('_', ' '):{width}}  {_text(value)}")


def _text(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def print_table(title: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """A table whose columns are the rows' keys."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*rows[0], title=title, title_justify="left")
    for row in rows:
        table.add_row(*map(_text, row.values()))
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
