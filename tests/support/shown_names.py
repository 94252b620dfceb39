"""Reads each name, member, argument, key and option in the docs, and finds it in the code."""

import re
import textwrap
from itertools import groupby
from pathlib import Path

import option_names
from passages import blocks, passages
from python_names import Section, Unplaced, looks_like_python, members

import nes6502
import romkit
from nes6502 import Machine, debug, lab
from nes6502.lab.experiments.definition import ConditionTable, ExperimentFile, PathTable
from nes6502.program.description import Description, Reels
from nes6502.program.measures import Measures
from nes6502.storage.start import StartOptions
from nes6502.testing import Workbench
from romkit.assembler import syntax
from romkit.expressions import ExpressionError

ROOT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if path.name != "architecture.md"  # it is about the insides
}

# Where all code is Python, and whose names it is. A heading of None stands for the rest of a page.
OWNERS = {
    ("python.md", None): (nes6502, Machine),
    ("python.md", "Expressions"): (),
    ("debugger-api.md", None): (debug.Debugger,),
    ("debugger-api.md", "Breakpoints"): (debug.Debugger, ExpressionError),
    ("debugger-api.md", "RAM search"): (debug.RamSearch, debug.Debugger),
    ("why.md", "From Python"): (debug.Debugger, debug.Trail, debug.Source),
    ("testing.md", "Helpers"): (Workbench,),
    ("checking.md", "In pytest"): (Workbench,),
    ("odds.md", "From Python"): (lab,),
    ("search.md", "From Python"): (lab, lab.SearchResult),
    ("experiments.md", "From Python"): (lab, lab.ExperimentReport),
    ("assembler.md", "From Python"): (romkit, romkit.Assembly),
}
# Tables whose first column is not Python, and all that it can hold.
KEYS = {
    ("descriptions.md", "Game descriptions"): {"format", "base", *members(Description)},
    ("descriptions.md", "`[reels]`"): set(members(Reels)),
    ("descriptions.md", "`[measure]`"): set(members(Measures)),
    ("experiments.md", "The file"): {"format", *members(ExperimentFile), *members(ConditionTable)},
    ("experiments.md", "Drawing a path"): set(members(PathTable)),
    ("assembler.md", "Directives"): {"name", "$", *syntax.KEYWORDS},
}
# Code that only looks like a name or an option of ours, on a page or in one section.
SUFFIX = re.compile(r"\.(asm|bps|cdl|fm2|ips|names|nes|png|recording|sav|state|tbl|toml|wav|zip)")
OTHER_WORDS = {
    "assembler.md": {"Path", "@loop", "Reset", "Reset@loop", "ignorenl", "enum", "rept"},
    "cartridges.md": {"TimingError", "AimError"},
    "checking.md": {"frames", "lag", "nested-nmi", "hang", "busy-hang"},
    "debugger-api.md": {"show", "db"},
    ("debugger-api.md", "Breakpoints"): {"address", "value"},
    "experiments.md": {"concurrent.futures", "get_executor()"},
    "files.md": {"nes6502 state", "nes6502 recording"},
    "c.md": {"TILE_AT(2, 3)", "-g", "-O", "-D", "-Oirs", "-Cl", "--dbgfile", "--signed-chars"},
    "why.md": {"rom", "pad", "poke", "port", "start"},
    "python.md": {"org", "float32", "uint8", "=="},
}
# The docs' words for arguments that have other names.
PLACEHOLDERS = {"load": {"name": "source", "game": "source"}, "call": {"key": "name"}}


def owners_of(page, heading):
    return OWNERS.get((page, heading), OWNERS.get((page, None), ()))


def commands_of(page, heading, text):
    """Those whose options a section lists."""
    if page == "disassembler.md":
        return ["romkit dis"]
    if heading == "Starting a game":
        linking = [each.heading for each in passages(text) if "(#starting-a-game)" in each.text]
        return option_names.named_in(" ".join(linking))
    return option_names.named_in(heading) if page == "commands.md" else []


def check_span(page, text, passage, span, section):
    where, code = (page, passage.heading), span.code
    other_words = {*OTHER_WORDS.get(page, ()), *OTHER_WORDS.get(where, ())}
    is_mnemonic = code.isupper() and code.lower() in syntax.MNEMONICS
    if is_mnemonic or SUFFIX.fullmatch(code) or code in other_words:
        return
    if option_names.is_command(code):
        option_names.check_command(code)
    elif option_names.is_option(code):
        own = commands_of(*where, text)
        named = option_names.named_in(passage.text)
        if span.is_subject and own:
            # A row that is for several commands names those for which it does not hold.
            option_names.check_options(
                code, [each for each in own if each not in named] or own, all
            )
        else:
            option_names.check_options(
                code, [*own, *named] if own else option_names.commands(), any
            )
    elif "marker also takes" in span.before:
        if code.partition("=")[0] not in {
            "patches",
            "region",
            "bios",
            "ram",
            *StartOptions.__annotations__,
        }:
            raise Unplaced("the marker does not take it")
    elif owners_of(*where) or looks_like_python(code):
        section.place(span)
    elif span.is_subject and where in KEYS:
        if code.split()[0] not in KEYS[where]:
            raise Unplaced("there is no such key")
    elif span.is_subject and re.search("Python|pytest", passage.heading):
        raise Unplaced("OWNERS does not say whose names this section has")


def read(page, text):
    """What the text shows that does not exist, and the (owner, name) of each member that does."""
    found, shown = [], set()

    def attempt(code, check, *arguments):
        try:
            check(*arguments)
        except Unplaced as why:
            found.append(f"{page}: `{code}`: {why}")

    for heading, group in groupby(passages(text), lambda passage: passage.heading):
        section = Section(owners_of(page, heading) or (Workbench, debug.Debugger), PLACEHOLDERS)
        for passage in group:
            section.start_passage()
            for span in passage.spans:
                attempt(span.code, check_span, page, text, passage, span, section)
        shown |= section.shown
    # test_docs.py runs the examples, all but the commands in blocks with no language.
    for line in textwrap.dedent("".join(blocks(text, "sh", ""))).splitlines():
        if option_names.is_command(line := line.strip()):
            attempt(line, option_names.check_command, line)
    return found, shown
