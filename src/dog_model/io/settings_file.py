"""Settings from a ROS parameter file and from `NODE.NAME=VALUE` items."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from dog_model.errors import InputError, naming
from dog_model.io.files import MEGABYTE, atomic_write
from dog_model.io.table import THOUSANDS
from dog_model.io.text_files import dump_yaml, flatten, parse_yaml, read_text
from dog_model.settings import Settings, Values

MAX_BYTES = MEGABYTE

_PARAMETERS = "ros__parameters"
_SHARED = "/**"
"""The section of settings that every node has."""
_EVERY_NODE = ("**", "*")
_RCLPY_PARAMETER = re.compile(r"use_sim_time|start_type_description_service|qos_overrides\..*")


def read_settings(
    groups: Iterable[type[Settings]], file: Path | None = None, items: Iterable[str] | None = None
) -> Values:
    """The values that the file gives, with `items` laid over them, each of its setting's type.

    A name that none of `groups` declares is refused, and so is a value out of its range.
    """
    declared = {f"{g.section}.{name}": (g, name) for g in groups for name in g.model_fields}
    values: Values = {}

    def assign(node: str, name: str, value: Any) -> None:
        for full_name in _resolve(node, name, declared):
            group, field = declared[full_name]
            typed = typed_value(full_name, group.model_fields[field], value)
            values.setdefault(group.section, {})[field] = typed

    if file is not None:
        with naming(file):
            for (node, name), value in _file_values(file):
                assign(node, name, value)
    for item in items or ():
        with naming(f"--set {item}"):
            found = re.fullmatch(r"/?([^.=]+)\.([^=]+?)\s*:?=\s*(.*)", item.strip(), re.DOTALL)
            if not found:
                raise InputError("expected NODE.NAME=VALUE")
            assign(found[1].lower(), found[2].lower(), found[3])
    return values


def write_settings(file: Path, values: Mapping[str, Mapping[str, Any]], comment: str = "") -> None:
    """A parameter file that `read_settings` and ROS both read, in any namespace."""
    nodes: Values = {}
    for section, settings in values.items():
        node, *prefix = section.split(".")
        key = node if node == _SHARED else f"/**/{node}"
        for name, value in settings.items():
            parameters = nodes.setdefault(key, {_PARAMETERS: {}})[_PARAMETERS]
            parameters[".".join([*prefix, name])] = list(value) if type(value) is tuple else value
    heading = "".join(f"# {line}\n" for line in comment.splitlines())
    with atomic_write(file) as stream:
        stream.write((heading + dump_yaml(nodes)).encode())


def _file_values(file: Path) -> list[tuple[tuple[str, str], Any]]:
    """Each node and name with its value; those for every node come first."""
    values: dict[tuple[str, str], Any] = {}
    for node, parameters in _nodes(parse_yaml(read_text(file, MAX_BYTES)) or {}, ""):
        for name, value in flatten(parameters).items():
            if values.setdefault((node, name), value) is not value and values[node, name] != value:
                raise InputError(f"{node}.{name} is given twice; keep one file for each namespace")
    return sorted(values.items(), key=lambda item: item[0][0] not in _EVERY_NODE)


def _nodes(tree: Any, node: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each node's name, without its namespace, and its parameters."""
    if not isinstance(tree, dict):
        found = f"{node!r} stands outside them" if node else "found none"
        raise InputError(f"expected NODE, then {_PARAMETERS}, then settings; {found}")
    for key, inner in tree.items():
        if key == _PARAMETERS and node and isinstance(inner, dict):
            yield node, inner
        elif inner is not None:
            yield from _nodes(inner, key.rpartition("/")[2])


def _resolve(node: str, name: str, declared: Mapping[str, object]) -> list[str]:
    """The full names of the settings that `name` means."""
    nodes = sorted({full_name.partition(".")[0] for full_name in declared} - {_SHARED})
    if node not in (*nodes, *_EVERY_NODE):
        raise InputError(f"no node is named {node!r}; did you mean {_nearest(node, nodes)}?")
    meant = tuple(f"{each}." for each in ([_SHARED, *nodes] if node in _EVERY_NODE else [node]))
    found = [prefix + name for prefix in meant if prefix + name in declared]
    if not found and f"{_SHARED}.{name}" in declared:
        raise InputError(f"all nodes share {name}, so it belongs under {_SHARED}, not {node}")
    if not found and not _RCLPY_PARAMETER.fullmatch(name):
        names = sorted({full.partition(".")[2] for full in declared if full.startswith(meant)})
        raise InputError(f"{node} has no setting {name!r}; did you mean {_nearest(name, names)}?")
    return found


def _nearest(name: str, choices: list[str]) -> str:
    return " or ".join(get_close_matches(name[:100], choices) or choices)


def typed_value(name: str, field: FieldInfo, value: Any) -> Any:
    """`value`, however a file or a command line spells it, in the type and range of `field`."""
    annotation: Any = field.annotation
    if annotation in (float, float | None) and isinstance(value, str):
        if THOUSANDS.fullmatch(value):
            raise InputError(f"{name}: in {value}, the comma may mark decimals or thousands")
        value = value.replace(",", ".")
    if get_origin(annotation) in (list, tuple) and isinstance(value, str):
        value = parse_yaml(value)
    if get_origin(annotation) is Literal and isinstance(value, str):
        value = value.lower()
    try:
        strict = isinstance(value, bool)  # Or `on` would pass for the number 1.
        return TypeAdapter(Annotated[annotation, field]).validate_python(value, strict=strict)
    except ValidationError as error:
        raise InputError(f"{name}: {error.errors()[0]['msg']}, not {value!r:.60}") from None
