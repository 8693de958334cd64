import pytest
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from dog_ros import frames
from dog_ros.frames import FrameError, Frames
from dog_ros.messages import set_stamp
from dog_ros.qos import LATCHED
from ros_robot import line, mocked, simulated


def localise(robot, x, stamp=0.0):
    edge = TransformStamped(header=Header(frame_id="map"), child_frame_id="odom")
    edge.transform.translation.x = x
    set_stamp(edge.header.stamp, stamp)
    robot.publish("/tf", TFMessage(transforms=[edge]))
    robot.pause(0.1)


def test_hardware_leaves_map_to_a_localiser_and_does_without_one():
    with mocked() as robot:
        seen = robot.record(TFMessage, "/tf"), robot.record(TFMessage, "/tf_static", LATCHED)
        tree = Frames(robot.node)
        robot.wait(lambda: all(seen) and robot.node.allowance.latest, "transforms")
        assert "map" not in {e.header.frame_id for m in seen[0] + seen[1] for e in m.transforms}
        assert tree.anchor("map") == "map" and tree.locate("odom", "map") == (0, 0, 0)
        robot.node.create_publisher(OccupancyGrid, "map", LATCHED)
        with pytest.raises(FrameError, match="no transform"):
            tree.locate("odom", "map")
        localise(robot, 3.0)
        assert tree.locate("odom", "map") == (3, 0, 0)


def test_old_transforms_are_not_used(monkeypatch):
    with simulated({"sim_driver": {"publish_map_tf": False}}) as robot:
        tree = Frames(robot.node)
        robot.run(4.0)
        localise(robot, 1.0, stamp=1.0)
        with pytest.raises(FrameError, match="stamped long ago"):
            tree.locate("odom", "map")
        localise(robot, 2.0, stamp=1000.0)
        localise(robot, 3.0, stamp=999.5)
        assert tree.locate("odom", "map").x == 2.0
        goal = robot.follow(line(1000))
        robot.wait_for_mode("path")
        monkeypatch.setattr(frames, "_MAX_AGE", 0.5)
        result = robot.outcome(goal).result
        assert result.error_code == 102 and "stale" in result.error_msg
        assert tree.locate("base_link").x != 0
