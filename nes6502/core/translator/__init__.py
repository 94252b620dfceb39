"""Makes machine code of the stretches of a bank of ROM that a program has run.

`regions` finds the stretches. `writing` strings together the LLVM code of their instructions,
which `forms` has from the one description of the CPU. `files` keeps the result in the cache.
`making` does all that for a bank, in a helper process that reads programs' `wishes`.
"""
