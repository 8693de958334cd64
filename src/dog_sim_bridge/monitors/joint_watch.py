"""The compiled tests of one joint, which the servo monitor runs on all twelve.

The actuator's model says how a joint would move without a load. A sound joint is off from that by
its load over its stiffness, which on a soft servo is as much as a step's whole swing, and is late
by a delay that is not known. So a joint is in doubt only while it

- stays further off than any load explains;
- is a knee, and doesn't fold when told to, which the ground can't prevent; or
- takes no part in the swings that are asked of it.
"""

from typing import Any, Protocol

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import TICK

PERIOD = 2 * TICK
"""It looks at every second tick, which quiets the encoders' noise, s."""

_DELAYS = 5
"""The periods of delay that are allowed for: the servo's, the link's and the sensors' together."""
_LEAST_ERROR, _ERROR_SAGS, _HIP_LEEWAY = 0.12, 1.45, 1.5
"""A steady error must pass both: rad, and a multiple of the greatest sag. Hips stub their feet."""
_MOST_SAG = 0.48
"""rad. A robot that sags by more lies on its belly, however soft its servos."""
_MOVING_ERROR, _MOST_MOVING_ERROR = 0.06, 0.15
"""It may be larger by the way that the joint goes in this time, s, up to this, rad."""
_UNFOLDED = 0.2
"""By how much a knee may fall short of folding, rad."""
_LEAST_SWING, _STILL_SAGS, _FEEBLE_SAGS, _UNANSWERED_SAGS = 0.4, 5.0, 7.0, 40.0
"""The swing that a load may absorb: rad/s, plus multiples of the greatest sag, or of its square."""
_STILL, _STILLER_SAGS = 5.0, 6.0
"""A joint is still if it moves this many times less than asked, plus a multiple of the sag."""
_UNANSWERED, _FEEBLE = 0.5, 0.33
"""A knee's motion in time with its command, as a share of the swing; and if it barely moves."""
_SMOOTHING, _DRIFT, _AVERAGING, _STEADY = 0.035, 0.1, 0.08, 0.15
"""Time constants, s."""
_FAR_OFF, _UNFOLDING, _FEEBLE_DOUBT, _FORGETTING = 2.0, 3.0, 0.65, 0.3
"""The doubt that a period adds for each finding, and that a sound one takes away."""


class JointMotion(Protocol):
    """Of a joint, predicted or measured. Arrays go back in time, a period at each index."""

    angles: Array
    swings: Array
    """Speeds without their steady drift, rad/s."""
    smooth: float
    drift: float


class JointWatch(Protocol):
    knee: bool
    stretching: float
    """The sign of the way in which it straightens the leg."""
    sag: float
    """The greatest, of a servo that is as stiff as its figure, rad."""
    stalling: float
    """How far a stumble pushes a rigid servo, rad."""
    coasting: float
    pull: float
    most_pull: float
    """These three step the unloaded servo's `speed`, rad a period."""
    speed: float
    predicted: JointMotion
    measured: JointMotion
    errors: Array
    answers: Array
    """Averages for each delay: of the error, rad, and of the motion in time with the swing."""
    asked: float
    moved: float
    """Average sizes of the swings, rad/s."""
    doubt: float


def _layout(fields: type) -> np.dtype[Any]:
    kinds = {bool: "?", float: "f8", Array: ("f8", _DELAYS)}
    return np.dtype(
        [(name, kinds.get(kind) or _layout(kind)) for name, kind in fields.__annotations__.items()],
        align=True,
    )


WATCH = _layout(JointWatch)


@kernel
def weigh_joints(
    watches: Any, commands: Array, angles: Array, softness: float, leeways: Array
) -> float:
    """One period. Gives the greatest doubt. A joint with a leeway, rad, drags a loaded foot."""
    most = 0.0
    for index in range(12):
        watch = watches[index]
        sag = min(softness * watch.sag, max(watch.sag, _MOST_SAG))
        _note(watch.predicted, _unloaded_angle(watch, commands[index]))
        _note(watch.measured, angles[index])
        ignores = (
            1.0 if _ignores_swings(watch, sag) else _FEEBLE_DOUBT * _is_feeble(watch, softness)
        )
        doubt = _FAR_OFF * _is_far_off(watch, sag, max(leeways[index], 0.0))
        if leeways[index] < 0.0:
            doubt += ignores + _UNFOLDING * _fails_to_fold(watch)
        watch.doubt = max(0.0, watch.doubt + (doubt if doubt else -_FORGETTING))
        most = max(most, watch.doubt)
    return most


