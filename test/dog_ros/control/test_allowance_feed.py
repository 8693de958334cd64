"""Nodes that are started singly, with no launcher to tell them of the hardware."""

from pkgutil import resolve_name

import pytest

from dog_model.errors import InputError
from dog_ros.client import Client
from dog_ros.process import Process
from dog_sim_bridge.nodes.hardware_driver import HardwareDriver
from dog_sim_bridge.nodes.sim_driver import SimDriver
from dog_stack.configuration.node_list import robot_nodes
from gait_library.nodes.crawl_gait import CrawlGait
from omni_gait.nodes.balance_learner import BalanceLearnerNode
from omni_gait.nodes.path_follower import PathFollowerNode
from omni_gait.nodes.trot_gait import TrotGait
from ros_robot import line, twist

STAGES = {
    TrotGait: lambda node: node.gait.settings.model_dump(),
    CrawlGait: lambda node: node.navigator.crawl.settings.model_dump(),
    PathFollowerNode: lambda node: node._kit.values["path_follower"],
    BalanceLearnerNode: lambda node: node._kit.values["balance_learner"],
}


@pytest.mark.parametrize(
    ("node_type", "parameters", "driver", "name", "share"),
    [
        (TrotGait, {}, {}, "max_speed", 0.75),
        (TrotGait, {"max_turn_rate": 2.0}, {}, "max_turn_rate", 0.75),
        (TrotGait, {"max_speed": 0.01}, {}, "max_speed", 1.0),
        (TrotGait, {}, {"slow_down": False}, "max_speed", 1.0),
        (TrotGait, {"gait": "paper"}, {}, "box_x", 0.75),
        (PathFollowerNode, {"speed": 0.4}, {}, "speed", 0.75),
        (PathFollowerNode, {}, {"pose_source": "legs"}, "speed", 0.75),
        (PathFollowerNode, {}, {"sensors": "none"}, "speed", 0.4),
        (BalanceLearnerNode, {}, {}, "max_correction", 0.4),
        (CrawlGait, {}, {}, "pace", 0.75),
    ],
)
def test_each_node_follows_whichever_driver_runs(node_type, parameters, driver, name, share):
    with Process() as process:
        node = process.add(node_type, parameters)
        usual = STAGES[node_type](node)[name]
        hardware = process.add(HardwareDriver, {"actuator": "littledog", **driver})
        assert process.spin_until(lambda: node.allowance.latest, 10)
        assert STAGES[node_type](node)[name] == pytest.approx(share * usual)
        process.remove(hardware)
        process.add(SimDriver, {"engine": "mujoco"})
        assert process.spin_until(lambda: node.allowance.latest.world, 10)
        assert STAGES[node_type](node)[name] == usual


def test_a_speed_that_is_set_later_is_lowered_too():
    with Process() as process:
        trot = process.add(TrotGait)
        process.add(HardwareDriver, {"actuator": "littledog"})
        assert process.spin_until(lambda: trot.allowance.latest, 10)
        Client(process).set_parameters("trot_gait", {"max_speed": 0.4})
        assert trot.gait.settings.max_speed == pytest.approx(0.3)


@pytest.mark.parametrize("deaf", ["trot_gait", "path_follower", "supervisor"])
def test_nothing_moves_while_a_node_has_not_heard_the_driver(deaf):
    with Process(["--ros-args", "-r", f"{deaf}:allowance:=elsewhere"]) as process:
        members = robot_nodes("sim", {"sim_driver": {"engine": "mujoco", "real_time_factor": 4.0}})
        *_, driver = [process.add(resolve_name(m.node_type), m.parameters) for m in members]
        client = Client(process)
        client.wait(lambda: driver.state and driver.state.time > 1.0, "the simulator")
        client.follow(line(1))
        if deaf != "path_follower":
            client.publish("cmd_vel", twist(0.3))
        client.wait(lambda: driver.state.time > 3.0, "time to pass")
        assert abs(driver.state.pose.x) < 0.005


@pytest.mark.parametrize("links", [{"pose_source": "legs"}, {"contact_source": "none"}])
def test_a_robot_that_cannot_crawl_is_refused_a_terrain(links):
    with Process() as process, pytest.raises(InputError, match="can't be crossed"):
        process.add(HardwareDriver, {"actuator": "littledog", "terrain": "step.npz", **links})


def test_a_robot_on_its_legs_alone_may_crawl_by_its_camera():
    with Process() as process:
        values = {"actuator": "littledog", "sensors": "onboard", "map_source": "camera"}
        driver = process.add(HardwareDriver, values)
        assert driver.gate.rough_ground
