"""When each foot swings and when it bears load. Period, duty and lift follow the speed."""

from omni_gait.trot.parameters.settings import TrotSettings

_EASING = 10.0
"""How quickly the timing follows a change of speed or of settings, 1/s."""


class Schedule:
    def __init__(self, settings: TrotSettings) -> None:
        self.phase = 0.0
        """The share of the cycle that has passed. The pairs lift at 0 and at 0.5."""
        self.period, self.duty, self.lift = settings.period, settings.duty, settings.lift
        self._ramp, self._overlap = settings.load_ramp, settings.load_overlap

    def advance(
        self, settings: TrotSettings, haste: float, roughness: float, tempo: float, elapsed: float
    ) -> None:
        """`haste` is 0 at rest, and 1 at speed. Servos found slower have a `tempo` below 1."""
        period = settings.period + haste * (settings.fast_period - settings.period)
        period *= (1 + roughness * settings.rough_slowing) / tempo**0.5
        duty = settings.duty + haste * (settings.fast_duty - settings.duty)
        lift = settings.lift + haste * (settings.fast_lift - settings.lift)
        lift += roughness * max(0.0, settings.rough_lift - lift)
        share = _EASING * elapsed
        self.period += share * (period - self.period)
        self.duty += share * (duty - self.duty)
        self.lift += 3 * share * (lift - self.lift)
        self._ramp, self._overlap = settings.load_ramp, settings.load_overlap
        self.phase = (self.phase + elapsed / self.period) % 1.0

    def load(self, phase: float) -> float:
        """The share of a full load that a foot bears at that phase from its lift-off."""
        swing = 1 - self.duty
        stance = ((phase - swing / 2) % 1.0 - swing / 2) / self.duty
        load = (stance if stance < 0.5 else 1 - stance) / self._ramp + self._overlap
        return 0.0 if load < 0.0 else 1.0 if load > 1.0 else load

    @property
    def support(self) -> float:
        """The share of the time for which the feet carry the body. Flight must be made up for."""
        return min(1.0, 2 * self.duty * (1 - self._ramp + 2 * self._ramp * self._overlap))
