import numpy as np
from PIL import Image

from dog_cli.reports import write_crossing_report
from dog_model.state import Pose2D
from dog_stack.crossing import cross
from planning import on_floor


def test_the_reports_of_a_crossing_by_camera_show_the_robots_map(tmp_path):
    planner = on_floor()
    run = cross(planner, Pose2D(-0.5), Pose2D(0.0), engine="mujoco", camera=True)
    for name in ("run.svg", "run.gif"):
        write_crossing_report(tmp_path / name, "floor", run, planner.robot)
    assert (tmp_path / "run.svg").read_text().count("s map after") == 4
    red, _, blue = np.asarray(Image.open(tmp_path / "run.gif").convert("RGB"), int).T
    mapped, unmapped = red > blue + 15, (blue > red + 3) & (red > 200)  # Sandy; pale bluish grey.
    assert mapped.mean() > 0.1 and unmapped.mean() > 0.1
