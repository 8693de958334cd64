import re
from pathlib import Path

from dog_ros.process import Process
from dog_sim_bridge.hardware.mock import WIRING
from dog_stack.configuration.catalog import GROUPS, gather
from dog_stack.configuration.parameter_file import parameter_file, parameter_page
from omni_gait.nodes.trot_gait import TrotGait

ROOT = Path(__file__).parents[3]
SHIPPED = ROOT / "config" / "omnidog.yaml"


def test_the_file_and_the_page_are_in_step_with_the_declarations():
    assert SHIPPED.read_text(encoding="utf-8") == parameter_file(), "run make config"
    assert (ROOT / "docs" / "parameters.md").read_text(encoding="utf-8") == parameter_page()


def test_as_shipped_it_forces_nothing_on_another_robot():
    assert gather(SHIPPED) == {}


def test_uncommented_it_gives_every_default(tmp_path):
    file = tmp_path / "all.yaml"
    file.write_text(re.sub(r"(?m)^    # ", "    ", parameter_file()), encoding="utf-8")
    values = gather(file)
    for group in GROUPS:
        assert group.sized(1.0, values[group.section]) == group.sized(1.0)


def test_ros_itself_reads_it(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(parameter_file().replace("# duty: ", "duty: 0.56 # "), encoding="utf-8")
    with Process(["--ros-args", "--params-file", str(file)]) as process:
        assert process.add(TrotGait, namespace="rex").gait.settings.duty == 0.56


def test_the_mock_robots_file_is_its_wiring():
    values = gather(ROOT / "config" / "mock_robot.yaml")
    assert {section: values[section] for section in WIRING} == WIRING
