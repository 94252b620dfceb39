"""How experiments scale with threads and with trials."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from nes6502.benchmark.comparison import Comparison, seconds
from nes6502.benchmark.startup import peak_memory
from nes6502.lab import run_experiment

_EXPERIMENT = 'game = "doki"\nframes = {}\nevery = {}\nsample = ["[SlotIcon]"]'


def experiments(folder: Path) -> Iterator[Comparison]:
    long, short, database = folder / "long.toml", folder / "short.toml", folder / "samples.sqlite"
    long.write_text(_EXPERIMENT.format(10_000, 100))
    short.write_text(_EXPERIMENT.format(300, 2))

    def trials_a_second(workers: int) -> float:
        database.unlink(missing_ok=True)
        return 60 / seconds(lambda: run_experiment(long, database, workers=workers, trials=60))

    def memory(trials: int) -> float:
        database.unlink(missing_ok=True)
        call = f"run_experiment({str(short)!r}, {str(database)!r}, trials={trials})"
        return peak_memory(f"from nes6502.lab import run_experiment; {call}")

    two, one = partial(trials_a_second, 2), partial(trials_a_second, 1)
    yield Comparison("trials on two threads", "a second", two, "one thread", one, at_least=1.6)
    if find_spec("resource"):
        many, few = partial(memory, 2000), partial(memory, 200)
        yield Comparison("memory for 2,000 trials", "MiB", many, "for 200", few, at_most=1.05)
