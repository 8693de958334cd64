"""Users' text and YAML files, read within limits."""

import codecs
import re
from pathlib import Path
from typing import Any

import yaml

from dog_model.errors import InputError
from dog_model.io.files import MEGABYTE, read_bytes

MAX_YAML_BYTES = 20 * MEGABYTE
MAX_YAML_VALUES = 500_000
MAX_YAML_DEPTH = 20


def read_text(file: Path, max_bytes: int) -> str:
    # Only titles and comments hold letters beyond ASCII, and no result depends on those.
    content = read_bytes(file, max_bytes)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{file}: not UTF-8 text; save it as UTF-8")
    if b"\0" in content:
        raise InputError(f"{file}: is a binary file, where text was expected")
    return content.decode("utf-8-sig", errors="replace")


def parse_yaml(text: str) -> Any:
    """The one document of `text`, or None. Keys are in lower case."""
    try:
        _check_size(text)
        documents = [found for found in yaml.load_all(text, _Loader) if found is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        hint = "; indent with spaces, not tabs" if re.search(r"(?m)^ *\t", text) else ""
        raise InputError(f"line {line + 1}: not valid YAML: {error.problem}{hint}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(str(error).splitlines()[0]) from None
    if len(documents) > 1:
        raise InputError(f"holds {len(documents)} YAML documents, not one")
    return documents[0] if documents else None


def dump_yaml(document: Any) -> str:
    """As `parse_yaml` reads it back."""
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False)


def flatten(mapping: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested mappings as one, with dotted names."""
    flat: dict[str, Any] = {}
    for key, value in mapping.items():
        name = prefix + key
        inner = flatten(value, f"{name}.") if isinstance(value, dict) else {name: value}
        if twice := flat.keys() & inner.keys():
            raise InputError(f"{min(twice)} is given twice")
        flat.update(inner)
    return flat


class _Loader(yaml.CSafeLoader):
    """Safe YAML that refuses repeated keys, and reads 1e-3 and 010 as the numbers they look."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            place = f"line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode) or key.tag.endswith((":int", ":float")):
                raise InputError(f"{place}: a key is not a name; write decimals with a point")
            if key.value.lower() in seen:
                raise InputError(f"{place}: {key.value} is given twice")
            seen.add(key.value.lower())
        return {str(k).lower(): v for k, v in super().construct_mapping(node, deep).items()}

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if node.value.isdigit() else self.construct_yaml_int(node)


class _Dumper(yaml.SafeDumper):
    """Writes no aliases, which ROS refuses."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)
for _kind in (_Loader, _Dumper):
    _kind.add_implicit_resolver(  # type: ignore[no-untyped-call, unused-ignore]
        "tag:yaml.org,2002:float",
        re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+|\.\d+)$"),
        list("-+.0123456789"),
    )


def _check_size(text: str) -> None:
    """Counts values, with aliases expanded, before anything is built."""
    count, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        count += isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor for anchor, _ in opened):
                raise InputError(f"the alias *{event.anchor} stands inside an anchor")
            count += sizes.get(event.anchor, 0)
        if len(opened) > MAX_YAML_DEPTH:
            raise InputError(f"nested deeper than the limit of {MAX_YAML_DEPTH} levels")
        if count > MAX_YAML_VALUES:
            raise InputError(f"holds more than the limit of {MAX_YAML_VALUES} YAML values")
