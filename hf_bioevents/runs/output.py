"""Where a run's results go, and whether what is there already may be continued or replaced."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..formats.inputs import InputFile
from ..formats.jsonl import read_jsonl
from ..formats.standoff import write_bionlp, write_brat
from ..formats.standoff.spelling import file_stem
from ..text.document import Document
from ..text.errors import InputError
from .journal import Journal

FOLDER_WRITERS = {"brat": write_brat, "bionlp": write_bionlp}

_REMEDY = "choose another --output, or add --overwrite to start again."


def input_digest(files: Sequence[InputFile], given_entities: bool) -> str:
    """Follows the files' order and content, but not their folder or their dates."""
    digest = hashlib.sha256()
    for file in files:
        digest.update(ascii(file.stem).encode())
        for path in [file.path, *(file.annotation_files() if given_entities else ())]:
            try:
                with path.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
            except OSError:
                digest.update(b"unreadable")  # Reading reports it.
    return digest.hexdigest()


class Output:
    """JSONL grows in place. Other formats gather as JSONL, and are written out at the end."""

    def __init__(self, path: Path, format_: str, overwrite: bool) -> None:
        self.path, self.format, self.overwrite = path, format_, overwrite
        real = path.resolve()
        self.state = real.parent / f".{real.name}.run"
        results = path if format_ == "jsonl" else self.state / "results.jsonl"
        self.journal = Journal(results, self.state / "ledger.jsonl")
        self.complete = False
        if path.exists() and format_ in FOLDER_WRITERS and not path.is_dir():
            raise InputError(f"{path} is a file; name a folder for --format {format_}.")
        if path.exists() and format_ not in FOLDER_WRITERS and not path.is_file():
            raise InputError(f"{path} is not a file; name one, such as results.{format_}.")
        if self._occupied() and not overwrite and self.journal.identity() is None:
            raise InputError(f"{path} already exists; {_REMEDY}")

    @contextmanager
    def claimed(self, identity: dict[str, Any]) -> Iterator[None]:
        """Hold the output for the run whose inputs and settings are `identity`."""
        self.state.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.state / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another run is writing {self.path}; wait for it.") from None
        with lock:
            identity = {**identity, "--format": self.format}
            if not (self._unfinished(identity) if self.overwrite else self._take_up(identity)):
                self.journal.start(identity)
            yield

    def finish(self) -> None:
        if self.complete:
            return
        self.journal.reach("annotated")
        if self.format == "jsonl":
            return
        documents = read_jsonl(self.journal.results)
        if self.format == "html":
            from ..view.page import write_html

            with self.path.open("w", encoding="utf-8") as stream:
                write_html(documents, stream)
        else:
            self._write_folder(documents)
        self.journal.reach("written")
        self.journal.results.unlink()

    def _occupied(self) -> bool:
        if self.path.is_dir():
            return any(not path.name.startswith(".") for path in self.path.iterdir())
        return self.path.exists() and self.path.stat().st_size > 0

    def _unfinished(self, identity: dict[str, Any]) -> bool:
        """A killed run goes on even under `--overwrite`, which is part of its command."""
        journal = self.journal
        same = journal.identity() == identity and journal.results.exists()
        return same and not journal.reached("annotated") and journal.recover()

    def _take_up(self, identity: dict[str, Any]) -> bool:
        """Whether an earlier run goes on. Raises where starting again would lose something."""
        journal, earlier = self.journal, self.journal.identity()
        gathered = journal.results.exists() and journal.results.stat().st_size > 0
        if not gathered and not self._occupied():
            return False
        if earlier is None:
            raise InputError(f"{self.path} already exists; {_REMEDY}")
        if changed := [key for key, value in identity.items() if earlier.get(key) != value]:
            raise InputError(f"{self.path} was begun with another {changed[0]}; {_REMEDY}")
        if journal.reached("written") and self._occupied():
            journal.read_counts()
            self.complete = True
        elif self.format != "jsonl" and self._occupied() and not journal.reached("annotated"):
            raise InputError(f"{self.path} already exists; {_REMEDY}")
        elif not gathered or not journal.recover():
            raise InputError(f"{self.path} has changed since it was written; {_REMEDY}")
        else:
            self.complete = self.format == "jsonl" and journal.reached("annotated")
        return True

    def _write_folder(self, documents: Iterable[Document]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        taken: set[str] = set()  # Case is folded, as some file systems fold it.
        for document in documents:
            stem, copy = file_stem(document), 1
            named = document
            while file_stem(named).casefold() in taken:
                copy += 1
                named = replace(document, id=f"{document.id or stem}-{copy}")
            if copy > 1:
                warnings.warn(f"the id {stem} repeats; one is written as {named.id}.", stacklevel=1)
            stem = file_stem(named)
            taken.add(stem.casefold())
            for suffix in (".txt", ".ann", ".a1", ".a2"):
                (self.path / f"{stem}{suffix}").unlink(missing_ok=True)
            FOLDER_WRITERS[self.format](named, self.path)
