"""The symbol files of other tools: Mesen's .mlb, FCEUX's .nl, ld65's .dbg and VICE labels."""

from romkit.symbol_files.model import Comment, Label, Symbols
from romkit.symbol_files.reading import (
    SymbolFileWarning,
    read_all_symbols,
    read_symbols,
    symbols_beside,
)
from romkit.symbol_files.writing import labels_of, symbol_files

__all__ = [
    "Comment",
    "Label",
    "SymbolFileWarning",
    "Symbols",
    "labels_of",
    "read_all_symbols",
    "read_symbols",
    "symbol_files",
    "symbols_beside",
]
