"""Decides who moves the robot, and sends rviz's goals to the gait that suits the ground."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from omnidog import msg
from std_msgs.msg import String

from dog_model.allowance import Allowance
from dog_ros.control.claims import HEARTBEAT, MISSED_HEARTBEATS
from dog_ros.control.nav2 import nav2_runs
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE
from dog_stack.arbiter import Arbiter


class Supervisor(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("supervisor", **options)
        self.arbiter = Arbiter(MISSED_HEARTBEATS)
        self._authority = msg.Authority()
        self._to_mode = self.create_publisher(String, "mode", LATCHED)
        self._to_authority = self.create_publisher(msg.Authority, "authority", LATCHED)
        self._to_trot = self.create_publisher(Path, "path", RELIABLE)
        self._to_crawl = self.create_publisher(PoseStamped, "crawl_goal", RELIABLE)
        self.create_subscription(msg.Claim, "claims", self._on_claim, RELIABLE)
        self.create_subscription(msg.DriverStatus, "driver_status", self._on_driver, RELIABLE)
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, RELIABLE)
        self.create_subscription(msg.HeightMap, "terrain", self._on_map, LATCHED, raw=True)
        self.create_subscription(String, "trot_veto", self._on_veto, LATCHED)
        self.allowance.follow(self._on_allowance)
        self.every(HEARTBEAT, self._beat)

    def _on_claim(self, claim: msg.Claim) -> None:
        self.arbiter.hear_claim(claim.id, claim.mode, claim.held)
        self._announce()

    def _on_driver(self, status: msg.DriverStatus) -> None:
        self.arbiter.hear_driver(status.phase, status.reason, status.still, status.gait)
        self._announce()

    def _on_allowance(self, allowance: Allowance) -> None:
        self.arbiter.hear_allowance(allowance)
        self._announce()

    def _on_veto(self, veto: String) -> None:
        self.arbiter.hear_veto(veto.data)
        self._announce()

    def _on_map(self, _: bytes) -> None:
        self.arbiter.terrain = True
        self._announce()

    def _on_goal(self, goal: PoseStamped) -> None:
        if nav2_runs(self):  # It takes the same goal, and plans round obstacles.
            return
        if not self.arbiter.terrain:
            self._to_trot.publish(Path(header=goal.header, poses=[goal]))
        elif self._to_crawl.get_subscription_count():
            self._to_crawl.publish(goal)
        else:
            self.get_logger().error("goal_pose: there is a terrain, but crawl_gait is not running")

    def _beat(self) -> None:
        self.arbiter.beat()
        self._announce(always=True)

    def _announce(self, always: bool = False) -> None:
        arbiter = self.arbiter
        if not arbiter.mode:
            return
        authority = msg.Authority(
            mode=arbiter.mode,
            gait=arbiter.gait,
            granted=arbiter.granted,
            terrain=arbiter.terrain,
            ended=[id for id, _ in arbiter.ended],
            reasons=[reason for _, reason in arbiter.ended],
        )
        if always or authority != self._authority:
            self._to_authority.publish(authority)
        if authority.mode != self._authority.mode:
            self._to_mode.publish(String(data=authority.mode))
        self._authority = authority


def main() -> None:
    run_node(Supervisor)
