import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dog_model.errors import InputError
from dog_model.geometry.rotations import matrix_rpy
from dog_model.robot import LITTLEDOG, load_robot
from robots import (
    A1,
    BUNDLED,
    a1,
    disguise,
    edited,
    littledog,
    pitch_first,
    pitch_first_dog,
    rerooted,
    with_servos,
)


def test_littledog_stands_as_published():
    robot = littledog()
    assert robot.mass == pytest.approx(1.8 + 4 * (0.0623 + 0.1279 + 0.0464))
    assert robot.stance[0] == pytest.approx((0.101, 0.05985, -0.14), abs=1e-4)
    assert robot.standing_joints[1] > 0 > robot.standing_joints[7]  # Knees point at each other.
    assert [shape.kind for shape in robot.limbs[0].segments[2].shapes] == ["capsule"]
    assert (robot.size, robot.foot_radius, robot.joint_speeds[:3]) == (1, 0.0103, (8, 8, 11))


@pytest.mark.parametrize("seed", range(8))
def test_frames_signs_zeros_and_names_change_nothing(tmp_path, seed):
    robot, plain = load_robot(edited(tmp_path, lambda root: disguise(root, seed))), littledog()
    assert np.allclose(robot.stance, plain.stance)
    feet = np.add(plain.stance, (0.03, -0.02, 0.02))
    joints, miss = robot.inverse(feet)
    assert miss == 0
    assert all(low < q < high for q, (low, high) in zip(joints, robot.joint_limits, strict=True))
    # The centre of mass is found along the URDF's own frames, so it checks the canonical ones.
    assert np.allclose(robot.center_of_mass(joints), plain.center_of_mass(plain.inverse(feet)[0]))


@pytest.mark.parametrize("seed", range(8))
def test_nor_do_they_for_legs_that_pitch_first(tmp_path, seed):
    file = edited(tmp_path, lambda root: (pitch_first(root, 0.01), disguise(root, seed)))
    robot, plain = load_robot(file), pitch_first_dog(0.01)
    feet = np.add(plain.stance, (0.03, -0.02, 0.02))
    joints, miss = robot.inverse(feet)
    assert miss == 0 and np.allclose(robot.stance, plain.stance)
    assert np.allclose(robot.center_of_mass(joints), plain.center_of_mass(plain.inverse(feet)[0]))


def test_a_default_namespace_changes_nothing(tmp_path):
    file = edited(tmp_path, lambda root: root.set("xmlns", "http://www.ros.org"))
    robot = load_robot(file)
    assert robot.fingerprint == littledog().fingerprint and "ns0" not in robot.urdf.text


def test_a_sphere_of_no_size_marks_the_foot(tmp_path):
    def points_for_feet(root):
        for sphere in root.iterfind("link/collision/geometry/sphere[@radius='0.0103']"):
            sphere.set("radius", "0")

    robot = load_robot(edited(tmp_path, points_for_feet))
    assert robot.limbs[0].foot == pytest.approx((-0.0265, 0, -0.0985), abs=0.006)
    assert robot.foot_radius > 0.005


@pytest.mark.parametrize(("lower", "upper"), [(-1.8, 0.0), (0.0, 1.8)])
def test_the_hips_limits_can_decide_which_way_the_knee_bends(tmp_path, lower, upper):
    def limit(root):
        for joint in root.findall("joint[@type='revolute']"):
            ends = {"pitch": (lower, upper), "knee": (-2.8, 2.8), "roll": (-0.6, 0.6)}
            low, high = ends[joint.get("name").rpartition("_")[2]]
            joint.find("limit").attrib.update(lower=str(low), upper=str(high))

    pitches = load_robot(edited(tmp_path, limit)).standing_joints[1::3]
    assert all(lower + 0.5 < pitch < upper - 0.5 for pitch in pitches)


@pytest.mark.parametrize(
    "declaration", ["", "<xacro:arg name='m'/>", "<xacro:arg name='m' default='2'/>"]
)
def test_xacro_arguments_follow_the_files_name(tmp_path, declaration):
    top = f'"d" xmlns:xacro="http://www.ros.org/wiki/xacro">{declaration}'
    text = LITTLEDOG.read_text().replace('"littledog">', top).replace('"1.8"', '"$(arg m)"')
    (file := tmp_path / "my dog.xacro").write_text(text)
    assert load_robot(f"{file} m:=2.5").body.mass == 2.5
    if "default" in declaration:
        assert load_robot(file).body.mass == 2
        with pytest.raises(InputError, match="no argument mass, only m"):
            load_robot(f"{file} mass:=3")
    else:
        with pytest.raises(InputError, match=r"needs an argument, as in '.*dog\.xacro m:=VALUE'"):
            load_robot(file)


def remove(root, path):
    for parent in root.findall(f"{path}/.."):
        for element in parent.findall(path.rpartition("/")[2]):
            parent.remove(element)


def fix_hips(root):
    for joint in root.findall("joint"):
        if joint.get("name").endswith("roll"):
            joint.set("type", "fixed")


