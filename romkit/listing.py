"""Source with the address, bytes and cycles beside each line."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from romkit.assembler import header
from romkit.assembler.assembly import replay
from romkit.assembler.definitions import NAMING
from romkit.assembler.diagnostics import Call
from romkit.assembler.state import Step
from romkit.assembler.syntax import strip_comment
from romkit.files import read_text
from romkit.instructions import cycle_range, operand_of
from romkit.opcodes import OPCODES, Access

_BYTES_IN_ROW = 4
_MOST_ROWS = 8


def listing(source: Path, defines: Mapping[str, int]) -> str:
    state = replay(source, defines)
    rows = [_row("Addr", "Bytes", "Cycles", "Line ", "Source")]
    if prefix := header.build(state.header):
        rows += _byte_rows("", prefix, "", "", "; the header")
    files = [_File(source)]
    rows.append(files[0].heading)
    steps = state.steps or []
    ends = [step.emitted for step in steps[1:]] + [len(state.emitted)]
    for step, end in zip(steps, ends, strict=False):
        line, chain = step.place.line, step.place.chain
        includes = _includes(chain)
        while len(files) > includes + 1:
            rows += files.pop().rows_until(None)
            rows.append(files[-1].heading)
        if includes == len(files) and line.path:
            files.append(_File(line.path))
            rows.append(files[-1].heading)
        if includes == len(chain):
            rows += files[-1].rows_until(line.number)
        elif chain[includes].kind == "rept" and len(chain) == includes + 1:
            files[-1].done = max(files[-1].done, line.number)  # the body shows as it is repeated
        number = f"{line.number}{'+' * (includes < len(chain)) or ' '}"
        text = _text(step) if includes < len(chain) else line.text
        if end > step.emitted:
            _, address, offset, size, is_instruction, _ = state.emitted[step.emitted]
            data = bytes(state.data[offset : offset + size])
            cycles = _cycles(data, address) if is_instruction else ""
            rows += _byte_rows(f"{address:04X}", data, cycles, number, text)
        else:
            placed = step.place.statement.label and step.place.statement.keyword not in NAMING
            rows.append(_row(f"{step.address:04X}" if placed else "", "", "", number, text))
    while files:
        rows += files.pop().rows_until(None)
    return "\n".join(rows) + "\n"


class _File:
    """Gives the lines that no pass runs: comments, macros' bodies and branches not taken."""

    def __init__(self, path: Path) -> None:
        self.heading = f"\n{path}"
        self.lines = read_text(path).rstrip("\x1a\n").split("\n")
        self.done = 0

    def rows_until(self, number: int | None) -> Iterator[str]:
        number = number or len(self.lines) + 1
        for index in range(self.done, number - 1):
            yield _row("", "", "", f"{index + 1} ", self.lines[index])
        self.done = number


def _includes(chain: tuple[Call, ...]) -> int:
    """How many includes lead to a line, before any macro or rept."""
    return next((depth for depth, call in enumerate(chain) if call.kind != "include"), len(chain))


def _text(step: Step) -> str:
    """A line of a macro with its arguments put in, and its comment kept."""
    text = step.place.line.text
    return step.place.statement.code + text[len(strip_comment(text)) :]


def _cycles(code: bytes, address: int) -> str:
    least, most = cycle_range(code[0])
    if OPCODES[code[0]].access is Access.BRANCH:
        most -= (operand_of(code, address) >> 8) == ((address + 2) >> 8)
    return str(least) if least == most else f"{least}-{most}"


def _byte_rows(address: str, data: bytes, cycles: str, number: str, text: str) -> Iterator[str]:
    shown = data[: _BYTES_IN_ROW * _MOST_ROWS]
    for start in range(0, len(shown), _BYTES_IN_ROW):
        yield _row(
            address, shown[start : start + _BYTES_IN_ROW].hex(" ").upper(), cycles, number, text
        )
        address = cycles = number = text = ""
    if len(shown) < len(data):
        yield _row("", f"... {len(data):,} bytes in all", "", "", "")


def _row(address: str, data: str, cycles: str, number: str, text: str) -> str:
    return f"{address:<5} {data:<11}  {cycles:<6} {number:>6} {text.expandtabs()}".rstrip()
