"""Following a value back."""

import random

import pytest
from disk_images import errand
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import on_console

import nes6502
from nes6502.debug import Debugger
from nes6502.debug.why import flows
from nes6502.debug.why.tree import tree_rows
from romkit.assembler.instructions import is_spellable
from romkit.opcodes import OPCODES, Access, Mode

WAIT = "\n- bit $2002\n bpl -\n"
READ_PAD = (
    "lda #1\n sta $4016\n lsr a\n sta $4016\n ldx #8\n- lda {0}\n lsr a\n rol $20\n dex\n bne -\n"
)


def after(source, frames=1, data="", **options):
    debugger = Debugger(on_console(f"{source}\nDone: jmp Done\n{data}", **options))
    debugger.run_frames(frames)
    return debugger


def in_rom(debugger, trail):
    """How each byte of ROM bears on it, by the address of the last bank."""
    end = 16 + len(debugger.machine.game.rom.prg)
    return {0x10000 + s.offset - end: s.through for s in trail.sources if s.kind == "rom"}


def instructions(trail):
    return [step.instruction for step in trail.steps]


def test_a_win_leads_to_its_prize_its_icons_and_its_presses():
    debugger = Debugger("doki", press="A@8,A@24,A@44")
    debugger.run_frames(60)
    prg, symbols = debugger.machine.game.image, debugger.machine.symbols
    plain = debugger.why("Lives")
    assert (plain.value, plain.complete) == (8, True)
    assert sorted((prg[each.offset], each.through) for each in plain.sources) == [
        (3, "value"),
        (5, "value"),
    ]
    trail = debugger.why("Lives", branches=True)
    icons = {symbols["Strips"] + 8 * reel + at for reel, at in enumerate((6, 2, 5))}
    assert {at: in_rom(debugger, trail)[at] for at in icons} == dict.fromkeys(icons, "branch")
    presses = [(each.frame, each.buttons) for each in trail.sources if each.buttons]
    assert sorted(presses) == [(13, "A"), (29, "A"), (49, "A")]
    assert len(tree_rows(trail)) < 50 and all(
        f"A held in frame {at}" in str(trail) for at, _ in presses
    )
    for step in trail.steps[::7]:
        debugger.seek(cycle=step.cycle)
        assert (debugger.cycles, debugger.frame, debugger.evaluate("pc")) == (
            step.cycle,
            step.frame,
            step.pc,
        )


def test_the_table_of_flows_names_every_bit_that_counts():
    machine, chance = nes6502.flat(), random.Random(6502)
    regs, flags = machine.regs, flows.FLAG_BITS
    modes = (Mode.IMPLIED, Mode.ACCUMULATOR, Mode.IMMEDIATE, Mode.ZERO_PAGE)

    def outcome(opcode, state):
        regs.pc, regs.a, regs.x, regs.y, regs.s = 0x200, *(state[each] for each in "axys")
        regs.p = sum(bit * (state[flag] & 1) for flag, bit in flags.items())
        cell = (
            0x100 + (state["s"] + (opcode.access is Access.PULL)) % 256
            if opcode.size == 1
            else 0x10
        )
        machine.mem[0x200] = [opcode.code, state["m"] if opcode.mode is Mode.IMMEDIATE else 0x10]
        machine.mem[cell] = state["m"]
        machine.run(1)
        result = {each: getattr(regs, each) for each in "axys"} | {"m": machine.mem[cell]}
        return result | {flag: int(bool(regs.p & bit)) for flag, bit in flags.items()}

    for opcode in (
        each for each in OPCODES if each.mode in modes and each.access is not Access.CONTROL
    ):
        for _ in range(60):
            state = {place: chance.randrange(256) for place in "axysm" + "".join(flags)}
            place = chance.choice(list(state))
            bits = 1 if place in flags else 1 << chance.randrange(8)
            is_immediate = opcode.mode is Mode.IMMEDIATE
            needed = flows.inputs_of(
                opcode.code, place, bits, state["m"] if is_immediate else None, False
            )
            needed = needed | ({"m": 0xFF} if is_immediate else {})
            other = {
                each: state[each] ^ (chance.randrange(256) & ~needed.get(each, 0)) for each in state
            }
            assert (outcome(opcode, state)[place] ^ outcome(opcode, other)[place]) & bits == 0, (
                opcode,
                place,
            )


