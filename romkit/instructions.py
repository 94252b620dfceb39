"""Single instructions as text."""

from collections.abc import Callable

from romkit.opcodes import OPCODES, Access, Mode

OPERAND_FORMS = {
    Mode.IMPLIED: "",
    Mode.ACCUMULATOR: "a",
    Mode.IMMEDIATE: "#{}",
    Mode.ZERO_PAGE: "{}",
    Mode.ZERO_PAGE_X: "{},x",
    Mode.ZERO_PAGE_Y: "{},y",
    Mode.INDIRECT_X: "({},x)",
    Mode.INDIRECT_Y: "({}),y",
    Mode.RELATIVE: "{}",
    Mode.ABSOLUTE: "{}",
    Mode.ABSOLUTE_X: "{},x",
    Mode.ABSOLUTE_Y: "{},y",
    Mode.INDIRECT: "({})",
}


def operand_of(code: bytes, address: int) -> int:
    """The operand of the instruction that starts `code`; for a branch at `address`, its target."""
    opcode = OPCODES[code[0]]
    relative = opcode.mode is Mode.RELATIVE
    operand = int.from_bytes(code[1 : opcode.size], "little", signed=relative)
    return (address + 2 + operand) & 0xFFFF if relative else operand


def instruction_text(code: bytes, address: int, name_at: Callable[[int], str]) -> str:
    """The instruction that starts `code`, with a name for its operand's address if there is one."""
    opcode, operand = OPCODES[code[0]], operand_of(code, address)
    text = f"${operand:0{4 if opcode.mode >= Mode.RELATIVE else 2}X}"
    if opcode.mode is not Mode.IMMEDIATE:
        text = name_at(operand) or text
    return f"{opcode.mnemonic} {OPERAND_FORMS[opcode.mode].format(text)}".rstrip()


def cycle_range(code: int) -> tuple[int, int]:
    """An opcode's least and greatest cycles, counted from the bus accesses that it makes."""
    _, mnemonic, mode, access, _ = OPCODES[code]
    # The second cycle reads the next byte whether or not it is an operand.
    cycles = 1 + max(mode.operand_size, 1)
    if access is Access.BRANCH:
        return cycles, cycles + 2  # one to take it, one to carry into the next page
    if access in (Access.PUSH, Access.PULL, Access.CONTROL):
        # Each byte is a cycle, and so is moving S up, stepping past a JSR, or waiting within one.
        stack_bytes = {"jmp": 0, "jam": 0, "jsr": 2, "rts": 2, "rti": 3, "brk": 3}.get(mnemonic, 1)
        pulls = access is Access.PULL or mnemonic in ("rts", "rti")
        vector_bytes = 2 * (mode is Mode.INDIRECT or mnemonic == "brk")
        cycles += stack_bytes + pulls + vector_bytes + (mnemonic in ("jsr", "rts"))
        return cycles, cycles
    if mode <= Mode.IMMEDIATE:
        return cycles, cycles
    cycles += 3 if access is Access.MODIFY else 1
    cycles += mode in (Mode.ZERO_PAGE_X, Mode.ZERO_PAGE_Y, Mode.INDIRECT_X)  # adding the index
    cycles += 2 * (mode in (Mode.INDIRECT_X, Mode.INDIRECT_Y))  # the pointer
    may_carry = mode in (Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y, Mode.INDIRECT_Y)
    return cycles + (may_carry and access is not Access.READ), cycles + may_carry
