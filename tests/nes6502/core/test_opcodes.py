"""Every opcode's result and cycles, from cases worked out by hand."""

import pytest
from programs import on_console, on_flat

import nes6502
from romkit.instructions import cycle_range
from romkit.opcodes import OPCODES, Access, Mode

N, V, D, I, Z, C = 0x80, 0x40, 0x08, 0x04, 0x02, 0x01  # noqa: E741
START = {"a": 0x96, "x": 0x13, "y": 0x24, "s": 0xF0, "p": 0x20 | C}
OPERAND = 0xC3

# What each operation makes of START and OPERAND: the registers that change, and `m` for memory.
RESULTS = {
    "lda": {"a": 0xC3, "p": N | C},
    "ldx": {"x": 0xC3, "p": N | C},
    "ldy": {"y": 0xC3, "p": N | C},
    "lax": {"a": 0xC3, "x": 0xC3, "p": N | C},
    "and": {"a": 0x82, "p": N | C},
    "ora": {"a": 0xD7, "p": N | C},
    "eor": {"a": 0x55},
    "adc": {"a": 0x5A, "p": V | C},
    "sbc": {"a": 0xD3, "p": N},
    "cmp": {"p": N},
    "cpx": {"p": 0},
    "cpy": {"p": 0},
    "bit": {"p": N | V | C},
    "nop": {},
    "anc": {"a": 0x82, "p": N | C},
    "alr": {"a": 0x41, "p": 0},
    "arr": {"a": 0xC1, "p": N | V | C},
    "axs": {"x": 0x4F, "p": 0},
    "las": {"a": 0xC0, "x": 0xC0, "s": 0xC0, "p": N | C},
    "xaa": {"a": 0x02},
    "sta": {"m": 0x96},
    "stx": {"m": 0x13},
    "sty": {"m": 0x24},
    "sax": {"m": 0x12},
    # These four also AND with the address's high byte plus one, $36.
    "ahx": {"m": 0x12},
    "shx": {"m": 0x12},
    "shy": {"m": 0x24},
    "tas": {"m": 0x12, "s": 0x12},
    "asl": {"m": 0x86, "p": N | C},
    "lsr": {"m": 0x61},
    "rol": {"m": 0x87, "p": N | C},
    "ror": {"m": 0xE1, "p": N | C},
    "inc": {"m": 0xC4, "p": N | C},
    "dec": {"m": 0xC2, "p": N | C},
    "slo": {"m": 0x86, "a": 0x96, "p": N | C},
    "rla": {"m": 0x87, "a": 0x86, "p": N | C},
    "sre": {"m": 0x61, "a": 0xF7, "p": N | C},
    "rra": {"m": 0xE1, "a": 0x78, "p": V | C},
    "dcp": {"m": 0xC2, "p": N},
    "isc": {"m": 0xC4, "a": 0xD2, "p": N},
    "asl a": {"a": 0x2C},
    "lsr a": {"a": 0x4B, "p": 0},
    "rol a": {"a": 0x2D},
    "ror a": {"a": 0xCB, "p": N},
    "tax": {"x": 0x96, "p": N | C},
    "tay": {"y": 0x96, "p": N | C},
    "txa": {"a": 0x13},
    "tya": {"a": 0x24},
    "tsx": {"x": 0xF0, "p": N | C},
    "txs": {"s": 0x13},
    "inx": {"x": 0x14},
    "iny": {"y": 0x25},
    "dex": {"x": 0x12},
    "dey": {"y": 0x23},
}
FLAGS = {"c": C, "i": I, "d": D, "v": V}
SETTERS = {"clc", "sec", "cli", "sei", "cld", "sed", "clv"}