FORMS = {
    Mode.IMPLIED: "",
    Mode.ACCUMULATOR: "a",
    Mode.IMMEDIATE: "#{byte}",
    Mode.ZERO_PAGE: "{variable}",
    Mode.ABSOLUTE: "Data+{byte}",
    Mode.ABSOLUTE_X: "Data,x",
    Mode.ABSOLUTE_Y: "Data,y",
    Mode.INDIRECT_Y: "($30),y",
}
STRAIGHT = [
    f"{each.mnemonic} {FORMS[each.mode]}"
    for each in OPCODES
    if each.mode in FORMS and is_spellable(each) and each.mnemonic not in ("txs", "tsx", "las")
    if each.access in (Access.READ, Access.INTERNAL)
    or (each.access <= Access.MODIFY and each.mode <= Mode.ZERO_PAGE)
]
DECOYS = [
    "lda Decoy+{byte}\n lda Data+{byte}",
    "ldx Decoy+{byte}\n stx {variable}\n ldx Data+{byte}\n stx {variable}",
    "lda Decoy+{byte}\n pha\n pla\n txa",
    "ldy Decoy+{byte}\n lda Data,y\n ldy #{byte}\n tya",
]
STACKED = [
    "pha\n lda Data+{byte}\n sta {variable}\n pla",
    "php\n pla",
    "pha\n plp",
    "php\n cmp Data\n plp",
]
MOVES = [
    "sta {variable}",
    "stx {variable}",
    "sty {variable}",
    "sta $30",
    "lda $10,x",
    "lda Data+{byte}",
]


@settings(max_examples=50)
@given(st.randoms(use_true_random=True))
def test_what_is_not_listed_changes_nothing_and_decoys_are_not_listed(chance):
    kinds = chance.choices(
        [STRAIGHT, MOVES, STACKED, DECOYS], [6, 4, 1, 1], k=chance.randrange(5, 60)
    )
    lines = (
        chance.choice(kind).format(
            byte=chance.randrange(256), variable=chance.randrange(0x10, 0x14)
        )
        for kind in kinds
    )
    source = "lda #>Data\n sta $31\n " + "\n ".join(lines)
    machine = on_console(
        f"{source}\nDone: jmp Done\n align 256\nData: dsb 512\nDecoy: dsb 256", prg_kib=16
    )
    data, decoy = machine.symbols["Data"], machine.symbols["Decoy"]
    machine.mem[data] = chance.randbytes(768)
    debugger = Debugger(machine)
    debugger.run_to("Done")
    for key in ("a", "x", "y", "p", 0x10, 0x11):
        trail = debugger.why(key)
        listed = in_rom(debugger, trail)
        assert trail.complete and not any(at >= decoy for at in listed)
        changed = machine.fork()
        own = machine.mem[data : data + 768]
        changed.mem[data] = [
            own[at - data] if at in listed else chance.randrange(256)
            for at in range(data, data + 768)
        ]
        changed.run(debugger.cycles - changed.cycles)
        assert changed.evaluate(key if isinstance(key, str) else f"[{key}]") == trail.value


def test_it_tells_a_value_from_what_chose_it():
    debugger = after(
        "ldx Index\n lda Table,x\n clc\n adc Index+1\n sta $10",
        data="Index: db 1, 2\nTable: db 7, 8",
    )
    index = debugger.machine.symbols["Index"]
    assert in_rom(debugger, debugger.why(0x10)) == {
        index: "address",
        index + 1: "value",
        index + 3: "value",
    }
    both = after(
        "ldx Index\n lda Table,x\n adc Index\n sta $10", data="Index: db 1\nTable: db 7, 8"
    )
    assert in_rom(both, both.why(0x10))[both.machine.symbols["Index"]] == "value"


