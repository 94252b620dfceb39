"""What the tests of the pit cartridge share."""

RACK, TOLL, CHARM, OVER, SECRETS = range(5)
STAR, DIAMOND, SKULL = range(3)
PENNY, BAT, BAILIFF = range(1, 4)
FOES = 12


def text(nes, routine):
    nes.call(routine)
    return " ".join(nes.mem.read("Line", 26).decode("latin-1").split())


def place_foes(nes, places, health=250, kind=PENNY):
    """Places are from the player."""
    nes.mem["FoeKind"] = [kind] * len(places) + [0] * (FOES - len(places))
    nes.mem["FoeHealth"] = nes.mem["FoeDue"] = [health] * FOES
    nes.mem["FoeRising"] = nes.mem["FoeFlash"] = [0] * FOES
    for foe, (across, down) in enumerate(places):
        nes.mem[f"FoeX+{foe}"] = nes.mem["PlayerX"] + across
        nes.mem[f"FoeY+{foe}"] = nes.mem["PlayerY"] + down


def spin(nes, *symbols):
    """Makes the next spin show these symbols, or with none jam, and runs to its result."""

    def draw(nes):
        nes.mem["Jammed"], nes.mem["Drawn"] = int(not symbols), list(symbols or (0, 0, 0))

    nes.replace("Draw", draw)
    nes.run_frames(1)
    while nes.mem["ResultTimer"] != nes.symbols["RESULT_FRAMES"]:
        nes.run_frames(1)


def end_toll(nes):
    nes.write_word("RoundTimer", 0)
    while nes.mem["Phase"] == TOLL:
        nes.run_frames(1)
