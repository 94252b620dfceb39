"""What was loaded: a game's bytes, its description, its names and its source."""

DEFAULT_GAME = "doki"
