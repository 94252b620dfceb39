"""Odds, skill, experiments and searches, all found by running a cartridge."""

from nes6502.lab.autopilot import autoplay
from nes6502.lab.byte_influence import Influence, influence
from nes6502.lab.experiments.report import ExperimentReport, Summary, read_report
from nes6502.lab.experiments.runner import run_experiment
from nes6502.lab.input_search import search
from nes6502.lab.input_search.result import SearchResult
from nes6502.lab.measuring import Figure, measure
from nes6502.lab.odds import Odds, exact_odds
from nes6502.lab.press_chances import Chances, chances
from nes6502.lab.skill import Aim, Skill
from nes6502.lab.statistics import Estimate

__all__ = [
    "Aim",
    "Chances",
    "Estimate",
    "ExperimentReport",
    "Figure",
    "Influence",
    "Odds",
    "SearchResult",
    "Skill",
    "Summary",
    "autoplay",
    "chances",
    "exact_odds",
    "influence",
    "measure",
    "read_report",
    "run_experiment",
    "search",
]
