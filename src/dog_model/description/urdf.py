"""Reads a URDF or xacro file into links and joints."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from dog_model.description.packages import find_mesh
from dog_model.description.rigid import Link, Mesh, Shape
from dog_model.description.xacro_files import expand_xacro
from dog_model.errors import InputError, naming
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.io.files import MEGABYTE, read_bytes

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
        found = find_mesh(address, file.resolve().parent)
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
        root = ElementTree.fromstring(expand_xacro(file, arguments))
    elif arguments:
        raise InputError("only a xacro file takes arguments")
    namespace = root.tag.removesuffix("robot")
    for element in root.iter() if namespace.startswith("{") else ():
        element.tag = element.tag.removeprefix(namespace)
    return root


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
