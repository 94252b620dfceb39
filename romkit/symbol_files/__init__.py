"""The symbol files of other tools: Mesen's .mlb, FCEUX's .nl, ld65's .dbg and VICE labels."""

from typing import TYPE_CHECKING

from romkit.lazy import lazy_attributes
from romkit.symbol_files.model import Comment, Label, SymbolFileWarning, Symbols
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

if TYPE_CHECKING:
    from romkit.symbol_files.reading import read_all_symbols, read_symbols, symbols_beside
else:
    __getattr__, __dir__ = lazy_attributes(
        __name__, dict.fromkeys(("read_all_symbols", "read_symbols", "symbols_beside"), "reading")
    )
