import pytest

from nes6502.debug import Debugger
from nes6502.ui.debugger.glossary import MEANINGS, explain_word, find_symbol
from nes6502.ui.debugger.listing import Disassembly, SourceListing, tokens
from romkit.opcodes import OPCODES

PROGRAM = """\
        macro twice
        inx
        inx
        endm
        org $0200
Start:  twice
        twice
@wait:  bne @wait                       ; far away
        db "a                          ; b"
"""


@pytest.fixture
def debugger(tmp_path):
    (tmp_path / "program.asm").write_text(PROGRAM)
    return Debugger(tmp_path / "program.asm")


def test_every_mnemonic_has_a_meaning():
    assert set(MEANINGS) == {opcode.mnemonic for opcode in OPCODES}


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("@look: LDA State,x ; lda", "label mnemonic word sign word comment"),
        ("SIZE = $10", "word sign number"),
        ('  db ";", 2', "directive text sign number"),
    ],
)
def test_syntax_colours(line, kinds):
    assert [kind for _, _, kind in tokens(line)] == kinds.split()


def test_cycles_of_macros_and_branches(debugger):
    listing = SourceListing(debugger, debugger.source.files[0])
    assert [listing.line(index).cycles for index in (1, 4, 5, 7)] == ["2", "", "4", "2-4"]


def test_comments_are_drawn_in_but_strings_are_not(debugger):
    listing = SourceListing(debugger, debugger.source.files[0])
    assert listing.line(7).spans[-1][:2] == (26, "; far away")
    assert listing.line(8).spans[-1][1] in PROGRAM


def test_a_local_label_is_explained_in_its_scope(debugger):
    listing = SourceListing(debugger, debugger.source.files[0])
    symbol = find_symbol(debugger, "@wait", listing.scope(7))
    assert explain_word(debugger, "@wait", symbol).startswith("Start@wait is at $0204")


def test_disassembly_follows_a_poke(debugger):
    listing = Disassembly(debugger, 0x200)
    debugger.poke(0x200, 0xC8)
    listing.refresh()
    assert listing.line(listing.index_of(0x200)).word_at(8) == "iny"
