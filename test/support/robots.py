"""Robots for tests: LittleDog, LittleDog described in other frames, and PyBullet's quadrupeds."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import pybullet_data
from scipy.spatial.transform import Rotation

from dog_model.robot import LITTLEDOG, load_robot

BUNDLED = Path(pybullet_data.getDataPath())
A1 = BUNDLED / "a1/a1.urdf"


@cache
def littledog():
    return load_robot()


@cache
def a1():
    return load_robot(A1)


def edited(folder, edit):
    """A copy of LittleDog's URDF, after `edit(root)`."""
    tree = ElementTree.parse(LITTLEDOG)
    edit(tree.getroot())
    tree.write(folder / "robot.urdf")
    return folder / "robot.urdf"


def pitch_first(root, gap=0.0):
    """Swaps each hip's joints, and tilts the roll axis against the thigh, as Pupper v3 has it."""
    for joint in root.findall("joint[@type='revolute']"):
        name, origin, limit = joint.get("name"), joint.find("origin"), joint.find("limit")
        if name.endswith("roll"):
            joint.find("axis").set("xyz", "0 1 0")
            limit.attrib.update(lower="-2.4", upper="2.4")
        elif name.endswith("pitch"):
            joint.find("axis").set("xyz", "0.8 0 0.6" if name.startswith("f") else "0.8 0 -0.6")
            origin.set("xyz", _text(np.array(origin.get("xyz").split(), float) - (0, 0, gap)))
            limit.attrib.update(lower="-0.8", upper="0.8")


@cache
def pitch_first_dog(gap=0.0):
    with TemporaryDirectory() as folder:
        return load_robot(edited(Path(folder), lambda root: pitch_first(root, gap)))


def disguise(root, seed):
    """The same machine with turned frames, flipped axes, shifted zeros, spacers and other names."""
    random = np.random.default_rng(seed)
    for joint in root.findall("joint[@type='revolute']"):
        axis, limit = joint.find("axis"), joint.find("limit")
        direction = np.array(axis.get("xyz").split(), float)
        zero, sign = random.uniform(-1.2, 1.2), random.choice([-1, 1])
        turn = Rotation.random(random_state=random)
        _transform(joint.find("origin"), after=Rotation.from_rotvec(zero * direction) * turn)
        axis.set("xyz", _text(sign * turn.inv().apply(direction)))
        ends = sorted(sign * (float(limit.get(end)) - zero) for end in ("lower", "upper"))
        limit.attrib.update(lower=str(ends[0]), upper=str(ends[1]))
        child = joint.find("child").get("link")
        below = [j for j in root.findall("joint") if j.find("parent").get("link") == child]
        for owner in [root.find(f"link[@name='{child}']"), *below]:
            for origin in owner.iter("origin"):
                _transform(origin, before=turn.inv())
    for number, joint in enumerate(root.findall("joint[@type='revolute']")):
        parent, spacer = joint.find("parent"), f"spacer{number}"
        root.append(ElementTree.Element("link", name=spacer))
        root.append(
            ElementTree.fromstring(
                f'<joint name="{spacer}" type="fixed"><parent link="{parent.get("link")}"/>'
                f'<child link="{spacer}"/></joint>'
            )
        )
        parent.set("link", spacer)
        joint.set("name", f"motor{random.integers(10**9)}")
    root[:] = [root[index] for index in random.permutation(len(root))]


def _transform(origin, before=None, after=None):
    before, after = (Rotation.identity() if turn is None else turn for turn in (before, after))
    rotation = Rotation.from_euler("xyz", np.array(origin.get("rpy", "0 0 0").split(), float))
    origin.set("xyz", _text(before.apply(np.array(origin.get("xyz").split(), float))))
    origin.set("rpy", _text((before * rotation * after).as_euler("xyz")))


def _text(values):
    return " ".join(map(str, values))


def rerooted(folder, file, xyz=(0, 0, 0), rpy=(0, 0, 0)):
    """The robot of `file`, hung from a new root link at that pose."""
    urdf = load_robot(file).urdf
    root, children = ElementTree.fromstring(urdf.text), {joint.child for joint in urdf.joints}
    (old,) = urdf.links.keys() - children
    root.append(ElementTree.Element("link", name="cad"))
    root.append(
        ElementTree.fromstring(
            f'<joint name="cad" type="fixed"><parent link="cad"/><child link="{old}"/>'
            f'<origin xyz="{_text(xyz)}" rpy="{_text(rpy)}"/></joint>'
        )
    )
    ElementTree.ElementTree(root).write(folder / "rerooted.urdf")
    return load_robot(folder / "rerooted.urdf")


def with_servos(folder, file, **limits):
    """The robot of `file`, with these attributes in every joint's <limit>."""
    root = ElementTree.fromstring(load_robot(file).urdf.text)
    for limit in root.iter("limit"):
        limit.attrib.update({name: str(value) for name, value in limits.items()})
    ElementTree.ElementTree(root).write(folder / "servos.urdf")
    return load_robot(folder / "servos.urdf")
