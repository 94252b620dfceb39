"""How long work tells its caller how far it is."""

from collections.abc import Callable
from typing import TypeAlias

Report: TypeAlias = Callable[[int, int], None]  # the steps done, and the steps in all


def silent(_done: int, _total: int) -> None:
    pass
