import math
from functools import partial
from pathlib import Path

import numpy as np
import pybullet_data
import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu, JointState
from tf2_msgs.msg import TFMessage

from dog_model.state import Pose2D
from dog_ros.messages import xyz
from dog_ros.process import Process
from dog_ros.qos import LATCHED
from dog_sim_bridge.nodes.sim_driver import SimDriver
from ros_robot import add_simulated, line, simulated
from rough_ground import robot_on_terrain

LAIKAGO = str(Path(pybullet_data.getDataPath()) / "laikago" / "laikago_toes_zup.urdf")


def test_the_standard_topics_agree_with_the_robot():
    with simulated() as robot:
        joints, imu = robot.record(JointState, "joint_states"), robot.record(Imu, "imu/data")
        clock = robot.record(Clock, "/clock")
        robot.wait(lambda: joints and imu and clock, "the topics")
        assert tuple(joints[-1].name) == robot.node.robot.joint_names
        assert joints[-1].position == pytest.approx(robot.plant.truth().joints, abs=0.01)
        assert xyz(imu[-1].linear_acceleration) == pytest.approx((0, 0, 9.81), abs=0.2)


@pytest.mark.parametrize("urdf", ["", LAIKAGO])
def test_tf_leads_from_map_to_every_link_and_puts_the_knees_right(urdf):
    values = {"/**": {"robot": urdf, "frame_prefix": "a/"}, "sim_driver": {"start_x": 2.0}}
    with simulated(values) as robot:
        moving, fixed = (
            robot.record(TFMessage, "/tf"),
            robot.record(TFMessage, "/tf_static", LATCHED),
        )
        robot.wait(lambda: len(moving) > 10 and fixed, "transforms")
        model, truth = robot.nodes["sim_driver"].robot, robot.plant.truth()
    edges = {edge.child_frame_id: edge for tf in fixed + moving for edge in tf.transforms}

    def in_map(frame, point=(0.0, 0.0, 0.0)):
        while frame != "map":
            turn, edge = edges[frame].transform.rotation, edges[frame]
            point = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply(np.array(point))
            point, frame = point + xyz(edge.transform.translation), edge.header.frame_id
        return point

    assert all(abs(in_map(f"a/{link}")[0] - 2) < 1 for link in model.urdf.links)
    assert in_map("a/base_link") == pytest.approx(truth.position, abs=0.002)
    for limb in model.limbs:
        foot = in_map(f"a/{limb.joints[2].child}", limb.foot)
        assert foot[2] == pytest.approx(limb.foot_radius, abs=0.003)


def test_joints_are_matched_by_name_and_a_bad_command_is_diagnosed():
    with simulated() as robot:
        robot.run(0.2)
        robot.process.remove(robot.nodes["trot_gait"])
        model, diagnostics = robot.node.robot, robot.record(DiagnosticArray, "/diagnostics")
        lower = model.inverse([(x, y, z + 0.02) for x, y, z in model.stance])[0]
        command = JointState(name=model.joint_names[::-1], position=lower[::-1])
        robot.run(
            0.5,
            partial(robot.node.create_publisher(JointState, "joint_commands", 1).publish, command),
        )
        robot.publish("joint_commands", JointState(name=model.joint_names[1:], position=[0.0] * 11))
        robot.wait(
            lambda: any("refused 1" in d.status[0].message for d in diagnostics), "a warning"
        )
        robot.run(0.5)
        assert robot.plant.truth().joints == pytest.approx(lower, abs=0.02)
        robot.estop(True)
        robot.wait(lambda: diagnostics[-1].status[0].level == b"\x02", "an error")
        assert diagnostics[-1].status[0].message == "stopped: estop"


def test_two_robots_in_two_namespaces_leave_each_other_alone():
    with Process() as process:
        one, two = (
            add_simulated(
                process,
                {
                    "/**": {"frame_prefix": f"{name}/"},
                    "sim_driver": {"publish_clock": name == "one", "real_time_factor": 3.0},
                },
                name,
            )
            for name in ("one", "two")
        )
        goal = one.follow(line(0.5))
        two.estop(True)
        assert one.outcome(goal).result.error_msg == ""
        assert math.hypot(*two.pose) < 0.005 and two.mode == "stopped"
        assert one.node.count_publishers("/clock") == 1


