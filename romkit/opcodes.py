"""The NMOS 6502's 256 opcodes: the one table behind the core, assembler and disassembler."""

from enum import IntEnum
from typing import NamedTuple


class Mode(IntEnum):
    """How an instruction finds its operand."""

    IMPLIED = 0
    ACCUMULATOR = 1
    IMMEDIATE = 2
    ZERO_PAGE = 3
    ZERO_PAGE_X = 4
    ZERO_PAGE_Y = 5
    INDIRECT_X = 6
    INDIRECT_Y = 7
    RELATIVE = 8
    ABSOLUTE = 9
    ABSOLUTE_X = 10
    ABSOLUTE_Y = 11
    INDIRECT = 12

    @property
    def operand_size(self) -> int:
        return (self >= Mode.IMMEDIATE) + (self >= Mode.ABSOLUTE)


class Access(IntEnum):
    """What an instruction does on the bus. With the mode, this fixes its cycles."""

    INTERNAL = 0  # registers only
    READ = 1
    WRITE = 2
    MODIFY = 3
    PUSH = 4
    PULL = 5
    BRANCH = 6
    CONTROL = 7  # jumps, calls, returns and jams: each has a sequence of its own


class Opcode(NamedTuple):
    code: int
    mnemonic: str
    mode: Mode
    access: Access
    official: bool

    @property
    def size(self) -> int:
        return 1 + self.mode.operand_size

    @property
    def uses_memory(self) -> bool:
        """Whether its operand is the address of data."""
        on_data = self.access in (Access.READ, Access.WRITE, Access.MODIFY)
        return on_data and self.mode > Mode.IMMEDIATE

    @property
    def may_jump(self) -> bool:
        return self.access in (Access.BRANCH, Access.CONTROL)

    @property
    def is_odd(self) -> bool:
        """Programs seldom have these, and tables often do."""
        return not self.official or self.mnemonic == "brk"


# Two lines for each high nibble. A star marks an opcode that MOS did not document.
_MATRIX = """
brk     ora:izx *jam     *slo:izx *nop:zp  ora:zp  asl:zp  *slo:zp
php     ora:imm asl:a    *anc:imm *nop:abs ora:abs asl:abs *slo:abs
bpl:rel ora:izy *jam     *slo:izy *nop:zpx ora:zpx asl:zpx *slo:zpx
clc     ora:aby *nop     *slo:aby *nop:abx ora:abx asl:abx *slo:abx
jsr:abs and:izx *jam     *rla:izx bit:zp   and:zp  rol:zp  *rla:zp
plp     and:imm rol:a    *anc:imm bit:abs  and:abs rol:abs *rla:abs
bmi:rel and:izy *jam     *rla:izy *nop:zpx and:zpx rol:zpx *rla:zpx
sec     and:aby *nop     *rla:aby *nop:abx and:abx rol:abx *rla:abx
rti     eor:izx *jam     *sre:izx *nop:zp  eor:zp  lsr:zp  *sre:zp
pha     eor:imm lsr:a    *alr:imm jmp:abs  eor:abs lsr:abs *sre:abs
bvc:rel eor:izy *jam     *sre:izy *nop:zpx eor:zpx lsr:zpx *sre:zpx
cli     eor:aby *nop     *sre:aby *nop:abx eor:abx lsr:abx *sre:abx
rts     adc:izx *jam     *rra:izx *nop:zp  adc:zp  ror:zp  *rra:zp
pla     adc:imm ror:a    *arr:imm jmp:ind  adc:abs ror:abs *rra:abs
bvs:rel adc:izy *jam     *rra:izy *nop:zpx adc:zpx ror:zpx *rra:zpx
sei     adc:aby *nop     *rra:aby *nop:abx adc:abx ror:abx *rra:abx
*nop:imm sta:izx *nop:imm *sax:izx sty:zp   sta:zp  stx:zp   *sax:zp
dey     *nop:imm txa      *xaa:imm sty:abs  sta:abs stx:abs  *sax:abs
bcc:rel  sta:izy *jam     *ahx:izy sty:zpx  sta:zpx stx:zpy  *sax:zpy
tya      sta:aby txs      *tas:aby *shy:abx sta:abx *shx:aby *ahx:aby
ldy:imm  lda:izx ldx:imm  *lax:izx ldy:zp   lda:zp  ldx:zp   *lax:zp
tay      lda:imm tax      *lax:imm ldy:abs  lda:abs ldx:abs  *lax:abs
bcs:rel  lda:izy *jam     *lax:izy ldy:zpx  lda:zpx ldx:zpy  *lax:zpy
clv      lda:aby tsx      *las:aby ldy:abx  lda:abx ldx:aby  *lax:aby
cpy:imm cmp:izx *nop:imm *dcp:izx cpy:zp   cmp:zp  dec:zp  *dcp:zp
iny     cmp:imm dex      *axs:imm cpy:abs  cmp:abs dec:abs *dcp:abs
bne:rel cmp:izy *jam     *dcp:izy *nop:zpx cmp:zpx dec:zpx *dcp:zpx
cld     cmp:aby *nop     *dcp:aby *nop:abx cmp:abx dec:abx *dcp:abx
cpx:imm sbc:izx *nop:imm *isc:izx cpx:zp   sbc:zp  inc:zp  *isc:zp
inx     sbc:imm nop      *sbc:imm cpx:abs  sbc:abs inc:abs *isc:abs
beq:rel sbc:izy *jam     *isc:izy *nop:zpx sbc:zpx inc:zpx *isc:zpx
sed     sbc:aby *nop     *isc:aby *nop:abx sbc:abx inc:abx *isc:abx
"""

_MODES = {
    "": Mode.IMPLIED,
    "a": Mode.ACCUMULATOR,
    "imm": Mode.IMMEDIATE,
    "zp": Mode.ZERO_PAGE,
    "zpx": Mode.ZERO_PAGE_X,
    "zpy": Mode.ZERO_PAGE_Y,
    "izx": Mode.INDIRECT_X,
    "izy": Mode.INDIRECT_Y,
    "rel": Mode.RELATIVE,
    "abs": Mode.ABSOLUTE,
    "abx": Mode.ABSOLUTE_X,
    "aby": Mode.ABSOLUTE_Y,
    "ind": Mode.INDIRECT,
}

_ACCESSES = {
    mnemonic: access
    for access, mnemonics in {
        Access.WRITE: "sta stx sty sax ahx shx shy tas",
        Access.MODIFY: "asl lsr rol ror inc dec slo rla sre rra dcp isc",
        Access.PUSH: "pha php",
        Access.PULL: "pla plp",
        Access.BRANCH: "bpl bmi bvc bvs bcc bcs bne beq",
        Access.CONTROL: "jmp jsr rts rti brk jam",
    }.items()
    for mnemonic in mnemonics.split()
}


def _decode(code: int, cell: str) -> Opcode:
    mnemonic, _, mode_name = cell.lstrip("*").partition(":")
    mode = _MODES[mode_name]
    access = _ACCESSES.get(mnemonic, Access.READ if mode.operand_size else Access.INTERNAL)
    return Opcode(code, mnemonic, mode, access, official=not cell.startswith("*"))


OPCODES: tuple[Opcode, ...] = tuple(_decode(*cell) for cell in enumerate(_MATRIX.split()))
