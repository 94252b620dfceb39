"""Cartridge boards: mappers 0 (NROM), 1 (MMC1), 2 (UxROM), 3 (CNROM) and 4 (MMC3)."""

from nes6502.core import state
from nes6502.core.intrinsics import copy_bytes
from nes6502.core.jit import jit
from nes6502.core.state import CHR_BANK, PRG_BANK, State

_MMC1, _UXROM, _CNROM, _MMC3 = 1, 2, 3, 4
_MMC1_FIX_LAST_BANK = 0x0C


@jit
def _banks_in_slot(s: State, slot: int) -> tuple[int, int]:
    """The 8 KiB PRG bank in `slot` & 3 and the 1 KiB CHR bank in `slot`; negative from the end."""
    cart, mapper = s.cart, s.board.mapper
    registers = cart.registers
    prg = slot & 3
    chr = slot
    if mapper == _MMC1:
        control = registers[0] ^ _MMC1_FIX_LAST_BANK  # stored so that zero is the power-on state
        bank, upper = registers[3] & 0x0F, prg >> 1
        if not control & 0x08:
            bank = bank & 0x0E | upper
        elif upper == control >> 2 & 1:
            bank = 0x0F * upper
        # Boards of 512 KiB take the top address line from the CHR register.
        prg = (bank | registers[1] & 0x10) * 2 + (slot & 1)
        if control & 0x10:
            chr = registers[1 + (slot >> 2 & 1)] * 4 + (slot & 3)
        else:
            chr = (registers[1] & 0x1E) * 4 + slot
    elif mapper == _UXROM:
        prg += registers[0] * 2 if prg < 2 else -4
    elif mapper == _CNROM:
        chr += registers[0] * 8
    elif mapper == _MMC3:
        if cart.select & 0x40 and not prg & 1:
            prg ^= 2
        prg = registers[6 + prg & 7] if prg < 2 else prg - 4
        chr ^= cart.select >> 5 & 4
        chr = registers[chr >> 1 & 7] & 0xFE | chr & 1 if chr < 4 else registers[chr - 2 & 7]
    return prg, chr


@jit
def remap(s: State) -> None:
    """Works out the banks from the mapper's registers, and copies in the PRG banks that moved."""
    for slot in range(8):
        prg, chr = _banks_in_slot(s, slot)
        s.cart.chr_banks[slot] = chr * CHR_BANK % s.board.chr_size
        if slot < 4:
            offset = s.cart.prg_banks[slot] = prg * PRG_BANK % s.board.prg_size
            if s.job.loaded_banks[slot] != offset:
                s.job.loaded_banks[slot] = offset
                source = offset & state.PRG_SIZE - PRG_BANK
                copy_bytes(s.memory, 0x8000 + slot * PRG_BANK, s.prg, source, PRG_BANK)


@jit
def write_register(s: State, address: int, value: int) -> bool:
    """A write to $8000-$FFFF. True if banks may have moved."""
    cart, mapper = s.cart, s.board.mapper
    if mapper == _MMC1:
        # The chip ignores the second of two writes on consecutive cycles.
        consecutive = s.regs.cycles == cart.last_write_at + 1
        cart.last_write_at = s.regs.cycles
        if value & 0x80:
            cart.registers[0] &= ~_MMC1_FIX_LAST_BANK
        elif consecutive:
            return False
        else:
            cart.shift = cart.shift >> 1 | (value & 1) << 4
            cart.select += 1
            if cart.select < 5:
                return False
            if address < 0xA000:
                cart.mirroring = cart.shift & 3
                cart.shift ^= _MMC1_FIX_LAST_BANK
            cart.registers[address >> 13 & 3] = cart.shift
        cart.shift = cart.select = 0
    elif mapper == _MMC3:
        address &= 0xE001
        if address == 0x8000:
            cart.select = value
        elif address == 0x8001:
            cart.registers[cart.select & 7] = value
        elif address == 0xA000 and cart.mirroring != state.FOUR_SCREEN:
            cart.mirroring = state.VERTICAL + (value & 1)
        elif address == 0xE001:
            s.job.unmodelled |= state.SCANLINE_IRQ
        return address < 0xA000
    elif mapper:
        cart.registers[0] = value
    return bool(mapper != 0)


def switch_in(s: State, slot: int, bank: int) -> None:
    """Sets the registers that put an 8 KiB PRG bank in a slot, if any can. It is not jitted."""
    cart, mapper = s.cart, s.board.mapper
    if mapper == _MMC1:
        registers, is_upper = cart.registers, slot >= 2
        control = registers[0] ^ _MMC1_FIX_LAST_BANK
        if s.board.prg_size > 0x40000:
            registers[1] = (registers[1] & 0x0F) | ((bank >> 1) & 0x10)
        is_last = (bank >> 1) == min((bank >> 1) | 0x0F, (s.board.prg_size >> 14) - 1)
        if not control & 0x08 and bank & 3 == slot:
            mode = control & 0x0C
        else:
            mode = 0x08 if is_upper and not is_last else _MMC1_FIX_LAST_BANK
        if not (is_upper and mode == _MMC1_FIX_LAST_BANK):
            registers[3] = (registers[3] & 0x10) | ((bank >> 1) & 0x0F)
        registers[0] = ((control & 0x13) | mode) ^ _MMC1_FIX_LAST_BANK
    elif mapper == _UXROM and slot < 2:
        cart.registers[0] = bank >> 1
    elif mapper == _MMC3 and slot == 1:
        cart.registers[7] = bank
    elif mapper == _MMC3 and slot != 3:
        is_second_last = bank == s.board.prg_size // PRG_BANK - 2
        cart.select = (cart.select & 0xBF) | (0x40 if (slot == 0) == is_second_last else 0)
        if not is_second_last:
            cart.registers[6] = bank