def test_two_drivers_in_one_namespace_both_stop():
    with Process() as process:
        drivers = [process.add(SimDriver, {"engine": "mujoco"}) for _ in range(2)]
        assert process.spin_until(lambda: all("another" in d.gate.reason for d in drivers), 10)


def test_every_topic_of_the_rviz_layout_has_its_type_and_a_matching_qos(tmp_path):
    types = {
        "RobotModel": "std_msgs/msg/String",
        "Path": "nav_msgs/msg/Path",
        "Marker": "visualization_msgs/msg/Marker",
        "MarkerArray": "visualization_msgs/msg/MarkerArray",
        "PointStamped": "geometry_msgs/msg/PointStamped",
        "PointCloud2": "sensor_msgs/msg/PointCloud2",
        "SetGoal": "geometry_msgs/msg/PoseStamped",
    }
    layout = yaml.safe_load((Path(__file__).parents[3] / "config" / "omnidog.rviz").read_text())
    parts = layout["Visualization Manager"]["Displays"] + layout["Visualization Manager"]["Tools"]
    topics = [
        (p["Class"].split("/")[1], p.get("Topic") or p.get("Description Topic")) for p in parts
    ]
    assert {kind for kind, topic in topics if topic} >= types.keys() - {"MarkerArray"}
    with robot_on_terrain(tmp_path, map_source="camera") as (client, _):
        node = client.node
        for kind, topic in filter(lambda each: each[1], topics):
            find = (
                node.get_subscriptions_info_by_topic
                if kind == "SetGoal"
                else node.get_publishers_info_by_topic
            )
            end, *_ = find("/" + topic["Value"])
            assert end.topic_type == types[kind]
            reliability = end.qos_profile.reliability.name.title().replace("_", " ")
            assert topic["Reliability Policy"] in (reliability, "Best Effort")
            assert (
                end.qos_profile.durability.name.title().replace("_", " ")
                == topic["Durability Policy"]
            )


def test_a_fast_simulator_waits_again_for_a_gait_that_once_fell_behind():
    with simulated({"sim_driver": {"real_time_factor": 100.0}}) as robot:
        driver, ages = robot.nodes["sim_driver"], []
        robot.run(0.2)
        for _ in range(3):  # As if the gait had missed its turns.
            driver._wait_until = 0.0
            driver._tick()
        robot.run(0.3)
        gait = robot.nodes["trot_gait"].gait
        robot.run(0.5, lambda: ages.append(driver.state.time - gait.status.time))
        assert max(ages) < 0.005


@pytest.mark.parametrize(("actuator", "sensors"), [("littledog", "onboard"), ("pwm", "imu")])
def test_odom_is_the_estimate_with_its_covariances_and_a_twist_in_the_body(actuator, sensors):
    shared = {"actuator": actuator, "sensors": sensors}
    with simulated({"/**": shared, "sim_driver": {"start_yaw": 1.5, "seed": 2001}}) as robot:
        odometry = robot.record(Odometry, "odom")
        robot.wait(lambda: odometry, "odom")
        path = line(0.4).placed(Pose2D(yaw=1.5))
        assert robot.outcome(robot.follow(path)).result.error_msg == ""
        assert robot.plant.truth().position[:2] == pytest.approx(path.goal[:2], abs=0.06)
    first, last = (np.reshape(odometry[i].pose.covariance, (6, 6)) for i in (0, -1))
    assert 0 <= first[0, 0] < last[0, 0] < 0.05**2 and np.linalg.eigvalsh(last).min() > 0
    assert odometry[-1].twist.covariance[::7].min() > 0
    forward, left, _ = np.sum([xyz(each.twist.twist.linear) for each in odometry], axis=0)
    assert odometry[-1].child_frame_id == "base_link" and forward > 5 * abs(left)
