"""What a driver is, and what it allows. Every stage follows it, however it was started."""

from dataclasses import dataclass

from dog_model.settings import SettingsT

GUARD_HORIZON = 0.55
"""The trot guard checks the ground that the robot would reach in this time, s at size 1."""


@dataclass(frozen=True)
class Allowance:
    """Settings always hold a simulator's values; the shares lower them for a physical robot."""

    world: str = ""
    """The simulated world; empty for a physical robot."""
    speed_share: float = 1.0
    """Of the gaits' speeds and turn rates."""
    cruise_share: float = 1.0
    """Of the follower's cruising speed."""
    correction_share: float = 1.0
    """Of the learner's bound."""
    terrain: bool = False
    """It has a height map, so the trot needs the guard's leave."""
    map_is_odom: bool = False
    """It publishes no map frame; until a localiser does, map means odom."""
    no_crawl: str = ""
    """Why the robot must not crawl; empty if it may."""
    no_learning: str = ""
    """Why its foot contacts must not be learned from; empty if they may."""


def lowered(settings: SettingsT, shares: dict[str, float]) -> SettingsT:
    """With each named setting times its share, but within its range."""
    return settings.changed(
        **{
            name: settings.scaled(name, share * getattr(settings, name), size=1.0)
            for name, share in shares.items()
        }
    )
