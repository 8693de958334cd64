"""Finds the header and the rows in a table as people save it."""

import re
from array import array
from dataclasses import dataclass, field

from dog_model.errors import InputError
from dog_model.io.columns import Column, unit_named
from dog_model.io.files import MEGABYTE
from dog_model.io.table import GROUPED, Table, parse_number, split

MAX_BYTES = 250 * MEGABYTE
MAX_LINES = 2_100_000
MAX_LINE_LENGTH = 500_000
MAX_TITLES = 1000
MAX_TITLE_LINES = 200
"""Above the first row, comments included."""

_SEPARATORS = "\t;| ,"
_COMMENT = re.compile(r"""\s*"?(?:#(?!N/A|[A-Z/0]+[!?])|%|//)[#%/ ]*""")
"""A spreadsheet's #N/A or #REF! begins a damaged row, not a comment."""
_TRAILING_COMMENT = re.compile(r'\s#(?!N/A|[A-Z/0]+[!?])[^"]{0,500}$')
_SAMPLE = 2000
"""How many characters of a line decide what kind of line it is."""


@dataclass
class _Lines:
    rows: list[str] = field(default_factory=list)
    places: "array[int]" = field(default_factory=lambda: array("l"))
    comments: list[tuple[int, str]] = field(default_factory=list)
    """The first ones only, with their places."""
    empty_rows: "array[int]" = field(default_factory=lambda: array("l"))
    """The places of lines of nothing but separators."""


def parse_table(text: str) -> Table:
    """A header is a line above the rows, commented or not, that names an x and a y column."""
    lines = _sort_lines(text)
    separator = _separator(lines.rows)
    top = lines.rows[:MAX_TITLE_LINES]
    header = _find_header(top, separator)
    if header is not None:
        if separator == "\t" and "\t\t" in top[header].strip():  # Lined up by hand.
            separator = " "
        titles, first = _titles(top[header], separator), header + 1
        units = split(top[first], separator) if first < len(top) else []
        if not _count_numbers(units) and any(unit_named(u) or u.strip() == "-" for u in units):
            titles = [f"{t} {u}" for t, u in zip(titles, units + [""] * len(titles), strict=False)]
            first += 1
    else:
        first = next((i for i, line in enumerate(top) if _is_row(line, separator)), len(lines.rows))
    if first == len(lines.rows):
        raise InputError("no rows of numbers were found")
    if header is None:
        titles = _commented_header(lines, first, separator) or _other_header(top, first, separator)
    if any(titles[MAX_TITLES:]):
        raise InputError(f"the header has more than the limit of {MAX_TITLES} columns")
    title_end = lines.places[first] if first else 0
    return Table(
        columns=[Column.titled(title) for title in titles[:MAX_TITLES]],
        rows=lines.rows[first:],
        places=lines.places[first:],
        separator=separator,
        notes="\n".join([*top[: first - (header is not None)], *(c for _, c in lines.comments)]),
        empty_row=next((p for p in lines.empty_rows if title_end < p < lines.places[-1]), None),
    )


def _sort_lines(text: str) -> _Lines:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES} lines")
    lines = _Lines()
    for place, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {place} is longer than the limit of {MAX_LINE_LENGTH} letters")
        note = ""
        if comment := _COMMENT.match(line):
            line, note = "", line[comment.end() :]
        elif "#" in line and (comment := _TRAILING_COMMENT.search(line)):
            line, note = line[: comment.start()], comment[0]
        if note and len(lines.comments) < MAX_TITLE_LINES:
            lines.comments.append((place, note[:_SAMPLE]))
        if line.strip(_SEPARATORS + '"\xa0'):
            lines.rows.append(line.strip(" "))
            lines.places.append(place)
        elif line.strip(" "):
            lines.empty_rows.append(place)
    return lines


def _count_numbers(cells: list[str]) -> int:
    filled = filter(None, map(str.strip, cells))
    return sum(parse_number(c) is not None or bool(GROUPED.fullmatch(c)) for c in filled)


def _separator(rows: list[str]) -> str:
    """By the last rows, which are the least likely titles."""
    from clevercsv import Detector

    sample = "\n".join(row[:_SAMPLE] for row in rows[-20:])
    dialect = sample and Detector().detect(sample, list(_SEPARATORS), method="consistency")
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _is_row(line: str, separator: str) -> bool:
    """Generous, so that a first row with a typing error is refused, not skipped as a title."""
    cells = [cell for cell in split(line[:_SAMPLE], separator) if cell.strip()]
    return 2 * _count_numbers(cells) >= max(len(cells), 1)


def _titles(line: str, separator: str) -> list[str]:
    line = re.sub(r" (?=[(\[])", "", line) if separator == " " else line
    return [title.strip() for title in split(line, separator)]


def _names_axes(titles: list[str]) -> bool:
    return {"x", "y"} <= {Column.titled(title).quantity for title in titles[:MAX_TITLES]}


def _find_header(rows: list[str], separator: str) -> int | None:
    """Of the lines above the numbers that name x and y, the last: a title may do so too."""
    header = None
    for place, line in enumerate(rows):
        if _names_axes(_titles(line, separator)):
            header = place
        elif header is not None and _is_row(line, separator):
            break
    return header


def _commented_header(lines: _Lines, first: int, separator: str) -> list[str]:
    """Such a header often has a separator of its own, as in `# x y yaw` over commas."""
    width = len(split(lines.rows[first].rstrip(separator), separator))
    above = [text for place, text in lines.comments if place < lines.places[first]]
    for comment in reversed(above):
        for candidate in (separator, *",;\t "):
            titles = _titles(comment.rpartition(":")[2].strip(_SEPARATORS + '"'), candidate)
            if len(titles) == width and _names_axes(titles):
                return titles
    return []


def _other_header(rows: list[str], first: int, separator: str) -> list[str]:
    """A line that gives every column a title, though none that is known."""
    titles = _titles(rows[first - 1], separator) if first else []
    fits = len(titles) == len(split(rows[first], separator)) <= MAX_TITLES
    return titles if fits and all(titles) else []
