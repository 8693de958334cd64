"""The functions of a manoeuvre from which policies are built."""

import math
from collections.abc import Callable

from dog_model.state import BodyVelocity

Features = Callable[[BodyVelocity], list[float]]


def fourier_features(manoeuvre: BodyVelocity) -> list[float]:
    """The paper's 49: a constant and three harmonics of the direction, times those of the skew."""
    of_skew = _harmonics(manoeuvre.yaw)
    return [a * b for a in _harmonics(math.atan2(manoeuvre.y, manoeuvre.x)) for b in of_skew]


def cubic_features(manoeuvre: BodyVelocity) -> list[float]:
    """The 20 monomials of the velocity up to the third degree. They cover speed, and rest too."""
    x, y, w = manoeuvre
    xx, yy, ww, xy = x * x, y * y, w * w, x * y
    return [
        *(1.0, x, y, w),
        *(xx, yy, ww, xy, x * w, y * w),
        *(xx * x, xx * y, xx * w, yy * x, yy * y, yy * w, ww * x, ww * y, ww * w, xy * w),
    ]


def _harmonics(angle: float) -> list[float]:
    return [1.0, *(wave(n * angle) for n in (1, 2, 3) for wave in (math.cos, math.sin))]


FEATURES: dict[str, Features] = {"default": cubic_features, "paper": fourier_features}
"""By the gait's name."""
