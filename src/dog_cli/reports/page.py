"""A page of headings, tables and figures that needs no other file."""

import base64
import io
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from dog_cli.output import table_text
from dog_model.io.files import atomic_write

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif }
h2 { margin-top: 3rem; border-bottom: 1px solid #888 }
figure { margin: 2rem 0; overflow-x: auto }
figcaption { font-weight: 600; margin-bottom: 0.5rem }
img { width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 0.15rem 0.7rem; text-align: left; border-bottom: 1px solid #ddd }
th { white-space: normal; vertical-align: bottom }
</style>"""


class Page:
    def __init__(self, title: str) -> None:
        self._parts = [_HEAD, _element("title", title), _element("h1", title)]

    def heading(self, text: str) -> None:
        self._parts.append(_element("h2", text))

    def paragraph(self, text: str) -> None:
        self._parts.append(_element("p", text))

    def table(self, caption: str, rows: Sequence[Mapping[str, Any]]) -> None:
        header, *body = table_text(rows)
        lines = [_row("th", header), *(_row("td", cells) for cells in body)]
        self._add(caption, f"<table>{''.join(lines)}</table>")

    def figure(self, caption: str, figure: Figure) -> None:
        drawing = io.BytesIO()
        figure.savefig(drawing, format="png", dpi=140)
        data = base64.b64encode(drawing.getvalue()).decode()
        self._add(caption, f'<img alt="{escape(caption)}" src="data:image/png;base64,{data}">')

    def save(self, file: Path) -> None:
        with atomic_write(file) as stream:
            stream.write("\n".join([*self._parts, "</html>\n"]).encode())

    def _add(self, caption: str, content: str) -> None:
        self._parts.append(f"<figure>{_element('figcaption', caption)}{content}</figure>")


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>\n"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
