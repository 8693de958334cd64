"""Rows of text cells, turned into numbers with errors that name the place."""

import csv
import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.io.columns import LENGTHS, Column, find_column

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})
"""How an unknown value is written."""

THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
"""A number whose comma may as well group its digits as begin its decimals."""

GROUPED = re.compile(r"[-+]?\d{1,3}([,.'’\s]\d{3})+([,.]\d+)?")
"""A number with thousands separators."""

_OTHER_LENGTH_UNIT = re.compile(
    r"(?i)(?:\bin|\bunits?\W{1,3})\s{0,3}(mm|cm|(?:milli|centi)met\w+|feet|inches)\b"
)


def split(line: str, separator: str) -> list[str]:
    """The cells of a line. A space as `separator` means any run of white space."""
    if '"' not in line:
        return line.split(None if separator == " " else separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(str(error)) from None


def parse_number(cell: str) -> float | None:
    """With a decimal point or comma. NaN if the value is missing, and None if it is text."""
    cell = cell.strip()
    if cell.lower() in MISSING:
        return math.nan
    try:
        return None if cell[-1] == "," else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


@dataclass(frozen=True)
class Table:
    """Errors name the place within the file, but not the file."""

    columns: list[Column]
    """Empty if there is no header."""
    rows: list[str]
    places: Sequence[int]
    """Each row's line in the file."""
    separator: str
    notes: str
    """The titles and comments."""
    empty_row: int | None = None
    """The first line of nothing but separators, among the rows or right at the top."""
    place_name: str = "line"

    def place(self, row: int) -> str:
        return f"{self.place_name} {self.places[row]}"

    def cells(self, row: int) -> list[str]:
        return split(self.rows[row], self.separator)

    def keeping(self, rows: Sequence[int]) -> "Table":
        places = [self.places[row] for row in rows]
        return replace(self, rows=[self.rows[row] for row in rows], places=places)

    def numbers(self, wanted: Sequence[int], width: int = 0) -> Array:
        """(rows, wanted columns), with NaN for missing values. Rows have `width` cells."""
        values, width = array("d"), width or len(self.columns or self.cells(0))
        marks: dict[str, int] = {}
        for row, line in enumerate(self.rows):
            cells = split(line, self.separator)
            if len(cells) != width:
                cells = self._fitted(row, cells, width)
            cells = [cells[column] for column in wanted]
            try:
                values.extend([float(cell) for cell in cells])
            except ValueError:
                values.extend([self._number(row, cell) for cell in cells])
                for cell in (cell for cell in cells if "," in cell):
                    marks.setdefault("either" if THOUSANDS.fullmatch(cell.strip()) else ",", row)
            if "." not in marks and "." in "".join(cells):
                marks["."] = row
        self._check_marks(marks)
        return np.frombuffer(values).reshape(-1, len(wanted))

    def lengths(self, quantities: Sequence[str]) -> Array:
        """(rows, quantities), m."""
        places = [find_column(self.columns, quantity) for quantity in quantities]
        wanted = [place for place in places if place is not None]
        if len(wanted) < len(places):
            titles = ", ".join(repr(column.title[:30]) for column in self.columns[:12])
            raise InputError(f"no column is named {quantities[places.index(None)]} among {titles}")
        factors = [self.columns[place].factor(LENGTHS) for place in wanted]
        if bare := [self.columns[p].title for p in wanted if self.columns[p].unit is None]:
            if set(factors) != {1.0}:
                raise InputError(f"other columns are not in metres; give {bare[0]!r} a unit too")
            self.refuse_noted_unit(f"put the unit in each column's name, such as {bare[0]}_mm")
        return self.numbers(wanted) * factors

    def refuse_noted_unit(self, remedy: str) -> None:
        """For lengths about to be read as metres."""
        if noted := _OTHER_LENGTH_UNIT.search(self.notes):
            raise InputError(f"a comment says {noted[0]!r}; {remedy}")

    def require_finite(self, values: Array, what: str) -> None:
        usable = np.isfinite(values).reshape(len(values), -1).all(axis=1)
        if not usable.all():
            place = self.place(int(np.argmin(usable)))
            raise InputError(f"{place}: {what} is missing or not a finite number")

    def _fitted(self, row: int, cells: list[str], width: int) -> list[str]:
        """Under a header, a row may leave out its last cells, or end in separators."""
        # Between spaces, no one can tell which cell was left out.
        short = len(cells) < width and (self.separator == " " or not self.columns)
        if short or any(cell.strip() for cell in cells[width:]):
            first = "the header" if self.columns else self.place(0)
            commas = self.separator == "," and len(cells) > width
            hint = "; with decimal commas, separate the cells by semicolons" if commas else ""
            raise InputError(
                f"{self.place(row)} has {len(cells)} cells, but {first} has {width}{hint}"
            )
        return cells + [""] * (width - len(cells))

    def _check_marks(self, marks: dict[str, int]) -> None:
        """`marks` has the first row with a point, with a decimal comma, and with either comma."""
        if commas := [marks[mark] for mark in (",", "either") if mark in marks]:
            place = self.place(min(commas))
            if "." in marks:
                raise InputError(
                    f"{place} has a comma in a number, and {self.place(marks['.'])} a point;"
                    " use one decimal mark, and no thousands separators"
                )
            if "," not in marks and self.separator != ";":
                raise InputError(f"{place}: the comma may mark decimals or thousands; use a point")

    def _number(self, row: int, cell: str) -> float:
        number = parse_number(cell)
        if number is None:
            hint = "; leave out thousands separators" if GROUPED.fullmatch(cell.strip()) else ""
            raise InputError(f"{self.place(row)}: {cell.strip()[:40]!r} is not a number{hint}")
        return number
