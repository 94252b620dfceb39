"""The jitted machine. It knows one record of plain data, and nothing of files or symbols."""
