"""Documents in JSON, as input to a model: our dict form or BioC, by lines or in lists."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..text.dict_form import from_dict
from ..text.errors import InputError
from .bioc import from_bioc
from .records import MAX_RECORD, TOO_LARGE, Record, Source, citation

_LISTS_OF_DOCUMENTS = ("documents", "PubTator3")
_VISIBLE = re.compile(r"\S")


def read_json_lines(source: Source) -> Iterator[Record]:
    for number, line in source.lines():
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too deep or too long")
                yield source.fault(number, f"not JSON ({cause}); write one object on each line.")
            else:
                yield from _records(source, row, number, number)


def read_json(source: Source) -> Iterator[Record]:
    """One document, a list, or BioC collections, which are never held in memory whole."""
    cursor = _Cursor(source)
    number = 0
    while cursor.peek():
        for line, row in cursor.objects():
            number += 1
            yield from _records(source, row, line, number)


def _records(source: Source, row: Any, line: int, number: int) -> Iterator[Record]:
    if not isinstance(row, dict):
        yield source.fault(line, f'a document is an object with a "text", not {row!r:.40}.')
        return
    for key in _LISTS_OF_DOCUMENTS:
        if isinstance(row.get(key), list):
            for item in row[key]:
                yield from _records(source, item, line, number)
            return
    ids = (row.get("id"), row.get("pmid"), row.get("PMID"), f"{source.stem}-{number}")
    id_ = next(str(id_) for id_ in ids if id_ not in (None, ""))
    parts = [row.get("title"), row.get("abstract")]
    try:
        if "text" not in row and "passages" in row:
            yield from_bioc({**row, "id": id_}, source.entities)
        elif "text" not in row and any(parts) and all(isinstance(p, str | None) for p in parts):
            yield citation(id_, *(part or "" for part in parts))
        else:
            entities = row.get("entities") if source.entities else None
            yield from_dict({"id": id_, "text": row.get("text"), "entities": entities})
    except InputError as error:
        yield source.fault(line, error)


class _Cursor:
    """Steps through the lists and objects around documents; `json` decodes all the rest."""

    def __init__(self, source: Source) -> None:
        self.source, self.file = source, source.text()
        self.buffer, self.at, self.line = "", 0, 1

    def objects(self, depth: int = 0) -> Iterator[tuple[int, Any]]:
        opening, line = self.peek(), self.line
        if opening == "[" and depth < 3:
            for _ in self._members("]"):
                yield from self.objects(depth + 1)
        elif opening == "{" and depth < 2:
            row, is_collection = {}, False
            for _ in self._members("}"):
                key = str(self._value())
                self._expect(":")
                if key in _LISTS_OF_DOCUMENTS and self.peek() == "[":
                    is_collection = True
                    yield from self.objects(depth + 1)
                else:
                    row[key] = self._value()
            if not is_collection:
                yield line, row
        else:
            yield line, self._value()

    def peek(self) -> str:
        """The next visible character, or nothing at the end."""
        while not (found := _VISIBLE.search(self.buffer, self.at)):
            self._move(len(self.buffer))
            if not self._read():
                return ""
        self._move(found.start())
        return found[0]

    def _members(self, closing: str) -> Iterator[None]:
        self._move(self.at + 1)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._expect(",")
        self._move(self.at + 1)

    def _expect(self, sign: str) -> None:
        if self.peek() != sign:
            raise self._broken(self.line, f"Expecting {sign!r}")
        self._move(self.at + 1)

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self.buffer, self.at)
            except json.JSONDecodeError as error:
                line = self.line + self.buffer.count("\n", self.at, error.pos)
                # No token spans lines, so more text cannot mend a fault on an earlier line.
                if "\n" in self.buffer[error.pos :] or not self._read():
                    raise self._broken(line, error.msg) from None
            except (ValueError, RecursionError):
                raise self._broken(self.line, "too deep or too long") from None
            else:
                # A number at the buffer's end may go on.
                if end < len(self.buffer) - 2 or not self._read():
                    self._move(end)
                    return value

    def _move(self, to: int) -> None:
        self.line += self.buffer.count("\n", self.at, to)
        self.at = to

    def _read(self) -> bool:
        waiting = len(self.buffer) - self.at
        if waiting > MAX_RECORD:
            raise self.source.fault(self.line, TOO_LARGE)
        if more := self.file.read(max(2**16, waiting)):
            self.buffer, self.at = self.buffer[self.at :] + more, 0
        return bool(more)

    def _broken(self, line: int, cause: str) -> InputError:
        return self.source.fault(
            line, f"the JSON is broken or cut short ({cause}), so the rest is unread; correct it."
        )
