"""The built-in games' source, art and descriptions, and the reading of users' own."""
