"""Where a swinging foot should land: Raibert's rule, leaning as a pendulum would."""

from dog_model.robot import Robot
from dog_model.state import GRAVITY, BodyVelocity, clamp, rotate
from omni_gait.policies.policy import Offset
from omni_gait.trot.body import BodyError
from omni_gait.trot.parameters.settings import TrotSettings

_MOST_SHIFT = (0.35, 0.3)
"""Along x and y, in leg lengths."""
_MOST_SPEED_SHIFT = 0.1
"""In leg lengths. Feet set further back, on a slope that holds the robot up, run out of reach."""


def stance_shift(
    robot: Robot,
    height: float,
    acceleration: tuple[float, float],
    error: BodyError,
    offset: Offset,
    settings: TrotSettings,
) -> Offset:
    """Of all feet from their usual places at mid-stance, m. The mass is `height` above them."""
    lean, tipping_gain = settings.lean * height / GRAVITY, settings.gyro_step_gain
    tip_x = height * (
        settings.tilt_step_gain * error.coming_pitch + tipping_gain * error.pitch_rate
    )
    tip_y = -height * (settings.tilt_step_gain * error.coming_roll + tipping_gain * error.roll_rate)
    x = (
        clamp(settings.step_gain * error.vx, _MOST_SPEED_SHIFT * robot.leg_length)
        + tip_x
        - lean * acceleration[0]
        - offset[0]
    )
    y = settings.side_step_gain * error.vy + tip_y - lean * acceleration[1] - offset[1]
    return (
        clamp(x, _MOST_SHIFT[0] * robot.leg_length),
        clamp(y, _MOST_SHIFT[1] * robot.leg_length),
    )


def foothold(
    robot: Robot,
    leg: int,
    shift: Offset,
    velocity: BodyVelocity,
    sweep: tuple[float, float],
    until_landing: float,
    stance_time: float,
    settings: TrotSettings,
) -> Offset:
    """The point of the ground, as it lies now, that will be at its place in mid-stance, m.

    Until the landing, the ground passes at the speed `sweep`, m/s.
    """
    x, y, _ = robot.stance[leg]
    x += shift[0] + (settings.stretch if leg < 2 else -settings.stretch)
    y += shift[1] + (-settings.spread if leg % 2 else settings.spread)
    turn = velocity.yaw * (until_landing + stance_time / 2)
    travel_x, travel_y = rotate(
        sweep[0] * until_landing + velocity.x * stance_time / 2,
        sweep[1] * until_landing + velocity.y * stance_time / 2,
        turn / 2,
    )
    x, y = rotate(x, y, turn)
    return x + travel_x, y + travel_y
