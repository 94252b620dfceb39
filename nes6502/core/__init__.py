"""The jitted machine. It knows one record of plain data, and nothing of files or symbols.

Each function takes that record as `nes`. `record.py` lays it out, `cpu.py` has the instructions'
bus cycles, `bus.py` clocks the devices, and `engine.py` is the run loop.
"""
