"""Means with their 95% intervals."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    error: float  # the standard error; not a number for a single value
    freedom: float  # the degrees of freedom behind it

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        data = np.asarray(values, float)
        error = data.std(ddof=1) / math.sqrt(data.size) if data.size > 1 else math.nan
        return cls(float(data.mean()), float(error), data.size - 1)

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval, by Student's t."""
        return self.error * _student(max(int(self.freedom), 1)) if self.error > 0 else self.error


@lru_cache(maxsize=256)
def _student(freedom: int) -> float:
    """The t within which 95% of the distribution lies."""
    if freedom > 2000:
        return NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)
    # With t = sqrt(freedom) tan(angle), the density is a power of the angle's cosine.
    angles = np.linspace(0, math.pi / 2, 20_001)
    density = np.cos(angles) ** (freedom - 1)
    area = np.append(0, np.cumsum(density[1:] + density[:-1]))
    return math.sqrt(freedom) * math.tan(np.interp(_CONFIDENCE, area / area[-1], angles))
