"""Respells the ids, labels and file names that standoff cannot hold."""

import re
import warnings
from collections.abc import Hashable, Iterable
from hashlib import sha256

from ...text.dict_form import free_ids
from ...text.document import Document

_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.~]')
_WINDOWS_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).", re.I)
_LONGEST_NAME = 200  # bytes; file systems allow 255


class Ids:
    """Keeps each id that standoff allows, and replaces the others with unused ones."""

    def __init__(self, wanted: Iterable[str | None]) -> None:
        taken = {id_ for id_ in wanted if id_}
        self._free = {prefix: free_ids(prefix, taken) for prefix in "TERAMN#"}
        self._given: dict[Hashable, str] = {}
        self._used: set[str] = set()

    def claim(self, prefixes: str, id_: str | None, key: Hashable = None) -> str:
        """The id to write, which begins with one of `prefixes`. One `key` always gets the same."""
        if key is not None and key in self._given:
            return self._given[key]
        if id_ and re.fullmatch(rf"[{prefixes}][A-Za-z]*\d[\w.-]*", id_) and id_ not in self._used:
            written = id_
        else:
            written = next(self._free[prefixes[0]])
            if id_ and id_ not in self._used:
                warn("ids that standoff does not allow are renumbered as T1, E1 and so on")
        self._used.add(written)
        self._given[key] = written
        return written


def label(name: str, forbidden: str = r"\s") -> str:
    """A type, role or database id as one word."""
    word = re.sub(f"[{forbidden}]", "_", name) or "_"
    if word != name:
        warn(f"standoff cannot hold the label {name!r}, so it is written as {word}")
    return word


def free_text(text: str) -> str:
    """A note, name or value on one line."""
    line = re.sub(r"\r\n|[\r\n]", " ", text)
    if line != text:
        warn("line breaks in notes, names and values are written as spaces")
    return line


def file_stem(document: Document) -> str:
    """The id with unsafe characters percent-encoded. With no id, a digest of the text."""
    if not document.id:
        return f"document-{_digest(document.text)}"
    stem = document.id
    for pattern in (_UNSAFE_IN_FILE_NAME, _WINDOWS_DEVICE):
        stem = pattern.sub(lambda match: f"%{ord(match[0]):02X}", stem)
    if len(stem.encode()) > _LONGEST_NAME:
        stem = f"{stem[:40]}-{_digest(document.id)}"
    if stem != document.id:
        warn("document ids that cannot be file names are respelled, as a%2Fb for a/b")
    return stem


def warn(message: str) -> None:
    warnings.warn(f"{message}; JSONL keeps everything as it is.", stacklevel=1)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]
