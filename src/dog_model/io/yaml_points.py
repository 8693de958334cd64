"""The points of a YAML file, or of the output of `ros2 topic echo`, as a table."""

import re
from typing import Any

from dog_model.errors import InputError, naming
from dog_model.io.columns import Column
from dog_model.io.files import MEGABYTE
from dog_model.io.table import Table
from dog_model.io.text_files import MAX_YAML_BYTES, flatten, parse_yaml

_LIST_KEYS = ("path", "poses", "points", "waypoints")
_REMARK_KEYS = ("name", "title", "description", "header", "frame", "frame_id")
_MESSAGE_END = re.compile(r"(?m)^---\s*$")
_NO_MESSAGE = re.compile(
    r"(?m)^(A message was lost!+\s+total count change: ?\d+\s+total count: ?\d+(---)?|WARNING: .*)"
)
"""What `ros2 topic echo` says in between."""


def is_echo(text: str) -> bool:
    """Whether it is a stream of messages, whatever the file's name."""
    return bool(re.search(r"(?m)^(header|pose|position):\s*$", text[:1000]))


def yaml_table(text: str) -> Table:
    """The same table as the points would make in a CSV file."""
    records = [_record(number, item) for number, item in enumerate(_points(text), 1)]
    titles = list(dict.fromkeys(title for record in records for title in record))
    if len(titles) > 100:
        raise InputError("the points have more than the limit of 100 different keys")
    columns = [Column.titled(title) for title in titles]
    rows = [
        ";".join(re.sub('[;"]', "?", str(record.get(title, ""))[:100]) for title in titles)
        for record in records
    ]
    return Table(columns, rows, range(1, len(rows) + 1), ";", text, place_name="point")


def _points(text: str) -> list[Any]:
    if len(text) > MAX_YAML_BYTES:
        raise InputError(f"larger than the limit of {MAX_YAML_BYTES / MEGABYTE:g} MB")
    if not is_echo(text) or re.search(r"(?m)^poses:", text) or not _MESSAGE_END.search(text):
        return _items(parse_yaml(text))
    messages: list[Any] = []
    # What follows the last mark was cut short by Ctrl-C.
    for number, message in enumerate(_MESSAGE_END.split(_NO_MESSAGE.sub("", text))[:-1], 1):
        with naming(f"message {number}"):
            messages += filter(None, [parse_yaml(message)])
    return _items(messages)


def _items(document: Any) -> list[Any]:
    if isinstance(document, dict):
        if document and all(re.fullmatch(r"waypoint\d{1,9}", key) for key in document):
            names = sorted(document, key=lambda key: int(key.removeprefix("waypoint")))
            return [_nav2_waypoint(name, document[name]) for name in names]
        keys = [key for key in document if key not in _REMARK_KEYS]
        if len(keys) == 1 and keys[0] in _LIST_KEYS:
            return _items(document[keys[0]])
        unknown = [key for key in keys if key not in _LIST_KEYS]
        found = f", not {unknown[0][:40]!r}" if unknown else ""
        raise InputError(f"expected one list, named {' or '.join(_LIST_KEYS)}{found}")
    if not isinstance(document, list) or not document:
        raise InputError("the path has no list of points")
    return document


def _nav2_waypoint(name: str, waypoint: Any) -> dict[str, Any]:
    """As Nav2's rviz panel saves it, with w first."""
    try:
        values = [*waypoint["pose"], *waypoint["orientation"]]
        return dict(zip(("x", "y", "z", "qw", "qx", "qy", "qz"), values, strict=True))
    except (TypeError, KeyError, ValueError):
        raise InputError(
            f"{name} needs `pose: [x, y, z]` and `orientation: [w, x, y, z]`"
        ) from None


def _record(number: int, item: Any) -> dict[str, Any]:
    if isinstance(item, list) and len(item) in (2, 3):
        return dict(zip(("x", "y", "yaw"), item, strict=False))
    if not isinstance(item, dict):
        raise InputError(f"point {number} is not [x, y], [x, y, yaw] or a mapping with x and y")
    return flatten(item)
