"""Recorded behaviour of the real chip, bus cycle by bus cycle."""

import gzip
import json
from pathlib import Path

import pytest
from outside import outside
from record import record_of, run_one

import nes6502
from romkit.opcodes import OPCODES

FIXTURES = Path(__file__).parents[3] / "fixtures"
REGISTERS = ("pc", "s", "a", "x", "y", "p")
NOT_RECORDED = {0x0C, 0x1C, 0x3C, 0x5C, 0x7C, 0xDC, 0xFC, 0x8B, 0xAB}
RECORDED = [
    each.code for each in OPCODES if each.mnemonic != "jam" and each.code not in NOT_RECORDED
]


def set_up(machine, initial):
    for name in REGISTERS:
        setattr(machine.regs, name, initial[name])
    memory = record_of(machine).memory
    for address, value in initial["ram"]:
        memory[address] = value


def outcome(machine, final):
    seen = {name: getattr(machine.regs, name) for name in REGISTERS}
    memory = record_of(machine).memory
    return seen | {"ram": [[address, memory[address]] for address, _ in final["ram"]]}


@pytest.mark.parametrize("opcode", RECORDED, ids="{:02x}".format)
def test_single_steps(opcode):
    folder = outside("NES6502_VECTORS", "the single-step vectors")
    cases = json.loads(gzip.decompress((folder / "steps" / f"{opcode:02x}.json.gz").read_bytes()))
    assert len(cases) == 1000
    machine = nes6502.flat(decimal=True)
    for case in cases:
        final = case["final"] | {"p": case["final"]["p"] & 0xEF | 0x20}
        set_up(machine, case["initial"])
        assert list(map(list, machine.step())) == case["cycles"], case["name"]
        assert outcome(machine, final) == final, case["name"]

    # Directly there are no bus cycles to see, but their count and all that they did are the same.
    ran_directly = 0
    for case in cases:
        final = case["final"] | {"p": (case["final"]["p"] & 0xEF) | 0x20}
        set_up(machine, case["initial"])
        start = machine.cycles
        ran_directly += run_one(machine)
        assert machine.cycles - start == len(case["cycles"]), case["name"]
        assert outcome(machine, final) == final, case["name"]
    mnemonic, is_official = OPCODES[opcode].mnemonic, OPCODES[opcode].official
    least = 400 if mnemonic in ("adc", "sbc") else 970  # decimal mode takes the bus
    assert ran_directly >= (least if is_official and mnemonic != "brk" else 0)


def test_interrupts():
    cases = json.loads(gzip.decompress((FIXTURES / "interrupts.json.gz").read_bytes()))
    assert len(cases) == 2000
    machine = nes6502.flat(b"\xea" * 0x10000, decimal=True)
    blank = machine.save()
    for case in cases:
        machine.restore(blank)
        set_up(machine, case["initial"])
        if case["irq"]:
            machine.schedule_irq(*case["irq"])
        if case["nmi"] is not None:
            machine.schedule_nmi(case["nmi"])
        start, cycles = machine.save(), []
        while len(cycles) < len(case["cycles"]):
            cycles += map(list, machine.step())
        assert cycles[: len(case["cycles"])] == case["cycles"], case["name"]

        stepped = machine.save()
        machine.restore(start)
        machine.run(cycles=len(cycles))
        assert machine.save() == stepped, case["name"]
