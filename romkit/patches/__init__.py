"""Patches to files, in the two formats that ROM hacks are shared in."""

import warnings
from pathlib import Path
from types import ModuleType

from romkit import ines
from romkit.errors import Error
from romkit.files import FileKind, note_reads, read_bytes
from romkit.patches import bps, ips

_FORMATS = {".ips": ips, ".bps": bps}
_LARGEST_PATCH = 2 * ines.MAX_FILE_SIZE


def apply_patch(path: Path, original: bytes, headerless: bool = False) -> bytes:
    """A BPS patch says by its checksum whether it counts the header. Of IPS, the caller must."""
    patch = read_bytes(path, _LARGEST_PATCH)
    note_reads({path: FileKind.PATCH})
    header = original[: ines.HEADER_SIZE] if ines.is_ines(original) else b""
    body = original[len(header) :]
    format: ModuleType
    try:
        if patch.startswith(bps.MAGIC):
            format, headerless = bps, bps.is_for(patch, body)
            # Most patches were made before ROMs were given NES 2.0 headers.
            older = header[:7] + bytes(byte & 0xF0 for byte in header[7:8]).ljust(9, b"\0") + body
            original = older if header and bps.is_for(patch, older) else original
        elif patch.startswith(ips.MAGIC):
            format = ips
        else:
            raise Error("it is neither an IPS nor a BPS patch" if patch else "it is empty")
        result: bytes = format.apply(patch, body if headerless else original)
    except Error as error:
        raise Error(f"cannot apply {path}: {error}") from None
    if headerless:
        return result if ines.is_ines(result) else header + result
    if header and format is ips and not ines.is_ines(result):
        warnings.warn(
            f"{path} writes over the ROM's header. If it is for a ROM with none, apply it with"
            " `romkit patch --headerless`",
            stacklevel=2,
        )
    return result


def make_patch(path: Path, old: bytes, new: bytes) -> bytes:
    """In the format that the name promises."""
    if not (format := _FORMATS.get(path.suffix.lower())):
        raise Error(f"the name of a patch says its format, so {path} should end in .ips or .bps")
    patch: bytes = format.make(old, new)
    return patch
