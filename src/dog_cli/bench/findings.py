"""What a benchmark found, beside its targets."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from dog_cli.output import print_json, print_table


@dataclass(frozen=True)
class Target:
    """A measured figure beside the bound that it should keep."""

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
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)

    def show(self, as_json: bool) -> None:
        targets = [{**asdict(target), "met": target.met} for target in self.targets]
        if as_json:
            print_json({"tables": self.tables, "targets": targets})
            return
        for title, rows in {**self.tables, "Targets": targets}.items():
            if rows:
                print_table(title, rows)
