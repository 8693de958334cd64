import numpy as np
from PIL import Image

from dog_cli.reports import write_crossing_report
from dog_model.state import Pose2D
from dog_stack.crossing import cross
from planning import on_floor


def test_the_reports_of_a_crossing_by_camera_show_the_map_growing(tmp_path):
    planner = on_floor()
    run = cross(planner, Pose2D(-0.5), Pose2D(0.0), engine="mujoco", camera=True)
    for name in ("run.svg", "run.gif"):
        write_crossing_report(tmp_path / name, "floor", run, planner.robot)
    assert (tmp_path / "run.svg").read_text().count("s map after") == 4
    film, mapped = Image.open(tmp_path / "run.gif"), []
    for frame in (0, film.n_frames - 1):
        film.seek(frame)
        red, _, blue = np.asarray(film.convert("RGB"), int).T
        mapped.append((red > blue + 15).sum())  # Mapped ground is sandy, the rest bluish grey.
    assert 0 < mapped[0] < mapped[1]
