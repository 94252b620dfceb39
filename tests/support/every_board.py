"""A header for each cartridge in the table of boards, so that tests take in any new one."""

from itertools import product

from romkit.boards import BOARDS, DISK_SYSTEM
from romkit.ines import Rom

REGIONS = ("ntsc", "pal", "dendy")


def _header_for(board):
    for nes2, submapper, battery in product((False, True), range(8), (False, True)):
        header = {"mapper": board.mapper, "nes2": nes2, "submapper": submapper * nes2}
        header |= {"battery": battery, "prg_ram_size": board.ram_sizes[1]}
        if Rom(b"", **header).board is board:
            return header
    raise AssertionError(f"no header leads to {board}")


HEADERS = {
    f"{index}-{board.file}": _header_for(board)
    for index, board in enumerate(BOARDS)
    if board.file and board is not DISK_SYSTEM
}
UNLOCK = [(0xC000, 1), (0x9555, 0xAA), (0xC000, 0), (0xAAAA, 0x55), (0xC000, 1)]


def some_writes(random):
    """Those that mean something to one board are noise to the others."""
    byte, rom = random.randrange(256), random.randrange(0x8000, 0x10000)
    ports = [0x5000, 0x6000, 0x7FFD, 0x7FFE, 0x8000, 0x8001, 0xA000, 0xA001, 0xC000, 0xC001, 0xE001]
    return random.choice(
        [
            [(rom, byte)],
            [(random.choice(ports), byte)],
            [(0x8000, byte | 0x20), (0xA001, random.choice([0x30, 0x80, 0xC0, 0xF0]))],
            [(0x8000, 0x80), *((rom, byte >> bit & 1) for bit in range(5))],
            [(0x8000, 0x80), *((0xA000, byte >> bit & 1) for bit in range(5))],
            [(0x8000, 8), (0xA000, byte | 0x40)],
            [
                (0x8000, random.choice([8, 8, 13, 14, 15])),
                (0xA000, byte | random.choice([0, 0x81])),
            ],
            [(0xE000, 0), (0xC000, byte % 3 * 20), (0xC001, 0), (0xE001, 0)],
            [*UNLOCK, (0x9555, 0xA0), (0xC000, byte % 3), (0x9000, byte)],
            [*UNLOCK, (0x9555, 0x80), *UNLOCK, (0x9000, 0x30)],
            [*UNLOCK, (0x9555, 0x90), (0x6000, 0), (0x8000, 0xF0)],
            [(0x4010, 0x4F), (0x4015, byte)],
        ]
    )
