"""The settings of the elevation mapper."""

from typing import ClassVar

from dog_model.settings import Settings, setting


class MapperSettings(Settings):
    section: ClassVar[str] = "elevation_mapper"

    cell: float = setting(0.01, "m", "The side of a cell.", 0.002, 0.2, scaled=True)
    cells: int = setting(384, "", "Along each side of the map, which follows the robot.", 128, 1024)
    max_range: float = setting(
        0.85, "m", "Points further from the sensor are left out.", 0.1, 20.0, scaled=True
    )
    headroom: float = setting(
        0.2, "m", "Points this far above the body are a ceiling, not ground.", 0.02, 5, scaled=True
    )
    range_noise: float = setting(
        0.018, "m", "Standard deviation at max_range; it grows as range².", 1e-4, 1.0, scaled=True
    )
    leg_margin: float = setting(
        0.015, "m", "Points this near a leg are taken to be the leg.", 0.0, 0.3, scaled=True
    )
    correct_drift: bool = setting(True, "", "Matches clouds and footfalls against the map.")
    rate: float = setting(4.0, "Hz", "How often the node publishes the map.", 0.1, 30.0)
    timeout: float = setting(
        2.0, "s", "After this long without a usable cloud, the robot stands.", 0.2, 60.0
    )
