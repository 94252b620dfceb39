"""Follows a value back through the history, to the bytes of ROM, presses and pokes that made it.

`flows` says what each instruction makes from what, and `guards` which branches led to it. `walk`
follows both from where `asking` starts it, making steps with `folding` and sources with `ends`.
`wording` names those, `trail` is the answer, and `tree` lays it out.
"""
