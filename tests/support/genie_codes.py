"""Spells Game Genie codes."""


def code(address, value, compare=None):
    digits = [
        value & 15,
        value >> 4,
        address >> 4 & 15,
        address >> 12,
        address & 15,
        address >> 8 & 15,
    ]
    digits += [] if compare is None else [compare & 15, compare >> 4]
    following = digits[1:] + digits[:1]
    return "".join(
        "APZLGITYEOXUKSVN"[own & 7 | later & 8]
        for own, later in zip(digits, following, strict=True)
    )