def test_it_goes_through_an_interrupt_that_saves_the_registers():
    nmi = "pha\n lda #0\n inc $11\n pla\n rti"
    debugger = after(
        "lda #$80\n sta $2000\n lda Item\n sec\n- ldx $11\n beq -\n rol a\n sta $10",
        2,
        "Item: db 3",
        nmi=nmi,
    )
    trail = debugger.why(0x10)
    assert {"pla", "pha", "(NMI)", "sec"} <= set(instructions(trail))
    assert (trail.value, in_rom(debugger, trail)) == (
        7,
        {debugger.machine.symbols["Item"]: "value"},
    )


def test_it_goes_through_dma_and_both_ways_through_the_video_ports():
    point = "lda #$21\n sta $2006\n lda Low\n sta $2006\n"
    source = f"{point} lda Item\n sta $2007\n {point} lda $2007\n lda $2007\n"
    source += "sta $205\n lda Page\n sta $4014"
    debugger = after(source, data="Item: db 9\nLow: db 4\nPage: db 2")
    symbols, trail = debugger.machine.symbols, debugger.why(5, "oam")
    found = in_rom(debugger, trail)
    assert [found[symbols[name]] for name in ("Item", "Low", "Page")] == [
        "value",
        "address",
        "address",
    ]
    assert trail.value == 9 and instructions(trail)[0] == "sta $4014"
    assert in_rom(debugger, debugger.why(0x2104, "vram")) == {symbols["Item"]: "value"}
    assert debugger.last_write(0x2104, "vram").instruction == "sta $2007"
    assert (write := debugger.last_write(5, "oam")).instruction == "sta $4014" and write.value == 9
    assert debugger.last_write(0x2105, "vram") is None


def test_a_tile_that_is_read_leads_to_its_place_in_the_file():
    debugger = after("lda #$04\n sta $2006\n lda #3\n sta $2006\n lda $2007\n ldx $2007")
    [byte] = (each for each in debugger.why("x").sources if each.through == "value")
    assert (byte.offset, byte.value) == (16 + 0x8000 + 0x403, 1)


@pytest.mark.parametrize(("port", "pad"), [("$4016", 0), ("$4017", 1)])
def test_a_bit_of_the_pad_leads_to_its_button_in_one_frame(port, pad):
    debugger = Debugger(
        on_console(f"Loop: {READ_PAD.format(port)} lda $20\n and #$10\n sta $21 {WAIT} jmp Loop")
    )
    debugger.run_frames(3)
    debugger.run_frames(1, *["Start+B" * (pad == each) for each in (0, 1)])
    for key, buttons in ((0x20, "B+Start"), (0x21, "Start")):
        presses = [each for each in debugger.why(key).sources if each.kind == "pad"]
        assert [(each.frame, each.buttons, "pad 2" in each.text) for each in presses] == [
            (3, buttons, pad)
        ]


def test_it_ends_at_pokes_ports_and_the_start():
    debugger = after(f"{WAIT} {WAIT} lda $10\n adc $11\n adc $2002\n sta $12\n sty $13")
    debugger.poke(0x810, 5)
    debugger.set_register("y", 9)
    debugger.run_frames(3)
    ends = {(each.kind, each.address) for each in debugger.why(0x12).sources}
    assert ends == {("poke", 0x10), ("start", 0x11), ("start", "c"), ("port", 0x2002)}
    assert [(each.kind, each.address, each.frame) for each in debugger.why(0x13).sources] == [
        ("poke", "y", 1)
    ]
    debugger.poke(0x2100, 7, "vram")
    for value in (0x22, 0):
        debugger.poke(0x2006, value)
    debugger.poke(0x2007, 8)
    assert [debugger.why(at, "vram").sources[0].kind for at in (0x2100, 0x2200, 0x2201)] == [
        "poke",
        "poke",
        "start",
    ]


