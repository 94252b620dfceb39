"""The debugger's panels, one to a file. Each has a `title`, takes a `Session` and can `draw`."""
