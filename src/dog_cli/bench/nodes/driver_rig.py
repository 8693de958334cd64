"""A driver and its mock, each started by the commands and the parameter file that a user has."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from geometry_msgs.msg import PoseStamped
from omnidog import msg
from rcl_interfaces.msg import ParameterEvent
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from dog_cli.bench.nodes.children import NAMESPACE, Child
from dog_cli.bench.nodes.rig import Rig
from dog_cli.nodes.laps import finish
from dog_model.errors import RobotError
from dog_model.path import PlanarPath
from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_model.state import FALL_TILT, Pose2D
from dog_ros.client import Client
from dog_ros.messages import rpy, state_from_message, xyz
from dog_ros.process import Process
from dog_sim_bridge.hardware.linked_gate import MOST_LEAN
from dog_stack.configuration.catalog import gather
from dog_stack.configuration.node_list import robot_nodes

_START_UP = 120.0
"""s. The estimator may have to be compiled."""
_RESOLUTION = 0.002
"""Of a bus servo's goal, rad."""


class DriverRig(Rig):
    def __init__(
        self, client: Client, children: dict[str, Child], file: Path, values: Values
    ) -> None:
        super().__init__(client, children, file.parent)
        self.robot = robot_of(values)
        self.link: str = values["hardware_driver"].get("link", "topics")
        self.goals = self.recorder.record(JointState, "mock/goals")
        self._states = self.recorder.record(msg.RobotState, "robot_state", raw=True)
        self._changes = self.recorder.record(ParameterEvent, "/parameter_events")

    @property
    def status(self) -> msg.DriverStatus:
        return self.statuses[-1][1]

    @property
    def limp(self) -> bool:
        return all(map(math.isnan, self.goals[-1][1].position))

    @property
    def toppled(self) -> bool:
        """At any time since `truths` was cleared."""
        return max(map(_tilt, self.truths)) > FALL_TILT

    @property
    def true_pose(self) -> Pose2D:
        pose = self.truths[-1].pose
        return Pose2D(*xyz(pose.position)[:2], rpy(pose.orientation)[2])

    @property
    def injected_at(self) -> float:
        """When the mock last changed its faults, s."""
        mock = f"{self.client.node.get_namespace()}/mock_robot"
        return max(at for at, event in self._changes if event.node == mock)

    def from_here(self, path: PlanarPath) -> PlanarPath:
        """Placed where the robot believes that it stands."""
        state = deserialize_message(self._states[-1][1], msg.RobotState)
        return path.placed(state_from_message(state).pose)

    def disarm(self) -> None:
        if self.status.phase == "ready":
            self.client.call(Trigger, "sit")
            self.client.wait(lambda: self.status.phase != "ready", "it to sit")
            self.client.wait(lambda: self.status.phase != "sitting", "it to sit", 10.0)
        self._switch("arm", False)

    def excesses(self) -> int:
        """How many of the goals that reached the servos lay outside the joints' limits."""
        goals = np.array([goal.position for _, goal in self.goals])
        lower, upper = np.transpose(self.robot.joint_limits)
        return int(
            ((goals < lower - _RESOLUTION) | (goals > upper + _RESOLUTION)).any(axis=1).sum()
        )

    def _recover(self) -> None:
        if _tilt(self.truths[-1]) > MOST_LEAN:  # An operator would pick it up and put it down.
            for lifted, seconds in ((True, 0.3), (False, 2.0)):
                self.inject(lifted=lifted)
                self.client.pause(seconds)
        self._switch("estop", False)
        self._switch("arm", True)
        self.client.pause(0.1)
        self.client.wait(lambda: self.status.phase != "rising", "it to rise", 10.0)
        if self.status.phase != "ready":
            raise RobotError(f"it is {self.status.phase}: {self.status.reason}")
        self.client.wait_for_mode("idle")
        here = self.from_here(PlanarPath.through([(0.0, 0.0)]))
        finish(self.client, self.client.follow(here), timeout=10)  # So every node is there.
        self.falls.clear()


@contextmanager
def driver_rig(
    process: Process, name: str, urdf: str, seed: int, apart: bool
) -> Iterator[DriverRig]:
    """Armed and standing. The nodes run `apart`, as under launch, or else as `omnidog up`."""
    namespace = f"{NAMESPACE}/{name}"
    ready = _ready_file(name)
    with ExitStack() as stack:
        file = Path(stack.enter_context(TemporaryDirectory()), "robot.yaml")
        client, children = Client(process, namespace), {}
        stack.callback(process.remove, client.node)

        def start(name: str, child: Child) -> None:
            children[name] = stack.enter_context(closing(child))

        def command(*words: object) -> Child:
            return Child("-m", "dog_cli", *map(str, words), "--namespace", namespace)

        items = f"**.frame_prefix={namespace}/", f"policy_server.folder={file.parent}"
        options = ["--robot", urdf] * bool(urdf) + [w for item in items for w in ("--set", item)]
        start(
            "mock_robot",
            command("mock", "--params", ready, "--out", file, "--seed", seed, *options),
        )
        _wait_for_start(client, children, file.exists)
        values = gather(file)
        if apart:
            for node, node_type, parameters in robot_nodes("hardware", values):
                start(node, Child.node(node_type, parameters, namespace))
        else:
            start("up", command("up", "--driver", "hardware", "--params", file))
        rig = DriverRig(client, children, file, values)
        stack.callback(rig.recorder.destroy_node)
        _wait_for_start(client, children, lambda: client.mode and rig.truths and rig.statuses)
        client.patience = 4.0
        rig.recover()
        yield rig


def _tilt(truth: PoseStamped) -> float:
    return max(map(abs, rpy(truth.pose.orientation)[:2]))


def _ready_file(name: str) -> Path:
    """As installed beside the messages. Wheels have no ament index to ask."""
    files = (p / "share/omnidog/config" / f"{name}.yaml" for p in Path(msg.__file__).parents)
    if not (file := next(filter(Path.exists, files), None)):
        raise RobotError(f"config/{name}.yaml is not installed; build omnidog again")
    return file


def _wait_for_start(client: Client, children: dict[str, Child], done: Callable[[], object]) -> None:
    def ended() -> list[Child]:
        return [child for child in children.values() if child.process.poll() is not None]

    client.wait(lambda: done() or ended(), "the start", _START_UP)
    if failed := ended():
        raise RobotError(failed[0].output.strip().rpartition("\n")[2])