# The operand's bytes, the address that they lead to, and the cycles to read, write and modify.
MODES = {
    Mode.ZERO_PAGE: ([0x40], 0x0040, 3, 3, 5),
    Mode.ZERO_PAGE_X: ([0xF0], 0x0003, 4, 4, 6),
    Mode.ZERO_PAGE_Y: ([0xF0], 0x0014, 4, 4, 6),
    Mode.ABSOLUTE: ([0x10, 0x35], 0x3510, 4, 4, 6),
    Mode.ABSOLUTE_X: ([0x10, 0x35], 0x3523, 4, 5, 7),
    Mode.ABSOLUTE_Y: ([0x10, 0x35], 0x3534, 4, 5, 7),
    Mode.INDIRECT_X: ([0x6D], 0x3510, 6, 6, 8),
    Mode.INDIRECT_Y: ([0x80], 0x3534, 5, 6, 8),
    Mode.IMMEDIATE: ([OPERAND], 0x4000, 2, 2, 2),
    Mode.IMPLIED: ([], 0x4000, 2, 2, 2),
    Mode.ACCUMULATOR: ([], 0x4000, 2, 2, 2),
}


def prepared(*code, **registers):
    machine = nes6502.flat(bytes(code), 0x200)
    machine.mem[0x80] = [0x10, 0x35]
    for name, value in (START | registers).items():
        setattr(machine.regs, name, value)
    return machine


def having(condition):
    chosen = [each for each in OPCODES if condition(each)]
    return pytest.mark.parametrize("opcode", chosen, ids=lambda each: f"{each.code:02x}")


@having(lambda each: each.mnemonic in RESULTS)
def test_result_and_cycles(opcode):
    operand, address, *cycles = MODES[opcode.mode]
    machine = prepared(opcode.code, *operand)
    machine.mem[address] = OPERAND
    bus = machine.step()

    name = opcode.mnemonic + " a" * (opcode.mode is Mode.ACCUMULATOR)
    expected = START | {"m": OPERAND} | RESULTS[name]
    seen = {name: getattr(machine.regs, name) for name in START} | {"m": machine.mem[address]}
    assert seen == expected | {"p": expected["p"] | 0x20}
    assert machine.regs.pc == 0x201 + len(operand)
    assert len(bus) == cycles[{Access.WRITE: 1, Access.MODIFY: 2}.get(opcode.access, 0)]


@having(lambda each: each.mnemonic in SETTERS)
@pytest.mark.parametrize("before", [0x20, 0xEF])
def test_flag_setters(opcode, before):
    machine = prepared(opcode.code, p=before)
    flag = FLAGS[opcode.mnemonic[2]]
    assert len(machine.step()) == 2
    assert machine.regs.p == (before | flag if opcode.mnemonic[0] == "s" else before & ~flag)


@having(lambda each: each.access is Access.BRANCH)
def test_branches(opcode):
    flag = (N, V, C, Z)[opcode.code >> 6]
    taken, not_taken = (flag, 0) if opcode.code & 0x20 else (0, flag)
    for p, offset, target, cycles in (
        (not_taken, 5, 0x202, 2),
        (taken, 5, 0x207, 3),
        (taken, 0xFB, 0x1FD, 4),
    ):
        machine = prepared(opcode.code, offset, p=p)
        assert (len(machine.step()), machine.regs.pc) == (cycles, target)


STACK_CASES = {
    # code: cycles, the registers that change, and the bytes left below the old top of the stack
    (0x48,): (3, {"s": 0xEF}, [0x96]),
    (0x08,): (3, {"s": 0xEF}, [0x31]),
    (0x68,): (4, {"s": 0xF1, "a": 0xC2, "p": 0xA1}, []),
    (0x28,): (4, {"s": 0xF1, "p": 0xE2}, []),
    (0x60,): (6, {"s": 0xF2, "pc": 0x34C3}, []),
    (0x40,): (6, {"s": 0xF3, "p": 0xE2, "pc": 0x1234}, []),
    (0x00,): (7, {"s": 0xED, "p": 0x25, "pc": 0x9000}, [0x31, 0x02, 0x02]),
    (0x20, 0x10, 0x35): (6, {"s": 0xEE, "pc": 0x3510}, [0x02, 0x02]),
    (0x4C, 0x10, 0x35): (3, {"pc": 0x3510}, []),
    (0x6C, 0x80, 0x00): (5, {"pc": 0x3510}, []),
}


