"""A mock robot in its own process, the nodes that drive it, and a watch on both."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import PoseStamped
from omnidog import msg
from std_msgs.msg import Bool, Float64MultiArray
from std_srvs.srv import SetBool

from dog_cli.bench.nodes.children import NAMESPACE, Child, SendTimes
from dog_cli.nodes.laps import finish
from dog_model.errors import RobotError
from dog_model.io.settings_file import write_settings
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_model.state import TICK
from dog_ros.client import Client
from dog_ros.messages import rpy, seconds, xyz
from dog_ros.process import Process
from dog_sim_bridge.driver_settings import JointSettings
from dog_sim_bridge.hardware import mock
from dog_sim_bridge.hardware.wiring import JointMap
from dog_stack.configuration.node_list import robot_nodes
from dog_stack.runs.metrics import PathErrors, path_errors
from dog_stack.runs.trace import Trace

Result = TypeVar("Result")

_MOCK = "dog_sim_bridge.nodes.mock_robot:MockRobot"
_RETRIES = 20
_ORIGIN = PlanarPath.through([(0.0, 0.0)])


class Rig:
    def __init__(self, client: Client, children: dict[str, Child], folder: Path) -> None:
        self.client, self.children, self.folder = client, children, folder
        self.false_stops = 0
        self.recorder = SendTimes(client)
        self.falls = client.record(Bool, "mock/fallen")
        """Not empty once the body has touched the ground."""
        self.statuses = self.recorder.record(msg.DriverStatus, "driver_status")
        self.commands = self.recorder.record(Float64MultiArray, "hw/commands")
        self.truths = client.record(PoseStamped, "mock/true_pose")

    def inject(self, **faults: Any) -> None:
        self.client.set_parameters("mock_robot", {f"faults.{n}": v for n, v in faults.items()})

    def recover(self) -> None:
        """Does as an operator would: releases any stop, arms, and sends the robot to the origin."""
        self.retry(self._recover)

    def retry(self, task: Callable[[], Result]) -> Result:
        """A restarted node takes a moment to appear, and its dead self a while to vanish."""
        for _ in range(_RETRIES):
            with suppress(RobotError):
                return task()
            self.client.pause(0.5)
        return task()

    def complete(self, task: Callable[[], Result]) -> Result:
        """A busy computer looks like a dead link. Such a stop is counted, and the task redone."""
        while True:
            try:
                return task()
            except RobotError as error:
                self.false_stops += 1
                if self.falls or self.false_stops > _RETRIES:
                    raise
                print(f"Starting again: {error}", file=sys.stderr)
                self.recover()

    def lap(self, path: PlanarPath) -> PathErrors:
        self.truths.clear()
        finish(self.client, self.client.follow(path))
        return path_errors(path, self.trace())

    def trace(self) -> Trace:
        trace = Trace()
        for truth in self.truths:
            where = xyz(truth.pose.position), rpy(truth.pose.orientation)
            trace.append(
                TrueState(seconds(truth.header.stamp), *where, [0] * 12, [True] * 4, False)
            )
        return trace

    def stop_began(self, after: float) -> float:
        """When the first command of the first stop since `after` was sent, s; NaN if none was."""
        stops = (at for at, status in self.statuses if at > after and status.phase == "stopped")
        stopped = next(stops, np.inf)
        return next((at for at, _ in self.commands if at > stopped), np.nan)

    def excesses(self) -> int:
        """How many commands lay outside the joints' limits of position or speed."""
        robot = self.client.node.robot
        joint_map = JointMap(robot, JointSettings().changed(**mock.WIRING[JointSettings.section]))
        times = np.array([at for at, _ in self.commands])
        joints = np.array(
            [joint_map.from_hardware([m.data[n] for n in mock.MOTORS]) for _, m in self.commands]
        )
        lower, upper = np.transpose(robot.joint_limits)
        outside = ~((joints >= lower - 1e-9) & (joints <= upper + 1e-9)).all(axis=1)
        most = np.outer(np.maximum(np.diff(times), TICK), robot.joint_speeds) + 1e-9
        return int(outside.sum() + (abs(np.diff(joints, axis=0)) > most).any(axis=1).sum())

    def _recover(self) -> None:
        self._switch("estop", False)
        self._switch("arm", True)
        self.client.wait_for_mode("rising", "idle", "stopping", "path")
        finish(self.client, self.client.follow(_ORIGIN), timeout=30)

    def _switch(self, service: str, data: bool) -> None:
        response = self.client.call(SetBool, service, data=data)
        if not response.success:
            raise RobotError(response.message)


@contextmanager
def mock_rig(
    process: Process, seed: int, apart: bool = False, name: str = "robot", **driver: Any
) -> Iterator[Rig]:
    """Armed and standing. The nodes run `apart`, as under launch, or else as `omnidog up`."""
    namespace = f"{NAMESPACE}/{name}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        values = mock.WIRING | {
            "/**": {"frame_prefix": f"{namespace}/"},
            "policy_server": {"folder": str(folder)},
            "hardware_driver": driver,
        }
        write_settings(file := folder / "robot.yaml", values)
        children = {"mock_robot": Child.node(_MOCK, {"seed": seed}, namespace)}
        if apart:
            for node, node_type, parameters in robot_nodes("hardware", values):
                children[node] = Child.node(node_type, parameters, namespace)
        else:
            options = ["--driver", "hardware", "--params", str(file), "--namespace", namespace]
            children["up"] = Child("-m", "dog_cli", "up", *options)
        for child in children.values():
            stack.enter_context(closing(child))
        rig = Rig(Client(process, namespace), children, folder)
        stack.callback(rig.recorder.destroy_node)
        stack.callback(process.remove, rig.client.node)
        rig.client.wait_for_mode("disarmed")
        rig.client.wait(lambda: rig.truths and rig.statuses, "the mock robot")
        rig.client.patience = 4.0
        rig.recover()
        rig.falls.clear()  # It began lying down.
        yield rig
