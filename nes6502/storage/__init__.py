"""Save states and recordings as files."""
