import pytest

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
