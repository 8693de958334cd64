"""Writes parameter files: one robot's, and the commented one with its page of the docs."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from dog_model.io.settings_file import write_settings
from dog_model.settings import Values
from dog_model.shared_settings import SharedSettings
from dog_stack.configuration.catalog import GROUPS

_YAML_HEADING = """\
# Every setting of omnidog, at its default. Copy this file, uncomment what you change, and pass it
# as --params FILE or params_file:=FILE. A default marked "scales" is LittleDog's; left commented,
# it follows the size of another robot. The trot's also follow that robot's servos.
"""
_PAGE_HEADING = """\
# Parameters

Give these in a copy of [config/omnidog.yaml](../config/omnidog.yaml), or one at a time as
`--set NODE.NAME=VALUE`. A default marked "scales" is LittleDog's, and follows the size of another
robot; the trot's are also [derived](your-robot.md#what-is-derived) from its servos.
[The ROS interface](ros.md#parameters) says which can change while the robot runs.
`make config` writes this page from the declarations in the source.
"""


class _Row(NamedTuple):
    name: str
    default: str
    limits: str
    meaning: str


def parameter_file() -> str:
    lines = [_YAML_HEADING]
    for node, rows in _rows().items():
        lines += ["/**:" if node == "/**" else f"/**/{node}:", "  ros__parameters:"]
        lines += ["    use_sim_time: false  # Not needed: the nodes follow the state's stamps."]
        for name, default, limits, meaning in rows:
            lines += ["", f"    ## {meaning}" + f" ({limits})" * bool(limits)]
            lines += [f"    # {name}: {default}"]
        lines += [""]
    return "\n".join(lines)


def parameter_page() -> str:
    lines = [_PAGE_HEADING]
    for node, rows in _rows().items():
        lines += ["## Every node (`/**`)" if node == "/**" else f"## {node}", ""]
        lines += ["| Name | Default | Unit and range | Meaning |", "|---|---|---|---|"]
        lines += [f"| `{r.name}` | `{r.default}` | {r.limits} | {r.meaning} |" for r in rows]
        lines += [""]
    return "\n".join(lines)


def write_robot_file(file: Path, values: Values, comment: str) -> None:
    """One robot's settings, which then hold from any folder."""
    shared = dict(values.get(SharedSettings.section, {}))
    if urdf := shared.get("robot"):
        shared["robot"] = urdf if urdf == "littledog" else str(Path(urdf).expanduser().absolute())
    write_settings(file, values | {SharedSettings.section: shared}, comment)


def _rows() -> dict[str, list[_Row]]:
    rows = defaultdict(list)
    for group in sorted(GROUPS, key=lambda group: group.section):
        node, *prefix = group.section.split(".")
        for name, field in group.model_fields.items():
            bounds = group.limits(name)
            span = " to ".join(f"{bound:g}" for bound in bounds) + " or more" * (len(bounds) == 1)
            scales = "scales" * (group.scale(name, 2.0) != 1.0)
            limits = "; ".join(filter(None, (group.unit(name), span, scales)))
            default, meaning = json.dumps(field.default), field.description or ""
            rows[node].append(_Row(".".join([*prefix, name]), default, limits, meaning))
    return rows


if __name__ == "__main__":
    Path("config/omnidog.yaml").write_text(parameter_file(), encoding="utf-8")
    Path("docs/parameters.md").write_text(parameter_page(), encoding="utf-8")
