"""What a benchmark found, beside its targets."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, SupportsFloat

from dog_cli.output import print_json, print_table

Row = dict[str, Any]
"""Cells by their column's title, which states the unit. A mean over seeds is an `Estimate`."""


@dataclass(frozen=True)
class Target:
    """A measured figure beside the bound that it should keep. NaN keeps none."""

    name: str
    measured: float
    relation: Literal["<=", ">="]
    bound: float

    @property
    def met(self) -> bool:
        if self.relation == "<=":
            return bool(self.measured <= self.bound)
        return bool(self.measured >= self.bound)


@dataclass
class Findings:
    tables: dict[str, list[Row]] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)
    prefix: str = ""
    """Goes before the name of each target that is added."""

    def about(self, subject: str) -> "Findings":
        """The same tables and targets. A target that is added there names its subject first."""
        return replace(self, prefix=f"{self.prefix}{subject}: ")

    def add_row(self, title: str, row: Mapping[str, Any]) -> None:
        self.tables.setdefault(title, []).append(dict(row))

    def at_most(self, name: str, measured: SupportsFloat, bound: float) -> None:
        self.targets.append(Target(self.prefix + name, float(measured), "<=", bound))

    def at_least(self, name: str, measured: SupportsFloat, bound: float) -> None:
        self.targets.append(Target(self.prefix + name, float(measured), ">=", bound))

    @property
    def target_rows(self) -> list[Row]:
        return [{**asdict(target), "met": target.met} for target in self.targets]

    def show(self, as_json: bool) -> None:
        if as_json:
            print_json({"tables": self.tables, "targets": self.target_rows})
            return
        for title, rows in {**self.tables, "Targets": self.target_rows}.items():
            if rows:
                print_table(title, rows)
