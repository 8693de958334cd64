"""A mean and its confidence interval."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, stdev


@dataclass(frozen=True)
class Estimate:
    mean: float
    """NaN without a sample."""
    margin: float
    """Half the width of Student's 95 % interval of the mean; NaN below two samples."""
    count: int

    @classmethod
    def of(cls, values: Iterable[float]) -> "Estimate":
        """NaN stands for a run that gave no figure, and is left out: count those runs beside it."""
        from scipy.special import stdtrit

        samples = [float(value) for value in values if not math.isnan(value)]
        count, mean = len(samples), fmean(samples or [math.nan])
        if count < 2 or not math.isfinite(mean):
            return cls(mean, math.nan, count)
        return cls(mean, float(stdtrit(count - 1, 0.975)) * stdev(samples) / count**0.5, count)

    def __float__(self) -> float:
        return self.mean

    def __str__(self) -> str:
        """To at least three significant digits of the larger part."""
        parts = [part for part in (self.mean, self.margin) if not math.isnan(part)]
        largest = max((abs(part) for part in parts if math.isfinite(part)), default=0.0) or 1.0
        decimals = max(2 if largest < 100 else 0, 2 - math.floor(math.log10(largest)))
        return " ± ".join(f"{part:.{decimals}f}" for part in parts) or "-"
