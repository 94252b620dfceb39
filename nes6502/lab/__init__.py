"""Odds, skill and experiments, all found by running a cartridge. `__all__` is public."""

from nes6502.lab.autopilot import autoplay
from nes6502.lab.odds import Odds, exact_odds
from nes6502.lab.skill import Skill
from nes6502.lab.statistics import Estimate

__all__ = ["Estimate", "Odds", "Skill", "autoplay", "exact_odds"]
