"""The console's ports, under the names that NES programmers know them by."""

PORT_NAMES = {
    first + index: name
    for first, names in {
        0x2000: "PPUCTRL PPUMASK PPUSTATUS OAMADDR OAMDATA PPUSCROLL PPUADDR PPUDATA",
        0x4000: "SQ1_VOL SQ1_SWEEP SQ1_LO SQ1_HI SQ2_VOL SQ2_SWEEP SQ2_LO SQ2_HI TRI_LINEAR",
        0x400A: "TRI_LO TRI_HI NOISE_VOL",
        0x400E: "NOISE_LO NOISE_HI DMC_FREQ DMC_RAW DMC_START DMC_LEN OAMDMA SND_CHN JOY1 JOY2",
    }.items()
    for index, name in enumerate(names.split())
}
