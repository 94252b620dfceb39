"""Turns a ROM or raw bytes into source that assembles back to the same file.

`knowledge` and `log` hold what other files say of it. `placement` and `image` say where each byte
lies in memory, `references` where operands lead, `tracing` which bytes are code, `padding` which
are free, and `names` what to call them. All that only changes how the source reads: `lines`,
`writer` and `source` keep every byte.
"""
