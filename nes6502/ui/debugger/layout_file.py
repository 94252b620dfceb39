"""The file that remembers how the panels were left."""

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from romkit.errors import Error
from romkit.files import read_text
from romkit.outputs import write_whole

_CLOSED = "; closed: "  # To ImGui, this line of its settings is a comment.
_ID = r"0x(?!0{8})[0-9A-F]{8}"
_PLACE = r"Pos=-?\d{1,4},-?\d{1,4}"
_SIZE = r"[1-9]\d{0,3},[1-9]\d{0,3}"
_WINDOW = re.compile(
    rf"\[Window\]\[(?P<title>.*)\]\n{_PLACE}\nSize={_SIZE}\nCollapsed=[01]"
    rf"(?:\nDockId=(?P<node>{_ID})(?:,\d{{1,2}})?)?$",
    re.MULTILINE,
)
_NODE = re.compile(
    rf" *(?P<kind>DockSpace|DockNode) +ID=(?P<id>{_ID})"
    rf"(?: Parent=(?P<parent>{_ID}) SizeRef={_SIZE}|(?: Window={_ID})? {_PLACE} Size={_SIZE})"
    rf"(?P<split> Split=[XY])?(?: (?:CentralNode|HiddenTabBar)=1)*(?: Selected={_ID})?"
)
_NODES_HEADING = "[Docking][Data]\n"


class StoredLayout(NamedTuple):
    settings: str = ""  # ImGui's own
    closed: frozenset[str] = frozenset()  # panels' titles


def write_layout(path: Path, layout: StoredLayout) -> None:
    with contextlib.suppress(OSError, Error):  # A read-only home is no reason to stop.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, f"{_CLOSED}{','.join(sorted(layout.closed))}\n{layout.settings}")


def read_layout(path: Path, groups: Sequence[Sequence[str]], dock_space: int) -> StoredLayout:
    """The empty layout if the file is missing or damaged. A panel that is newer than the file
    joins another of its group.

    ImGui trusts its settings and crashes on bad ones, so it gets only what has been checked.
    """
    try:
        text = read_text(path)
    except Error:
        return StoredLayout()
    titles = [title for group in groups for title in group]
    head, _, tail = text.partition(_NODES_HEADING)
    windows = {each["title"]: each for each in _WINDOW.finditer(head) if each["title"] in titles}
    lines = tail.rstrip().split("\n")
    leaves = _leaves(lines, f"0x{dock_space:08X}")
    if not leaves or any(each["node"] not in (None, *leaves) for each in windows.values()):
        return StoredLayout()
    sections = [each[0] for each in windows.values()]
    for group in groups:
        if not (known := next(filter(None, map(windows.get, group)), None)):
            return StoredLayout()
        settings = re.sub(r"(DockId=\w+),\d+", r"\1", known[0].partition("\n")[2])
        sections += [f"[Window][{title}]\n{settings}" for title in group if title not in windows]
    sections.append(_NODES_HEADING + "\n".join(lines))
    closed = text.partition("\n")[0].removeprefix(_CLOSED).split(",")
    return StoredLayout("\n\n".join(sections) + "\n", frozenset(closed).intersection(titles))


def _leaves(lines: list[str], dock_space: str) -> set[str]:
    """The nodes that can hold panels; none unless the lines are sound trees of splits in two."""
    is_split: dict[str, bool] = {}
    children = Counter[str]()
    for line in lines:
        if not (node := _NODE.fullmatch(line)) or node["id"] in is_split:
            return set()
        parent, is_space = node["parent"], node["kind"] == "DockSpace"
        if is_space != (node["id"] == dock_space) or (parent and is_space):
            return set()
        if parent and not is_split.get(parent):
            return set()
        children[parent] += 1
        is_split[node["id"]] = bool(node["split"])
    if dock_space not in is_split or any(children[id] != 2 * is_split[id] for id in is_split):
        return set()
    return {id for id in is_split if not is_split[id]}
