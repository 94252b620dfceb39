"""The core's record, which only tests of the core look into."""

from nes6502.machine import console_of


def record_of(machine):
    return console_of(machine)._nes


def run_one(machine):
    """Runs one instruction, directly if the core can. True if it did."""
    job = record_of(machine).job
    job.instruction = -1  # only the bus notes an instruction's address
    machine.run(cycles=1)
    return job.instruction == -1
