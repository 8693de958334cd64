"""What `omnidog tune` found for the bus dog. The settings' defaults are LittleDog's."""

from dog_model.settings import Settings
from omni_gait.paper.follower import PaperFollowerSettings
from omni_gait.paper.gait import PaperGaitSettings
from omni_gait.paper.learner import PaperLearnerSettings

ON_REAL_SERVOS: dict[type[Settings], dict[str, float]] = {
    PaperGaitSettings: {
        "foot_x": 0.00366,
        "foot_y": 0.0208,
        "foot_z": -0.00711,
        "box_x": 0.0468,
        "box_y": 0.0427,
        "box_z": 0.0152,
        "period": 0.307,
        "max_skew": 0.955,
    },
    PaperFollowerSettings: {"look_ahead": 0.0653, "turn_look_ahead": 0.0638, "turn_gain": 2.67},
    PaperLearnerSettings: {"rate": 0.3},
}
"""At LittleDog's size."""
