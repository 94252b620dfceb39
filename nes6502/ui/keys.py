"""Which key does what. Keys go by pyglet's names for them."""

PAD_KEYS = {
    "A": ("SPACE", "X", "A"),
    "B": ("Z",),
    "Start": ("ENTER", "NUM_ENTER"),
    "Select": ("TAB",),
    "Up": ("UP",),
    "Down": ("DOWN",),
    "Left": ("LEFT",),
    "Right": ("RIGHT",),
}

PAUSE, RESET, MUTE, FULL_SCREEN, QUIT = "P", "R", "M", "F", "ESCAPE"
