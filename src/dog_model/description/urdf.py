"""Reads a URDF or xacro file into links and joints."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from dog_model.arrays import Array
from dog_model.description.rigid import Link, Mesh, Shape
from dog_model.errors import InputError, naming
from dog_model.io.files import MEGABYTE, read_bytes
from dog_model.rotations import rpy_matrix

MAX_BYTES = 10 * MEGABYTE
MAX_LINKS = 1000

_ARGUMENT = re.compile(r"\s+(\w+):=")


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    parent: str
    child: str
    origin: Array
    """4 x 4: the child's frame in the parent's, at a zero angle."""
    axis: Array | None
    """A unit vector in the child's frame; None for a fixed joint."""
    lower: float = -math.inf
    upper: float = math.inf
    effort: float = 0.0
    """N m; 0 where the file gives none."""
    velocity: float = 0.0
    """rad/s; 0 where the file gives none."""


@dataclass(frozen=True, eq=False)
class Urdf:
    name: str
    links: dict[str, Link]
    joints: tuple[Joint, ...]
    text: str
    """Plain URDF, with every mesh that was found named by an absolute `file://` address."""


def read_urdf(file: Path) -> Urdf:
    """`NAME:=VALUE` arguments may follow a xacro file's name. Errors don't name the file."""
    name, *words = _ARGUMENT.split(str(file))
    file = Path(name)
    root = _parse(file, dict(zip(words[::2], words[1::2], strict=True)))
    if root.tag != "robot":
        raise InputError(f"the top element is <{root.tag}>, not <robot>")
    if len(root.findall("link")) > MAX_LINKS:
        raise InputError(f"more than {MAX_LINKS} links")
    meshes: dict[str, Mesh] = {}
    for element in root.iterfind("link//mesh"):
        address = element.get("filename", "")
        found = _find_mesh(address, file.resolve().parent)
        element.set("filename", name := f"file://{found}" if found else address)
        meshes.setdefault(name, Mesh(address, found))
    links = (_link(element, meshes) for element in root.iterfind("link"))
    return Urdf(
        name=root.get("name", file.stem),
        links={link.name: link for link in links},
        joints=tuple(map(_joint, root.iterfind("joint"))),
        text=ElementTree.tostring(root, encoding="unicode"),
    )


