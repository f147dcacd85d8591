"""A JSONL file that grows shard by shard, and the ledger that lets a killed run go on.

The ledger's first line says what the run is. Each later line vouches for the bytes of one shard,
and is written only once they are on disk. What follows the last of them is a torn write.
"""

import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..formats.jsonl import to_line
from .shards import Shard

_LINE_START = b'{"id": '


class Journal:
    def __init__(self, results: Path, ledger: Path) -> None:
        self.results, self.ledger = results, ledger
        self.records = self.documents = self.position = 0

    def identity(self) -> dict[str, Any] | None:
        """What the ledger's run was given, or `None` if there was none."""
        return next(self._entries(), None)

    def reached(self, stage: str) -> bool:
        return any(entry.get("stage") == stage for entry in self._entries())

    def faults(self) -> Iterator[str]:
        return (fault for entry in self._entries() for fault in entry.get("faults", ()))

    def start(self, identity: dict[str, Any]) -> None:
        self.ledger.unlink(missing_ok=True)
        self.results.write_bytes(b"")
        self._note(identity)

    def recover(self) -> bool:
        """Take up the ledger's run. False, with nothing changed, if the results are not its own."""
        with self.results.open("rb") as file:
            for entry in self._entries():
                if "bytes" in entry and zlib.crc32(file.read(entry["bytes"])) != entry["crc"]:
                    return False
            size, tail = file.tell(), file.read(len(_LINE_START))
        if tail and (self.reached("annotated") or not _LINE_START.startswith(tail.rstrip(b"\0"))):
            return False
        if tail:
            os.truncate(self.results, size)
        self.read_counts()
        return True

    def read_counts(self) -> None:
        """Also drops a torn last line of the ledger."""
        size = 0
        for entry in self._entries():
            size += len(_line(entry))
            if "bytes" in entry:
                self._count(entry)
        os.truncate(self.ledger, size)

    def add(self, shard: Shard) -> None:
        data = "".join(f"{to_line(document)}\n" for document in shard.documents).encode()
        _append(self.results, data)
        entry = {
            "documents": len(shard.documents),
            "faults": shard.faults,
            "position": shard.position,
            "bytes": len(data),
            "crc": zlib.crc32(data),
        }
        self._note(entry)
        self._count(entry)

    def reach(self, stage: str) -> None:
        self._note({"stage": stage})

    def _count(self, entry: dict[str, Any]) -> None:
        self.documents += entry["documents"]
        self.records += entry["documents"] + len(entry["faults"])
        self.position = entry["position"]

    def _note(self, entry: dict[str, Any]) -> None:
        _append(self.ledger, _line(entry))

    def _entries(self) -> Iterator[dict[str, Any]]:
        if not self.ledger.exists():
            return
        with self.ledger.open("rb") as file:
            for line in file:
                try:
                    entry = json.loads(line)
                except ValueError:
                    return
                if line.endswith(b"\n"):
                    yield entry


def _line(entry: dict[str, Any]) -> bytes:
    return f"{json.dumps(entry)}\n".encode()


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