def test_a_reset_and_a_port_that_was_never_written_are_sources(doki):
    doki.reset()
    assert [("reset" in each.text, each.frame) for each in doki.why("s").sources] == [(True, 5)]
    assert not any("reset" in each.text for each in doki.why("p.c").sources)
    assert [each.kind for each in doki.why(0x2002).sources] == ["port"]


def test_a_place_can_be_typed_as_a_trail_prints_it(doki):
    assert [doki.why(key).sources[0].offset for key in ("file:42D", "00:C41D")] == [0x42D] * 2
    with pytest.warns(UserWarning, match="mirror"):
        doki.why(0x3F00)


def test_the_sources_of_a_repeat_are_told_from_those_of_the_row():
    debugger = after("ldx #1\n- adc Table,x\n dex\n bpl -", data="Table: db 7, 9")
    assert [
        line.endswith("another time")
        for line in str(debugger.why("a")).splitlines()
        if "in ROM" in line
    ] == [False, True]


def test_a_frozen_byte_leads_to_the_last_write_that_it_took():
    debugger = after(f"lda #1\n sta $10 {WAIT} {WAIT} lda #2\n sta $10")
    debugger.freeze(0x10)
    debugger.run_frames(3)
    assert instructions(debugger.why(0x10)) == ["sta $10", "lda #$01"]


@pytest.mark.parametrize("counter", ["inc $10", "dec $10"])
def test_ten_thousand_counts_are_one_step(counter):
    debugger = after("lda #7\n sta $10\n lda #$80\n sta $2000", 10_001, nmi=f"{counter}\n rti")
    trail = debugger.why(0x10)
    assert instructions(trail) == [counter, "sta $10", "lda #$07"] and trail.complete
    assert (trail.steps[0].count, trail.steps[0].first_frame) == (10_000, 1)
    debugger.seek(frame=5_003)
    debugger.poke(0x10, 1)
    debugger.run_frames(2000)
    trail = debugger.why(0x10)
    assert [each.count for each in trail.steps] == [2000] and trail.sources[0].frame == 5_003


def test_it_says_where_it_was_cut_off():
    debugger = after("lda #1\n" + "asl a\n rol $10\n eor $10\n" * 6 + "sta $11")
    whole, cut = debugger.why(0x11), debugger.why(0x11, limit=3)
    assert whole.complete and "cut off" not in str(whole)
    assert (len(cut.steps), cut.complete) == (3, False) and "(cut off here)" in str(cut)
    adding = after("lda #$80\n sta $2000", 3000, nmi="lda $10\n adc #3\n sta $10\n rti").why(
        0x10, limit=9
    )
    assert not adding.complete and 1 < adding.steps[0].count < 3000


def test_it_can_be_stopped_and_leaves_the_debugger_as_it_was():
    debugger = Debugger("doki")
    debugger.run_frames(500)
    before = debugger.machine.save(), debugger.revision

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), debugger.reporting_frames(stop):
        debugger.why("Lives")
    assert debugger.why("Lives").value == 3
    assert (debugger.machine.save(), debugger.revision) == before


def test_a_write_is_found_whatever_has_been_done_to_the_history():
    """Each checkpoint's note of what was written must hold for the run that it is now part of."""
    nmi = f"{READ_PAD.format('$4016')} ldx $20\n inc $300,x\n rti"
    debugger, chance = after("lda #$80\n sta $2000", nmi=nmi), random.Random(1)
    for _ in range(40):
        debugger.run_frames(chance.randrange(200))
        debugger.run_frames(1, hold=chance.randrange(1, 9))
        frame = chance.randrange(1, debugger.frame + 1)
        chance.choice(
            [
                debugger.undo,
                debugger.redo,
                lambda at=frame: debugger.seek(frame=at),
                lambda at=frame: debugger.set_input(at, 5),
                int,
            ]
        )()
        for buttons in (chance.randrange(1, 9), 5):
            held = [at for at in range(1, debugger.frame) if debugger.input(at)[0] == buttons]
            write = debugger.last_write(0x300 + buttons)
            assert (write and write.frame) == max(held, default=None)


