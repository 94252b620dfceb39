"""An assembler for asm6f's language.

`sources` and `syntax` turn files into statements, once. `flow` then runs them pass after pass,
each with a fresh `state.Pass`, until `assembly` sees that no symbol has moved.
"""
