"""The core's part in a search of inputs. It is compiled when a search first needs it.

A search holds millions of machines, so each is *packed*: only the words of the record in which it
differs from the *base*, the machine that the search began with. See `packing`.
"""
