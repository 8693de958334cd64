"""Real nodes in this process, with the simulator in lockstep and as fast as it goes."""

import math
from contextlib import contextmanager

from geometry_msgs.msg import Twist
from std_srvs.srv import SetBool

from dog_model.path import PlanarPath
from dog_ros.client import Client
from dog_ros.messages import set_velocity
from dog_ros.process import Process
from dog_sim_bridge.driver_settings import TopicSettings
from dog_sim_bridge.hardware.mock import WIRING
from dog_sim_bridge.nodes.mock_robot import MockRobot
from dog_stack.nodes.stack import bring_up

FAST = {"real_time_factor": 20.0, "engine": "mujoco"}
PATIENT = {"state_timeout": 0.5, "pose_timeout": 0.5}
"""A busy test machine must not look like a dead link."""


class Robot(Client):
    def __init__(self, process, nodes, plant, namespace=""):
        super().__init__(process, namespace)
        self.nodes, self.plant = nodes, plant

    @property
    def pose(self):
        return self.plant.truth().pose

    def run(self, seconds, each_tick=lambda: None):
        """Of the robot's time."""
        end, driver = self.plant.truth().time + seconds, self.nodes.get("sim_driver")
        watchers = driver.watchers if driver else []

        def watch(truth):
            each_tick()
            if truth.time >= end:  # A fast simulator would run far past it before the next look.
                self.process.end_slice()

        watchers.append(watch)
        self.wait(lambda: self.plant.truth().time >= end, "time to pass", 60)
        watchers.pop()

    def drive(self, seconds, *velocity):
        self.publish("cmd_vel", twist(*velocity))
        publisher = self._endpoints["cmd_vel"]
        self.run(seconds, lambda: publisher.publish(twist(*velocity)))

    def estop(self, pressed):
        return self.call(SetBool, "estop", data=pressed)

    def assert_stands(self):
        self.wait_for_mode("idle")
        self.run(0.1)  # The mode tells of the commands, which the body follows late.
        before = self.pose
        self.run(1.0)
        assert math.dist(before, self.pose) < 0.003
        assert self.mode == "idle" and not self.plant.truth().fallen


def twist(x=0.0, y=0.0, yaw=0.0):
    message = Twist()
    set_velocity(message, (x, y, yaw))
    return message


def line(length, y=0.0):
    return PlanarPath.through([(0, y), (length, y)])


def add_simulated(process, values=None, namespace=""):
    values = values or {}
    values = values | {"sim_driver": FAST | values.get("sim_driver", {})}
    nodes = bring_up(process, "sim", values, namespace)
    robot = Robot(process, nodes, nodes["sim_driver"].plant, namespace)
    robot.wait_for_mode("idle", "path")
    return robot


@contextmanager
def simulated(values=None):
    with Process() as process:
        yield add_simulated(process, values)


@contextmanager
def mocked(lying=False, topics=None, **links):
    """The hardware driver and the mock robot, in real time and disarmed.

    `topics` gives each of the mock's topics, by its setting, another name.
    """
    usual = TopicSettings()
    renamed = [f"{getattr(usual, name)}:={topic}" for name, topic in (topics or {}).items()]
    gate = {"rise_time": 0.3, "command_timeout": 0.5}
    values = WIRING | {"hardware_driver": PATIENT | links, "hardware_driver.gate": gate}
    values["hardware_driver.topics"] = topics or {}
    rules = [word for rule in renamed for word in ("-r", f"mock_robot:{rule}")]
    with Process(["--ros-args", *rules]) as process:
        mock = process.add(MockRobot, {"lying": lying, "seed": 1001, **links})
        nodes = bring_up(process, "hardware", values)
        robot = Robot(process, nodes, mock.plant)
        robot.wait(lambda: nodes["hardware_driver"].state, "the mock robot")
        robot.run(0.1)
        yield robot