@kernel
def knee_sag(watches: Any) -> float:
    """The median of the four knees' steady errors, rad, which one failed knee can't sway."""
    total, least, most = 0.0, np.inf, -np.inf
    for index in range(2, 12, 3):
        sag = watches[index].stretching * watches[index].errors[_DELAYS // 2]
        total, least, most = total + sag, min(least, sag), max(most, sag)
    return (total - least - most) / 2


@kernel
def _unloaded_angle(watch: JointWatch, command: float) -> float:
    """The actuator's equation, stepped implicitly."""
    angle, coasting = watch.predicted.angles[0], watch.coasting * watch.speed
    pull = watch.pull * (command - angle - coasting)
    watch.speed = coasting + min(max(pull, -watch.most_pull), watch.most_pull)
    return float(angle + watch.speed)


@kernel
def _note(motion: JointMotion, angle: float) -> None:
    for age in range(_DELAYS - 1, 0, -1):
        motion.angles[age], motion.swings[age] = motion.angles[age - 1], motion.swings[age - 1]
    speed = (angle - motion.smooth) / _SMOOTHING
    motion.smooth += speed * PERIOD
    motion.drift += (speed - motion.drift) * PERIOD / _DRIFT
    motion.angles[0], motion.swings[0] = angle, speed - motion.drift


@kernel
def _ignores_swings(watch: JointWatch, sag: float) -> bool:
    swing, asked, share = watch.measured.swings[0], watch.predicted.swings, PERIOD / _AVERAGING
    watch.asked += (abs(asked[_DELAYS // 2]) - watch.asked) * share
    watch.moved += (abs(swing) - watch.moved) * share
    answer = -np.inf
    for delay in range(_DELAYS):
        watch.answers[delay] += (swing * np.sign(asked[delay]) - watch.answers[delay]) * share
        answer = max(answer, watch.answers[delay])
    swung, give = watch.asked - _LEAST_SWING, sag + watch.stalling
    still = swung - watch.moved * (_STILL + _STILLER_SAGS * sag) > _STILL_SAGS * sag
    unanswered = swung - answer / _UNANSWERED > _UNANSWERED_SAGS * give**2
    return still or (watch.knee and unanswered)


@kernel
def _is_feeble(watch: JointWatch, softness: float) -> bool:
    """A knee that barely moves, and not in time. A soft one under a heavy load comes near that."""
    absorbed = _LEAST_SWING + _FEEBLE_SAGS * (max(1.0, softness) * watch.sag + watch.stalling)
    unanswered = watch.asked - watch.answers.max() / _FEEBLE > absorbed
    return watch.knee and watch.moved < _FEEBLE * watch.asked and unanswered


@kernel
def _is_far_off(watch: JointWatch, sag: float, leeway: float) -> bool:
    least = np.inf
    for delay in range(_DELAYS):
        error = watch.predicted.angles[delay] - watch.measured.angles[0]
        watch.errors[delay] += (error - watch.errors[delay]) * PERIOD / _STEADY
        least = min(least, abs(watch.errors[delay]))
    room = max(_LEAST_ERROR + watch.stalling / 3, _ERROR_SAGS * sag)
    room *= 1.0 if watch.knee else _HIP_LEEWAY
    return least > room + leeway + min(_MOVING_ERROR * watch.asked, _MOST_MOVING_ERROR)


@kernel
def _fails_to_fold(watch: JointWatch) -> bool:
    """Whether it has been, ever since, straighter than the oldest prediction."""
    excess, oldest = np.inf, watch.predicted.angles[_DELAYS - 1]
    for age in range(_DELAYS):
        excess = min(excess, watch.stretching * (watch.measured.angles[age] - oldest))
    return watch.knee and excess > _UNFOLDED + watch.stalling
