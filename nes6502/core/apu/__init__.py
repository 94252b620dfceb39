"""The APU. Its counters catch up when a port is touched or an event is due.

A run makes no samples. While someone listens it logs each change to what a channel plays, and
`mixer` makes the sound from that log.
"""
