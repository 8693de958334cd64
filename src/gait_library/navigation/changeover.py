"""Where the blind trot hands the legs to planned steps, without coming to rest."""

import math
from dataclasses import dataclass

from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.servos.gearing import gearing
from dog_model.state import LEGS, BodyVelocity, Pose2D, RobotState, rotate, wrap_angle

_RUN_OUT = 0.08
"""It lies this far before the open floor's end, where a trot that misses it stands.
This and the following are m and m/s at size 1."""
_SPEED, _DECELERATION = 0.13, 0.5
"""At which the trot passes it; and m/s²."""
_EARLY, _LATE, _ASIDE, _ASKEW = 0.002, 0.03, 0.02, 0.12
"""How far the body may be off it; the last is rad."""
_MOST_GEARING = 0.25


@dataclass(frozen=True)
class Changeover:
    pose: Pose2D
    run_out: float
    """From there to the path's end, m."""
    trailing_leg: int
    """It steps first, since the body's momentum carries it away from that foot."""
    size: float

    @classmethod
    def on(cls, path: PlanarPath, robot: Robot) -> "Changeover | None":
        """None for geared servos, which trail their commands too far to be caught in mid-stride."""
        if gearing(robot) > _MOST_GEARING:
            return None
        end = path.last(_RUN_OUT * robot.size)
        start, goal = end.start, end.goal
        ahead, _ = rotate(goal.x - start.x, goal.y - start.y, -start.yaw)
        return cls(start, end.length, LEGS.index("bl" if ahead >= 0 else "fl"), robot.size)

    def is_reached(self, state: RobotState, way_left: float) -> bool:
        """`way_left`, m, is that of the whole path, which may pass the same place earlier."""
        x, y = state.position[0] - self.pose.x, state.position[1] - self.pose.y
        past, aside = rotate(x, y, -math.atan2(state.velocity[1], state.velocity[0]))
        near = -_EARLY < past / self.size < _LATE and abs(aside) < _ASIDE * self.size
        slow = math.hypot(*state.velocity[:2]) < 2 * _SPEED * math.sqrt(self.size)
        near &= way_left < 2 * self.run_out
        return near and slow and abs(wrap_angle(state.rpy[2] - self.pose.yaw)) < _ASKEW

    def slowed(self, velocity: BodyVelocity, way_left: float) -> BodyVelocity:
        """The trot's command, no faster than lets it pass at a walking pace."""
        way = max(way_left - 1.5 * self.run_out, 0.0)
        most = math.sqrt(_SPEED**2 * self.size + 2 * _DECELERATION * way)
        share = most / max(math.hypot(velocity.x, velocity.y), most)
        return BodyVelocity(share * velocity.x, share * velocity.y, share * velocity.yaw)