def _parse(file: Path, arguments: dict[str, str]) -> Element:
    try:
        root = ElementTree.fromstring(read_bytes(file, MAX_BYTES).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    if file.suffix.lower() == ".xacro" or any("xacro" in element.tag for element in root.iter()):
        root = ElementTree.fromstring(_expand_xacro(file, arguments))
    elif arguments:
        raise InputError("only a xacro file takes arguments")
    namespace = root.tag.removesuffix("robot")
    for element in root.iter() if namespace.startswith("{") else ():
        element.tag = element.tag.removeprefix(namespace)
    return root


def _expand_xacro(file: Path, arguments: dict[str, str]) -> str:
    from unittest.mock import patch

    import xacro
    import xacro.substitution_args

    def find(package: str) -> str:
        if found := next(iter(_package_folders(package, file.resolve().parent)), None):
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
    declared, check = set[str](), xacro.check_attrs
    try:
        with (
            patch.object(xacro.substitution_args, "_eval_find", find),
            patch.object(xacro, "check_attrs", check_attributes),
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


def _package_folders(package: str, near: Path) -> list[Path]:
    """Where a ROS package may be: around the folder `near`, or in a sourced workspace."""
    around = [near, *near.parents]
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    candidates = [
        *(folder / package for folder in around),
        *(Path(prefix, "share", package) for prefix in prefixes),
        *(folder for folder in around if _is_package(folder, package)),
    ]
    return [folder for folder in candidates if folder.is_dir()]


def _is_package(folder: Path, package: str) -> bool:
    """A clone's folder need not have its package's name."""
    manifest = folder / "package.xml"
    return manifest.is_file() and f"<name>{package}</name>".encode() in manifest.read_bytes()


def _find_mesh(address: str, near: Path) -> Path | None:
    if address.startswith("package://"):
        package, _, inside = address.removeprefix("package://").partition("/")
        # A description that was copied out of its package often keeps the old addresses.
        folders = (*_package_folders(package, near), near, *near.parents)
        candidates = [folder / inside for folder in folders]
    else:
        candidates = [near / address.removeprefix("file://")]
    return next((file.resolve() for file in candidates if file.is_file()), None)


def _numbers(owner: Element, path: str, name: str, default: str) -> Array:
    """The attribute `name` of the element at `path`, with as many numbers as `default`."""
    element = owner.find(path)
    text = default if element is None else element.get(name, default)
    count = len(default.split())
    try:
        values = np.array(text.split(), dtype=float).reshape(count)
        return np.asarray_chkfinite(values)
    except ValueError:
        raise InputError(f"{path} {name}={text!r} is not {count} finite numbers") from None


def _pose(owner: Element, path: str = "origin") -> Array:
    pose = np.eye(4)
    pose[:3, :3] = rpy_matrix(*_numbers(owner, path, "rpy", "0 0 0"))
    pose[:3, 3] = _numbers(owner, path, "xyz", "0 0 0")
    return pose


def _link(element: Element, meshes: dict[str, Mesh]) -> Link:
    name = element.get("name", "")
    with naming(f"link {name}"):
        frame = _pose(element, "inertial/origin")
        xx, yy, zz, xy, xz, yz = (
            _numbers(element, "inertial/inertia", part, "0")[0]
            for part in ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")
        )
        inertia = np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])
        mass = float(_numbers(element, "inertial/mass", "value", "0")[0])
        if mass < 0:
            raise InputError("its mass is negative")
        shapes = tuple(_shape(each, meshes) for each in element.iterfind("collision"))
    return Link(name, mass, frame[:3, 3], frame[:3, :3] @ inertia @ frame[:3, :3].T, shapes)


def _shape(collision: Element, meshes: dict[str, Mesh]) -> Shape:
    geometry = collision.find("geometry/*")
    kind = "nothing" if geometry is None else geometry.tag
    sizes = {
        "box": [("size", "0 0 0")],
        "sphere": [("radius", "0")],
        "cylinder": [("radius", "0"), ("length", "0")],
        "capsule": [("radius", "0"), ("length", "0")],
        "mesh": [("scale", "1 1 1")],
    }
    if geometry is None or kind not in sizes:
        raise InputError(f"a collision holds {kind}, not one of {', '.join(sizes)}")
    size = np.concatenate([_numbers(collision, f"geometry/{kind}", *s) for s in sizes[kind]])
    if kind != "mesh" and size.min() < 0:
        raise InputError(f"a collision {kind} has a negative size")
    mesh = meshes[geometry.get("filename", "")] if kind == "mesh" else None
    return Shape(kind, tuple(size.tolist()), _pose(collision), mesh)


def _joint(element: Element) -> Joint:
    name, kind = element.get("name", ""), element.get("type")
    with naming(f"joint {name}"):
        parent, child = element.find("parent"), element.find("child")
        if parent is None or child is None:
            raise InputError("it needs a parent and a child")
        ends = (name, parent.get("link", ""), child.get("link", ""), _pose(element))
        if kind in ("fixed", "floating"):
            return Joint(*ends, axis=None)
        if kind not in ("revolute", "continuous"):
            raise InputError(f"it is {kind}; only revolute and fixed joints fit")
        if element.find("mimic") is not None:
            raise InputError("it mimics another joint, which makes a closed chain")
        axis = _numbers(element, "axis", "xyz", "1 0 0")
        if not axis.any():
            raise InputError("its axis is zero")
        lower, upper, effort, velocity = (
            float(_numbers(element, "limit", part, "0")[0])
            for part in ("lower", "upper", "effort", "velocity")
        )
    if kind == "continuous" or lower >= upper:
        lower, upper = -math.inf, math.inf
    return Joint(*ends, axis / np.linalg.norm(axis), lower, upper, effort, velocity)