@pytest.mark.parametrize("code", STACK_CASES, ids=lambda code: f"{code[0]:02x}")
def test_stack_and_jumps(code):
    cycles, changes, pushed = STACK_CASES[code]
    machine = prepared(*code)
    machine.mem[0x1F1] = [0xC2, 0x34, 0x12]
    machine.mem[0xFFFE] = [0x00, 0x90]
    assert len(machine.step()) == cycles
    expected = START | {"pc": 0x201} | changes
    assert {name: getattr(machine.regs, name) for name in expected} == expected
    assert list(machine.mem.read(0x1F1 - len(pushed), len(pushed))) == pushed


@having(lambda each: each.mnemonic == "jam")
def test_a_jam_stops_the_run_with_its_address(opcode):
    machine = nes6502.flat(bytes([0xEA] * 40 + [opcode.code]), 0x200)
    for _ in range(2):
        with pytest.raises(nes6502.JamError, match=r"\$0228") as caught:
            machine.run(cycles=1000)
        assert caught.value.address == machine.regs.pc == 0x228


def test_the_cases_cover_every_opcode():
    by_code = {code[0] for code in STACK_CASES}
    for each in OPCODES:
        by_name = each.mnemonic in {*RESULTS, *SETTERS, "jam"}
        assert by_name or each.access is Access.BRANCH or each.code in by_code


@pytest.mark.parametrize("code", [0x0C, 0x1C, 0x3C, 0x5C, 0x7C, 0xDC, 0xFC])
@pytest.mark.parametrize("low", [0x10, 0xF8])
def test_long_nops_use_the_bus_as_loads_do(code, low):
    load = prepared(0xAD if code == 0x0C else 0xBD, low, 0x35).step()
    assert prepared(code, low, 0x35).step()[1:] == load[1:]


def test_a_read_that_crosses_a_page_first_reads_the_wrong_one():
    addresses = [address for address, *_ in prepared(0xBD, 0xF8, 0x35).step()]
    assert addresses == [0x200, 0x201, 0x202, 0x350B, 0x360B]


def test_modifying_writes_the_old_value_back_first():
    machine = prepared(0xE6, 0x80)
    assert machine.step()[2:] == [
        (0x80, 0x10, "read"),
        (0x80, 0x10, "write"),
        (0x80, 0x11, "write"),
    ]


@pytest.mark.parametrize(
    ("code", "write"),
    [
        ((0x9C, 0xF8, 0x35), (0x240B, 0x24)),
        ((0x9E, 0xF8, 0x35), (0x121C, 0x12)),
        ((0x9F, 0xF8, 0x35), (0x121C, 0x12)),
        ((0x9B, 0xF8, 0x35), (0x121C, 0x12)),
        ((0x93, 0x90), (0x121C, 0x12)),
    ],
)
def test_unstable_stores_that_cross_a_page_replace_the_high_byte(code, write):
    machine = prepared(*code)
    machine.mem[0x90] = [0xF8, 0x35]
    assert machine.step()[-1] == (*write, "write")


def test_an_indirect_jump_does_not_leave_its_page():
    machine = prepared(0x6C, 0xFF, 0x03)
    machine.mem[0x3FF], machine.mem[0x300], machine.mem[0x400] = 0x34, 0x12, 0x99
    machine.step()
    assert machine.regs.pc == 0x1234


def test_decimal_mode_is_an_option_that_the_nes_lacks():
    source = "Sum: sed\nclc\nlda #$58\nadc #$46\ntax\nlda #$12\nsec\nsbc #$21\nrts"
    decimal = on_flat(source, decimal=True).call("Sum")
    assert (decimal.x, decimal.a, decimal.p & C) == (0x04, 0x91, 0)
    for machine in (on_flat(source), on_console(source)):
        binary = machine.call("Sum")
        assert (binary.x, binary.a) == (0x9E, 0xF1)


@having(lambda each: each.mnemonic != "jam")
def test_the_toolchain_counts_the_cycles_that_the_core_takes(opcode):
    counts = set()
    for low, index, p in ((0x10, 0, 0x00), (0x10, 0, 0xFF), (0x80, 0xFF, 0x00), (0x80, 0xFF, 0xFF)):
        counts.add(len(prepared(opcode.code, low, 0x35, x=index, y=index, p=p).step()))
    assert (min(counts), max(counts)) == cycle_range(opcode.code)
