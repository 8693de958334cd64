"""Watches the servos' heat and their supply."""

import math
from collections.abc import Sequence
from statistics import median

from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.link_settings import HealthSettings

_PERSISTENCE = 0.5
"""s. A step makes a battery sag for a moment, and a servo may misreport once."""
_WARM = 5.0
"""°C below the limit, at which it warns, and to which an overheated servo must cool."""
_LOW = 1.04
"""The same for the voltage, as a multiple of its limit."""


class HealthWatch:
    def __init__(self, settings: HealthSettings, names: Sequence[str]) -> None:
        self.fault = ""
        """Why the servos must be let go."""
        self.objection = ""
        """The newest sample's excess, however brief."""
        self.warning = ""
        self.summary = "nothing is known yet"
        self._settings, self.names = settings, names
        self._sound_at = math.nan

    def update(
        self, temperatures: Sequence[float], voltages: Sequence[float], alarm: str, now: float
    ) -> None:
        """°C of each servo, V of those that tell, and what one says of itself. `now` is in s."""
        most, least = self._settings.max_temperature, self._settings.min_voltage
        heat, volts = max(temperatures), median(voltages) if voltages else math.inf
        hottest = f"{self.names[temperatures.index(heat)]} is at {heat:.0f} °C"
        supply = f"the supply is at {volts:.1f} V"
        self.summary = f"none is above {heat:.0f} °C" + f"; {supply}" * bool(voltages)
        warm, low = heat > most - _WARM, volts < _LOW * least
        self.warning = "; ".join([hottest] * warm + [supply] * low)
        if heat >= most or (warm and self.fault):
            self.objection = f"{hottest}, and health.max_temperature is {most:g}; let it cool"
        elif volts < least or (low and self.fault):
            self.objection = f"{supply}, and health.min_voltage is {least:g}; charge the battery"
        else:
            self.objection = alarm
        if not self.objection or math.isnan(self._sound_at):
            self._sound_at = now
        self.fault = self.objection if now - self._sound_at >= _PERSISTENCE else ""

    def check(self) -> Check:
        return Check("heat and supply", not self.objection, self.objection or self.summary)
