"""The PPU, with nothing clocked by the dot.

Whatever touches it first brings it up to date (`clock`), over any stretch at once. A place is a
dot counted from the top left of the picture, so the pre-render line's are negative.
"""
