"""Brings a kit within what the driver allows."""

from dog_model.allowance import Allowance, lowered
from omni_gait.kit import Kit


def allowed_kit(kit: Kit, allowance: Allowance) -> Kit:
    speed, correction = allowance.speed_share, {"max_correction": allowance.correction_share}
    shares = {
        "trot_gait": dict.fromkeys(("max_speed", "max_side_speed", "max_turn_rate"), speed),
        "path_follower": {"speed": allowance.cruise_share, "turn_rate": speed},
        "balance_learner": correction,
        # The paper's gait has one speed, which is its box over its period.
        "trot_gait.paper": dict.fromkeys(("box_x", "box_y"), allowance.cruise_share),
        "path_follower.paper": {},
        "balance_learner.paper": correction,
    }
    groups = (lowered(group, shares[group.section]) for group in kit.settings)
    return kit.changed({group.section: group.model_dump() for group in groups})
