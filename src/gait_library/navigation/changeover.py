"""Where the blind trot hands the legs to planned steps, without coming to rest."""

import math
from dataclasses import dataclass

from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import BodyVelocity, Pose2D, RobotState, rotate, wrap_angle

_RUN_OUT = 0.08
"""It lies this far before the open floor's end, where a trot that misses it stands.
This and the following are m and m/s at size 1."""
_SPEED, _DECELERATION = 0.13, 0.5
"""At which the trot passes it; and m/s²."""
_EARLY, _LATE, _ASIDE, _ASKEW = 0.012, 0.02, 0.02, 0.12
"""How far the body may be off it; the last is rad."""


@dataclass(frozen=True)
class Changeover:
    pose: Pose2D
    size: float

    @classmethod
    def on(cls, path: PlanarPath, robot: Robot) -> "Changeover":
        poses, goal = (Pose2D(*each) for each in path.poses[::-1].tolist()), path.goal
        far = (each for each in poses if math.dist(each[:2], goal[:2]) >= _RUN_OUT * robot.size)
        return cls(next(far, goal), robot.size)

    def is_reached(self, state: RobotState) -> bool:
        x, y = state.position[0] - self.pose.x, state.position[1] - self.pose.y
        past, aside = rotate(x, y, -math.atan2(state.velocity[1], state.velocity[0]))
        near = -_EARLY < past / self.size < _LATE and abs(aside) < _ASIDE * self.size
        slow = math.hypot(*state.velocity[:2]) < 2 * _SPEED * math.sqrt(self.size)
        return near and slow and abs(wrap_angle(state.rpy[2] - self.pose.yaw)) < _ASKEW

    def slowed(self, velocity: BodyVelocity, state: RobotState) -> BodyVelocity:
        """The trot's command, no faster than lets it pass at a walking pace."""
        way = max(math.dist(state.position[:2], self.pose[:2]) - _RUN_OUT * self.size / 2, 0.0)
        most = math.sqrt(_SPEED**2 * self.size + 2 * _DECELERATION * way)
        share = most / max(math.hypot(velocity.x, velocity.y), most)
        return BodyVelocity(share * velocity.x, share * velocity.y, share * velocity.yaw)
