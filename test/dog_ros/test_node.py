import sys

import pytest
from omnidog.srv import NamedFile

from dog_model.errors import InputError
from dog_ros.process import Process
from omni_gait.nodes.trot_gait import TrotGait
from ros_robot import simulated


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"perod": 0.3}, "no setting 'perod'; did you mean period"),
        ({"period": 99.0}, "trot_gait.period: .* not 99"),
        ({"period": "slow"}, "trot_gait.period"),
        ({"robot": "missing.urdf"}, "missing.urdf"),
    ],
)
def test_a_node_refuses_to_start_on_bad_parameters(parameters, cause):
    with Process() as process, pytest.raises(InputError, match=cause):
        process.add(TrotGait, parameters)


def test_live_changes_are_checked():
    with simulated() as robot:
        before = robot.nodes["trot_gait"].gait.settings
        for values, cause in [
            ({"period": float("nan")}, "finite"),
            ({"period": 0.3, "duty": 2.0}, "duty"),
            ({"robot": "other.urdf"}, "read-only"),
        ]:
            with pytest.raises(InputError, match=cause):
                robot.set_parameters("trot_gait", values)
        assert robot.nodes["trot_gait"].gait.settings == before
        robot.set_parameters("trot_gait", {"max_turn_rate": 1})
        assert robot.nodes["trot_gait"].gait.settings.max_turn_rate == 1.0


def test_a_ros_that_is_too_old_is_refused_with_the_versions_that_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy.experimental", None)
    monkeypatch.setenv("ROS_DISTRO", "humble")
    with pytest.raises(InputError, match=r"humble.*Jazzy.*7\.1\.6.*Kilted"):
        Process()


def test_it_runs_with_a_ros_home_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()  # Permissions would not stop the root user.
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "file" / "ros"))
    with simulated() as robot:
        assert robot.estop(True).success
        assert "cannot be written" in robot.call(NamedFile, "save_policy", name="a").message
