"""Turns a ROM or raw bytes into source that assembles back to the same file.

`image` says where each byte lies in memory, `tracing` which bytes are code, and `names` what to
call them. Those are guesses that only change how the source reads: `source` keeps every byte.
"""