def test_a_thinned_history_still_knows_what_was_written(monkeypatch):
    monkeypatch.setattr("nes6502.debug.history.BUDGET", 200_000)
    debugger = Debugger("doki", press="A@2000,A@2016,A@2036")
    debugger.run_frames(9000)
    replayed = []
    with debugger.reporting_frames(replayed.append):
        assert debugger.last_write("Lives").frame == 2041
    assert 240 < sum(replayed) < 4000


def test_only_a_branch_that_could_have_missed_the_store_is_its_reason():
    source = """
        ldx #3
-       lda Noise
        beq +
        nop
+       dex
        bne -
        lda Gate
        beq +
        jsr Pay
+       jmp Done
Pay:    jsr Aside
        lda Kind
        bmi +
        lda #5
        bne ++
+       lda #1
++      sta $10
        rts
Aside:  lda Noise
        bne +
+       rts
"""
    debugger = after(source, data="Noise: db 1\nGate: db 1\nKind: db 0")
    found = in_rom(debugger, debugger.why(0x10, branches=True))
    assert [found.get(debugger.machine.symbols[name]) for name in ("Noise", "Gate", "Kind")] == [
        None,
        "branch",
        "branch",
    ]


def test_a_jump_through_a_table_is_a_reason():
    source = (
        "ldx Mode\n lda Table,x\n sta 0\n lda Table+1,x\n sta 1\n jmp (0)\nPay: lda #5\n sta $10"
    )
    debugger = after(source, data="Mode: db 2\nTable: dw Done, Pay")
    assert (
        in_rom(debugger, debugger.why(0x10, branches=True))[debugger.machine.symbols["Mode"]]
        == "branch"
    )


def test_the_bank_is_that_of_the_time():
    switch = "lda #6\n sta $8000\n lda #{0}\n sta $8001\n"
    debugger = after(
        f"{switch.format(3)} ldy $8005\n {switch.format(1)} sty $6000", mapper=4, prg_kib=64
    )
    [source] = debugger.why(0x6000).sources
    assert source.offset == 16 + 3 * 0x2000 + 5 and "03:8005" in source.text
    assert debugger.why(0, "prg_ram").sources[0].offset == source.offset


def test_a_byte_that_was_loaded_leads_to_the_disk():
    debugger = Debugger(errand().game.path)
    debugger.run_frames(60)
    game = debugger.machine.game
    _, end, offset = debugger.machine.mem.banks.files[0]
    file = game.disk.file_at(offset)
    for at in (file.address, end - 1):
        found = [each.offset for each in debugger.why(at).sources if each.through == "value"]
        assert found == [game.rom.prg_start + offset + at - file.address]


def test_plain_code_that_has_finished(debugging):
    debugger = debugging("lda #4\n asl a\n sta $10\n rts")
    debugger.run_frames(1)
    trail = debugger.why(0x10)
    assert instructions(trail) == ["sta $10", "asl a", "lda #$04"]
    assert [(each.kind, each.address) for each in trail.sources] == [("start", 0x201)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("Livez",), "Lives"),
        (("pc",), "call stack"),
        (("a", "vram"), "is a register"),
        ((0x100, "oam"), "past the end of oam"),
        ((0, "ram"), "no memory named"),
        (("Lives", "mem", False, 0), "the limit"),
    ],
)
def test_a_bad_question(doki, arguments, words):
    with pytest.raises(nes6502.Error, match=words):
        doki.why(*arguments)
