"""Follows a value back through the history, to the bytes of ROM, presses and pokes that made it.

`flows` says what each instruction makes from what, and `guards` which branches led to it. `walk`
follows both, `wording` names what it meets, and `trail` is the answer.
"""
