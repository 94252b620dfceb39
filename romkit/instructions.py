"""Single instructions as text."""

from collections.abc import Mapping

from romkit.opcodes import OPCODES, Mode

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
    return address + 2 + operand & 0xFFFF if relative else operand


def instruction_text(code: bytes, address: int, names: Mapping[int, str]) -> str:
    """The instruction that starts `code`, with a name for its operand's address if there is one."""
    opcode, operand = OPCODES[code[0]], operand_of(code, address)
    text = f"${operand:0{4 if opcode.mode >= Mode.RELATIVE else 2}X}"
    if opcode.mode is not Mode.IMMEDIATE:
        text = names.get(operand, text)
    return f"{opcode.mnemonic} {OPERAND_FORMS[opcode.mode].format(text)}".rstrip()
