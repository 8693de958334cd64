"""The velocity of a body whose position is measured at every tick."""

from dog_model.state import Vector3


class VelocityFilter:
    """Differentiates a measured position through a first-order low-pass filter."""

    def __init__(self, time_constant: float = 0.02) -> None:
        self._time_constant = time_constant
        self._last: tuple[float, Vector3] | None = None
        self._velocity: Vector3 = (0.0, 0.0, 0.0)

    def update(self, time: float, position: Vector3) -> Vector3:
        """m/s."""
        if self._last is not None and time > self._last[0]:
            (x, y, z), (vx, vy, vz), lag = self._last[1], self._velocity, self._time_constant
            span = lag + time - self._last[0]
            self._velocity = (
                (lag * vx + position[0] - x) / span,
                (lag * vy + position[1] - y) / span,
                (lag * vz + position[2] - z) / span,
            )
        self._last = time, position
        return self._velocity