def close_a_chain(root):
    link = '<joint name="j" type="fixed"><parent link="fl_hip"/><child link="fl_shin"/></joint>'
    root.append(ElementTree.fromstring(link))


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (fix_hips, "8 moving joints"),
        (close_a_chain, "closed chain"),
        (lambda root: remove(root, "link/inertial"), "base_link has no mass"),
        (lambda root: root.find("joint").set("type", "prismatic"), "fl_hip_roll: it is prismatic"),
        (lambda root: root.find("joint/axis").set("xyz", "0 0 1"), "turns about z"),
        (lambda root: root.find("joint/origin").set("xyz", "0 nan 0"), "not 3 finite numbers"),
        (lambda root: root.find("joint/child").set("link", "gone"), "'gone', which is missing"),
        (lambda root: root.find("joint/limit").set("lower", "0.5"), "fl leg's joint limits"),
    ],
)
def test_a_robot_that_does_not_fit_is_refused_with_the_reason(tmp_path, edit, reason):
    with pytest.raises(InputError, match=f"robot.urdf: .*{reason}"):
        load_robot(edited(tmp_path, edit))


def test_missing_and_broken_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.urdf: No such file"):
        load_robot(tmp_path / "absent.urdf")
    (tmp_path / "cut.urdf").write_text(LITTLEDOG.read_text()[:900])
    with pytest.raises(InputError, match=r"cut\.urdf: not valid XML.*line"):
        load_robot(tmp_path / "cut.urdf")


def test_xacro_and_package_meshes_are_found_in_a_clone(tmp_path):
    package = tmp_path / "dog_description"
    (package / "urdf").mkdir(parents=True)
    shutil.copy(BUNDLED / "cube.obj", package)
    namespace = 'xmlns:xacro="http://www.ros.org/wiki/xacro"'
    (package / "mass.xacro").write_text(
        f'<robot {namespace}><xacro:property name="mass" value="2.0"/></robot>'
    )
    mesh = '<mesh filename="package://dog_description/cube.obj" scale="0.4 0.2 0.1"/>'
    (package / "urdf/dog.urdf.xacro").write_text(
        LITTLEDOG.read_text()
        .replace(
            '"littledog">',
            f'"d" {namespace}><xacro:include filename="$(find dog_description)/mass.xacro"/>',
        )
        .replace('"1.8"', '"${mass + 1}"')
        .replace('<box size="0.3 0.108 0.105"/>', mesh)
    )
    robot = load_robot(package / "urdf/dog.urdf.xacro")
    assert robot.body.mass == 3.0
    assert robot.body_box[1][:2] == pytest.approx((0.2, 0.1))
    assert robot.fingerprint != littledog().fingerprint


def test_a_shin_without_a_foot_link_gets_a_foot_at_its_tip(tmp_path):
    def bare_shins(root):
        for element in root.findall("link") + root.findall("joint"):
            if element.get("name").endswith(("foot", "ankle")):
                root.remove(element)

    robot = load_robot(edited(tmp_path, bare_shins))
    assert robot.limbs[0].foot == pytest.approx((-0.0265, 0, -0.0985), abs=0.006)
    assert robot.foot_radius > 0.008


SIDEWAYS = [turn for turn in Rotation.create_group("O").as_matrix() if abs(turn[2, 2]) < 0.5]
ACROSS = [Rotation.from_euler("z", angle).as_matrix() for angle in (np.pi / 2, -np.pi / 2)]


@pytest.mark.parametrize("turn", SIDEWAYS + ACROSS)
def test_a_root_on_its_side_or_across_the_body_gets_an_upright_one(tmp_path, turn):
    robot = rerooted(tmp_path, A1, rpy=matrix_rpy(turn))
    assert robot.joint_names == a1().joint_names
    assert np.allclose(robot.stance, a1().stance) and np.allclose(robot.body_box, a1().body_box)
    (published := tmp_path / "description.urdf").write_text(robot.urdf.text)
    assert load_robot(published).body.name == robot.body.name == "base_link"


def test_a_turned_root_is_refused_if_the_knees_do_not_tell_the_front(tmp_path):
    with pytest.raises(InputError, match=r"y along the body .* new root link with x forward"):
        rerooted(tmp_path, LITTLEDOG, rpy=(0, 0, np.pi / 2))


def test_where_the_root_lies_changes_no_posture(tmp_path):
    robot, plain = rerooted(tmp_path, LITTLEDOG, xyz=(0.1, 0.02, 0.15)), littledog()
    assert robot.posture(1.1, 1.4, 0.75) == pytest.approx(plain.posture(1.1, 1.4, 0.75))
    assert robot.mass_height == pytest.approx(plain.mass_height)


def test_placeholder_limits_are_brought_down_to_earth(tmp_path):
    robot = with_servos(tmp_path, LITTLEDOG, effort=1000, velocity=1000)
    assert robot.joint_speeds == (60,) * 12
    assert robot.joint_efforts[0] == pytest.approx(1.5 * robot.weight * robot.leg_length)


def test_a_missing_package_is_named_and_not_taken_for_the_files_own(tmp_path):
    (tmp_path / "package.xml").write_text("<package><name>dog</name></package>")
    (file := tmp_path / "dog.xacro").write_text(
        '<robot xmlns:xacro="http://www.ros.org/wiki/xacro">'
        '<xacro:include filename="$(find lidar)/lidar.xacro"/></robot>'
    )
    with pytest.raises(
        InputError, match=r"xacro: the package lidar is neither installed nor around the file$"
    ):
        load_robot(file)
    mesh = '<mesh filename="package://lidar/lidar.stl"/>'
    file.write_text(LITTLEDOG.read_text().replace('<box size="0.3 0.108 0.105"/>', mesh))
    with pytest.raises(InputError, match=r"package://lidar/lidar\.stl was not found"):
        _ = load_robot(file).body_box
