"""What a column's title says: which quantity it holds, and in which unit."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from dog_model.errors import InputError

LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
"""Metres in each unit."""
ANGLES = {"rad": 1.0, "deg": math.pi / 180}
"""Radians in each unit."""

_UNITS = {
    "m": r"m|met(er|re)s?",
    "cm": r"cm|centimet(er|re)s?",
    "mm": r"mm|millimet(er|re)s?",
    "ft": r"ft|feet",
    "in": r"in|inch(es)?",
    "rad": r"rads?|radians?",
    "deg": r"degs?|degrees?|°|º",
}
_QUANTITIES = {
    "x": r"[pt]?x|east(ing)?",
    "y": r"[pt]?y|north(ing)?",
    "z": r"[pt]?z|height|elevation",
    "yaw": r"yaw|heading|psi|theta|th|angle|orientation|ψ|θ",
    **{f"q{axis}": rf"(q|quat|quaternion|orientation|rotation) ?{axis}" for axis in "xyzw"},
}
_FILLER = re.compile(
    r"field|pose|pos|position|transform|translation|point|coord(inate)?|ref|utm|angle|in"
)
_FIELDS = (
    (r"(?P<source>.+?)( pose| transform)* (position|translation|pose|pos) (?P<axis>[xyz])", ""),
    (r"(?P<source>.+?)( pose| transform)* (orientation|rotation|quat) (?P<axis>[xyzw])", "q"),
    (r"(?P<source>.+?)( pose)* (?P<axis>theta|yaw)", ""),
    (r"p (?P<source>[a-z]{2}) [a-z] (?P<axis>[xyz])", ""),  # EuRoC's p_RS_R_x.
    (r"q (?P<source>[a-z]{2}) (?P<axis>[xyzw])", "q"),
)
"""A message's fields under a topic of any name, and what goes before the axis in the quantity."""
_WORD = re.compile(r"[^\W_]+|[°\ufffd]")


class Column(NamedTuple):
    title: str
    words: list[str]
    quantity: str | None
    """x, y, z, yaw, or qx to qw; None for any other."""
    unit: str | None
    """A key of `LENGTHS` or `ANGLES`; None where the title gives none."""
    source: str = ""
    """The topic or sensor that the title names before the field."""

    @classmethod
    def titled(cls, title: str) -> "Column":
        words = _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title[:200]).lower())
        unit = unit_named(words[-1]) if len(words) > 1 else None
        name = words[:-1] if unit else words
        bare = [word for word in name if not _FILLER.fullmatch(word)] or name[-1:]
        if quantity := _lookup(_QUANTITIES, " ".join(bare)):
            return cls(title, words, quantity, unit)
        for pattern, kind in _FIELDS:
            if field := re.fullmatch(pattern, " ".join(name)):
                quantity = _lookup(_QUANTITIES, kind + field["axis"])
                return cls(title, words, quantity, unit, field["source"])
        return cls(title, words, None, unit)

    def factor(self, units: dict[str, float]) -> float:
        """From this column's unit to the SI one."""
        if self.unit is not None and self.unit not in units:
            raise InputError(f"the column {self.title!r} must be in {' or '.join(units)}")
        return units[self.unit] if self.unit else 1.0


def unit_named(word: str) -> str | None:
    return _lookup(_UNITS, word.strip("()[] ").lower())


def find_column(columns: Sequence[Column], quantity: str) -> int | None:
    """The place of the one column that holds `quantity`, from the same source as x."""
    sources = {column.source for column in columns if column.quantity == "x"}
    sources = {""} if "" in sources else sources | {""}
    found = [
        place
        for place, column in enumerate(columns)
        if column.quantity == quantity and column.source in sources
    ]
    if len(found) > 1:
        first, second = (columns[place].title for place in found[:2])
        raise InputError(f"the columns {first!r} and {second!r} both give {quantity}; keep one")
    return found[0] if found else None


def _lookup(patterns: dict[str, str], text: str) -> str | None:
    return next((key for key, pattern in patterns.items() if re.fullmatch(pattern, text)), None)
