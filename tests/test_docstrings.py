"""Each public name's docstring has an example, and every example does what it shows."""

import doctest
import importlib
import inspect
import re
import shutil
from functools import cached_property
from pathlib import Path

import pytest
from cc65 import SUMS, build
from python_names import PACKAGES, members
from shown_names import PAGES, read

import nes6502
import romkit
from nes6502 import debug, lab
from nes6502.testing import Workbench

ROOT = Path(__file__).parents[1]
CLASSES = [
    nes6502.Machine,
    debug.Debugger,
    debug.RamSearch,
    Workbench,
    lab.Odds,
    lab.Skill,
    lab.Chances,
    lab.SearchResult,
    lab.ExperimentReport,
]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("nes6502", "romkit")
    for path in sorted((ROOT / package).rglob("*.py"))
    if b">>> " in path.read_bytes()
]


def examples_of(thing):
    found = doctest.DocTestParser().get_examples(inspect.getdoc(thing) or "")
    return "".join(each.source for each in found)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_are_true(module, nes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    nes.running_test = nes.running_test._replace(folder=tmp_path, update_screens=False)
    runner = doctest.DocTestRunner(verbose=False)
    for docstring in doctest.DocTestFinder().find(importlib.import_module(module), globs={}):
        if "sums.nes" in docstring.docstring:
            if not shutil.which("cc65"):
                continue
            build(tmp_path, {"sums.c": SUMS.read_text()})
        if docstring.examples:
            docstring.globs.update(nes6502=nes6502, romkit=romkit, nes=nes.fork())
            runner.run(docstring)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_each_public_name_is_listed_and_has_an_example(package):
    assert set(package.__all__) <= set(dir(package))
    assert [name for name, value in members(package).items() if not examples_of(value)] == []


@pytest.fixture(scope="module")
def shown():
    return {member for page, text in PAGES.items() for member in read(page, text)[1]}


def has_an_example(owner, name):
    """A plain attribute has no docstring, so its class's example has to use it."""
    member = members(owner)[name]
    if inspect.isfunction(member) or isinstance(member, property | cached_property):
        return bool(examples_of(member))
    return any(re.search(rf"\.{name}\b", examples_of(kind)) for kind in owner.__mro__)


@pytest.mark.parametrize("owner", CLASSES, ids=lambda owner: owner.__name__)
def test_each_member_that_the_docs_show_has_an_example(owner, shown):
    names = sorted(name for kind, name in shown if kind is owner)
    assert names and [name for name in names if not has_an_example(owner, name)] == []
