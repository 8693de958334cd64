import json
import math
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from capped import capped_answers
from dog_model.errors import InputError
from dog_model.geometry.shapes import SHAPES
from dog_model.path import MAX_POINTS, PlanarPath
from dog_model.path_files import load_path

POSES = np.array([[0, 0, 0], [1.5, -0.25, math.pi / 2], [2, 1.25, math.pi]])
ROWS = "0,0,0\n1.5,-0.25,90\n2,1.25,180\n"
CLEAN = "x,y,yaw_deg\n" + ROWS
TUM = "1 0 0 0 0 0 0 1\n2 1.5 -0.25 0 0 0 0.7071068 0.7071068\n3 2 1.25 0 0 0 1 0\n"
ODOM_FIELDS = ",".join(
    f"/rex/odom/pose/pose/{field}/{axis}"
    for field, axes in (("position", "xyz"), ("orientation", "xyzw"))
    for axis in axes
)
LOST = "A message was lost!!!\n\ttotal count change:1\n\ttotal count: 1---\n"


def _ros_pose(x, y, yaw):
    orientation = {"x": 0, "y": 0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
    pose = {"position": {"x": x, "y": y, "z": 0}, "orientation": orientation}
    return {"header": {"frame_id": "map"}, "pose": pose}


def _echoed_odometry(pose):
    message = _ros_pose(*pose)
    message["pose"] = {"pose": message["pose"], "covariance": [0.0] * 36}
    return yaml.safe_dump(message | {"twist": {"twist": {"linear": {"x": 7, "y": 7}}}}) + "---\n"


ECHO = "".join(map(_echoed_odometry, POSES.tolist()))


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paths")

    def load(content, name="path.csv"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_path(folder / name).poses

    return load


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "  ").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n# a remark\n"),
        CLEAN.replace("90", "90  # the door"),
        CLEAN.replace("1.5,-0.25", '"1,5","-0,25"').replace("1.25", '"1,25"'),
        "\ufeff" + CLEAN.upper(),
        "Lap 3 of 12\nDate,2024\n\n" + CLEAN,
        "Küche\n".encode("cp1252") + CLEAN.encode(),
        "# " + CLEAN,
        "The x and y of my lap\n" + CLEAN.replace(",", " "),
        "x\ty\t\tyaw_deg\n" + ROWS.replace(",", "\t"),
        "# columns: x y yaw_deg\n" + ROWS,
        "X (m),Y [m],Heading (°)\n" + ROWS,
        "x (m) y (m) psi (deg)\n" + ROWS.replace(",", " "),
        "posX,posY,yawAngleDeg\n" + ROWS,
        "x,y,theta\nm,m,deg\n" + ROWS,
        "x_mm,y_cm,yaw_deg\n0,0,0\n1500,-25,90\n2000,125,180\n",
        'name,psi_rad,y_m,x_m,note\n"a, b",0,0,0\nc,1.5707963,-0.25,1.5,\nd,3.1415927,1.25,2,end\n',
        "%time,field.pose.position.x,field.pose.position.y,z,qx,qy,qz,qw\n" + TUM.replace(" ", ","),
        TUM,
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_x [], q_RS_y [], q_RS_z [],"
        " q_RS_w [], v_RS_R_x [m s^-1]\n" + TUM.replace(" ", ",").replace("\n", ",0\n"),
        f"__time,{ODOM_FIELDS},/imu/orientation/w,/rex/odom/twist/twist/linear/x\n"
        + TUM.replace(" ", ",").replace("\n", ",,7\n9,,,,,,,,1,\n"),
        "/turtle1/pose/x,/turtle1/pose/y,/turtle1/pose/theta (deg)\n" + ROWS,
        "name," + CLEAN.replace("\n", "\nstop,", 3) + "Total,3.5,1,270\n",
        ECHO + ECHO[:70],
        ECHO.replace("---\n", "---\n" + LOST, 1),
        "# ground truth\n# timestamp tx ty tz qx qy qz qw\n" + TUM,
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(load, text):
    assert load(text) == pytest.approx(POSES, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("x,y\n0,0\n1,nan\n", "line 3: x or y is missing"),
        ("x,y\n0,0\n#N/A,1\n", "line 3: x or y is missing"),
        ("x,y\n0,0\n#REF!,1\n", "line 3: '#REF!' is not a number"),
        ("O.5,0\n1,1\n2,2\n", "line 1: 'O.5' is not a number"),
        ("x,y\n0,5,1,5\n", "line 2 has 4 cells.*decimal commas"),
        ("x;y\n1,500;0.5\n", "one decimal mark"),
        ("x\ty\n1,500\t2\n", "decimals or thousands"),
        ("x;y\n1.200,5;0\n", "thousands separators"),
        (ROWS, "without a header is ambiguous"),
        ("lat,lon\n48.1,11.5\n", "no column is named x among 'lat', 'lon'"),
        ("x,x_m,y\n0,0,0\n", "both give x"),
        ("x_mm,y\n0,0\n", "give 'y' a unit"),
        ("# all in mm\nx,y\n0,0\n", "a comment says 'in mm'"),
        ("x,y,yaw\n0,0,0\n1,0,\n", "line 3: the heading is missing"),
        ("x,y,yaw\n" + ROWS, "degrees, since line 4 has 180"),
        ("x,y,yaw\n0,0,0\n1,0,5\n", "degrees, since line 3 has 5"),
        ("# in degrees\nx,y,yaw\n0,0,1.5\n", "degrees, since the file says"),
        ("x,y,yaw\n0,0,2.86\n1,0.05,2.86\n", "in degrees it faces along the path"),
        ("x,y,yaw (°)\n0,0,1.5\n".encode("cp1252"), "may hold headings"),
        ("x,y,bearing\n0,0,1.5\n", "may hold headings"),
        ("0 1 2 3 4 5 6 7\n", "not a quaternion"),
        ("n,x,y\na,0,0\nb,1,1\nMean,0.5,0.5\n", "line 4 may be no point, since it says 'Mean'"),
        ("x,y\n0,0\n1,1\n2,1\n3,2\n6,4\n", "line 6 holds the sums"),
        ("/a/pose/x,/a/pose/y,/b/pose/x,/b/pose/y\n0,0,1,1\n", "both give x"),
        (b"PK\3\4\0\0", "is a binary file"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_an_ambiguous_or_damaged_table_is_refused_by_name(load, text, message):
    with pytest.raises(InputError, match=f"path.csv: .*{message}"):
        load(text)


@pytest.mark.parametrize("header", ["", "x,y\n", "x,y,yaw\n", "x,y,yaw_rate (deg/s)\n", "Lap\n"])
def test_without_headings_the_robot_faces_along_the_path(load, header):
    assert load(header + "0,0\n0,1\n") == pytest.approx(
        np.insert([[0.0, 0], [0, 1]], 2, math.pi / 2, 1)
    )


@pytest.mark.parametrize(("turns", "lap"), [(1, 0.9), (-2, 1.0)])
def test_radians_that_wind_past_a_turn_pass_and_the_same_in_degrees_do_not(load, turns, lap):
    angle = np.linspace(0, lap * math.tau, 1000)
    yaw = math.pi / 2 + turns * angle

    def text(headings):
        rows = zip(np.cos(angle), np.sin(angle), headings, strict=True)
        return "x,y,yaw\n" + "".join(f"{x},{y},{heading}\n" for x, y, heading in rows)

    assert load(text(yaw))[:, 2] == pytest.approx(yaw)
    with pytest.raises(InputError, match="degrees"):
        load(text(np.degrees(yaw)))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(POSES.tolist()),
        ECHO,
        "waypoints:\n"
        "  waypoint10: {pose: [2, 1.25, 0], orientation: [0, 0, 0, 1]}\n"
        "  waypoint0: {pose: [0, 0, 0], orientation: [1, 0, 0, 0]}\n"
        "  waypoint2: {pose: [1.5, -0.25, 0], orientation: [0.70710678, 0, 0, 0.70710678]}\n",
        yaml.safe_dump({"name": "lap", "Waypoints": POSES.tolist()}),
        "path:\n- {X: 0, Y: 0, yaw_deg: 0}\n- {x: 15e-1, y: '-.25', yaw_deg: 090}\n"
        "- {x: 2, y: 1.25, yaw_deg: 180, name: 'a;b'}",
        yaml.safe_dump({"header": {}, "poses": [_ros_pose(*p) for p in POSES.tolist()]}) + "---\n",
    ],
)
def test_yaml_forms(load, text):
    assert load(text, "path.yaml") == pytest.approx(POSES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no list of points"),
        ("path: [[0, 0]]\nunits: mm", "not 'units'"),
        ("- [0, 0]\n- [1]", "point 2 is not"),
        ("- [0, 0, 0]\n- [1, 0]", "point 2: the heading is missing"),
        ("- [0, 0, 0]\n- [1, 0, 90]", "degrees"),
        ("- [0, .nan]", "point 1: x or y"),
        ("- {x: 0,5, y: 1}", "decimals with a point"),
        ("- {x: 0, y: 1, X: 2}", "line 1: X is given twice"),
        ("path:\n\t- [0, 0]", "line 2.*not tabs"),
        ("!!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_bad_yaml_is_refused_by_name(load, text, message):
    with pytest.raises(InputError, match=f"path.yaml: .*{message}"):
        load(text, "path.yaml")


@pytest.mark.parametrize("noise", [0.001, 0.005])
def test_a_recordings_jitter_is_evened_out_and_its_corner_stays(load, noise):
    share = np.linspace(-0.5, 2.5, 2000)
    corner = np.column_stack([share.clip(0, 1), (share - 1).clip(0, 1)])
    jittery = corner + np.random.default_rng(0).normal(0, noise, corner.shape)
    path = PlanarPath(load("".join(f"{x},{y}\n" for x, y in jittery)))
    assert path.length == pytest.approx(2, rel=0.1)
    assert np.hypot(*(path.poses[:, :2] - (1, 0)).T).min() < 5 * noise


def test_names():
    assert np.array_equal(load_path("star").poses, SHAPES["star"]().poses)
    with pytest.raises(InputError, match=r"try circle-spin$"):
        load_path("circle_spin")
    with pytest.raises(InputError, match=r"missing\.csv: No such file"):
        load_path("missing.csv")


@given(
    poses=st.lists(st.tuples(*[st.floats(-3, 3)] * 3), min_size=1, max_size=6),
    east=st.sampled_from([0.0, 5_400_000.0]),
    dialect=st.sampled_from([",.", ";.", ";,", "\t,", "\t.", " .", "|."]),
    top=st.sampled_from(["", "# ", "A title\n", "\ufeff", "% by hand\n\n"]),
    order=st.permutations(range(3)),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_every_dialect_gives_every_digit(load, poses, east, dialect, top, order, end):
    poses = np.add(poses, (east, 0, 0))
    rows = [np.array(["x", "y", "yaw_rad"])[order]]
    rows += [[f"{value:.17e}".replace(".", dialect[1]) for value in p[order]] for p in poses]
    found = load(top + end.join(dialect[0].join(row) for row in rows))
    assert np.array_equal(found, PlanarPath.through(poses[:, :2], poses[:, 2]).poses)


_PIECES = [*'xy0,;\t "#\n-[]{}:&*.', "yaw", "1.5", "nan", "inf", "1e999", "x,y\n", "qw", "<<", "- "]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=25), st.sampled_from(["a.csv", "a.yaml"]))
def test_any_text_gives_a_finite_path_or_an_input_error(load, pieces, name):
    with suppress(InputError):
        assert np.isfinite(load("".join(pieces), name)).all()


def test_files_past_the_limits_are_refused_within_caps(tmp_path):
    anchors = "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
    cases = {
        "points.csv": ("0,0\n" * (MAX_POINTS + 1), f"the limit is {MAX_POINTS}"),
        "lines.csv": ("\n" * 3_000_000, "2100000 lines"),
        "wide.csv": ("1," * 2_000_000, "line 1 is longer"),
        "titles.csv": ("x,y" + ",a" * 200_000 + "\n" + "0,0\n" * 200_000, "1000 columns"),
        "deep.yaml": ("- " * 100_000, "nest"),
        "values.yaml": ("[" + "[0, 0]," * 200_000 + "]", "500000 YAML values"),
        "aliases.yaml": ("a0: &a0 [0]\n" + anchors, "inside an anchor"),
        "bytes.csv": ("", "limit of 250 MB"),
    }
    for name, (text, _) in cases.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "bytes.csv").open("wb") as sparse:
        sparse.truncate(5_000_000_000)
    answers = capped_answers("dog_model.path_files:load_path", [tmp_path / n for n in cases])
    for answer, (_, message) in zip(answers, cases.values(), strict=True):
        assert message in answer


def test_reading_a_table_imports_no_heavy_library(tmp_path):
    (tmp_path / "path.csv").write_text(CLEAN)
    program = "import sys, dog_model.path_files as p; p.load_path('path.csv'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert not {"scipy", "pydantic", "numba"} & set(modules.split())
