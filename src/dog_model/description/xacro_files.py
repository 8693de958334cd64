"""Expands a xacro file into plain URDF."""

import re
from pathlib import Path
from threading import Lock
from typing import Any

from dog_model.description.packages import package_folders
from dog_model.errors import InputError
from dog_model.hooks import replaced

_XACRO = Lock()
"""xacro keeps its state in globals, so it expands one file at a time."""


def expand_xacro(file: Path, arguments: dict[str, str]) -> str:
    import xacro
    import xacro.substitution_args

    def find(package: str) -> str:
        if found := next(iter(package_folders(package, file.resolve().parent)), None):
            return str(found)
        raise InputError(f"the package {package} is neither installed nor around the file")

    def check_attributes(tag: Any, required: list[str], optional: list[str]) -> Any:
        if tag.tagName == "xacro:arg":
            declared.add(name := tag.getAttribute("name"))
            if not tag.hasAttribute("default"):
                if name not in arguments:
                    raise InputError(f"it needs an argument, as in '{file} {name}:=VALUE'")
                tag.setAttribute("default", "")
        return check(tag, required, optional)

    # xacro finds installed packages only, and most descriptions are used straight from a clone.
    # It also refuses an argument without a default, even if that is given.
    declared = set[str]()
    try:
        with (
            _XACRO,
            replaced(xacro.substitution_args, "_eval_find", find),
            replaced(xacro, "check_attrs", check_attributes) as check,
        ):
            text = str(xacro.process_file(str(file), mappings=dict(arguments)).toxml())
    except Exception as error:  # A file's expressions can raise anything.
        cause = getattr(error, "exc", None)
        reason = cause if isinstance(cause, InputError) else error
        if undefined := re.match(r"Undefined substitution argument (\w+)", str(reason)):
            reason = InputError(f"it needs an argument, as in '{file} {undefined[1]}:=VALUE'")
        raise InputError(f"xacro: {reason}") from None
    if declared and (unknown := arguments.keys() - declared):
        raise InputError(f"it has no argument {min(unknown)}, only {', '.join(sorted(declared))}")
    return text
