"""Finds the files of each document in a standoff folder, and reads them."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from ...text.document import Document, Entity
from ...text.errors import InputError
from .lines import TextBound
from .offsets import fits
from .parsing import Line, build_document, find_faults, parse_file

# One document's files, by their suffix in lower case.
Files = dict[str, Path]

SUFFIXES = (".txt", ".ann", ".a1", ".a2")
_ABOUT_THE_FOLDER = re.compile(r"(read_?me|licen[cs]e|copying|changelog|notice)(\W\w+)?", re.I)
_BOM = "\ufeff"


def read_document(path: str | Path) -> Document:
    """`path` is the `.txt` file. With no annotation file beside it, the document is raw."""
    path = Path(path)
    files = {".txt": path} if path.suffix.lower() not in SUFFIXES[1:] else {}
    if not path.is_file():
        raise InputError(f"{path}: no such file; check the path.")
    for suffix in SUFFIXES:
        for beside in (path.with_suffix(suffix), path.with_suffix(suffix.upper())):
            if beside.is_file():
                files.setdefault(suffix, beside)
    return _sound(_read(path.stem, files))


def read_folder(folder: str | Path) -> Iterator[Document]:
    """The documents in order of their names. The first fault raises `InputError`."""
    for id_, files in _documents_or_fail(Path(folder)).items():
        yield _sound(_read(id_, files))


def check_folder(folder: str | Path) -> Iterator[InputError]:
    """Every fault in the folder, by file and line."""
    try:
        documents = _documents_or_fail(Path(folder))
    except InputError as error:
        yield error
        return
    for id_, files in documents.items():
        if isinstance(result := _read(id_, files), list):
            yield from result


def read_predictions(folder: str | Path, gold: Mapping[str, Document]) -> Iterator[Document]:
    """Like `read_folder`, but a missing `.txt` or `.a1` is borrowed from the gold of that id."""
    for name, files in _documents_or_fail(Path(folder)).items():
        # The writers percent-encode an id that cannot be a file name.
        id_ = unquote(name) if name not in gold and unquote(name) in gold else name
        if ".txt" not in files and id_ not in gold:
            raise InputError(
                f"{next(iter(files.values()))}: the gold side has no document {id_} to take the "
                "text from; check that both sides are the same split."
            )
        yield _sound(_read(id_, files, gold.get(id_)))


def find_documents(folder: Path) -> dict[str, Files]:
    """The folder's own documents by id or, if it has none, those of its subfolders.

    A name that occurs in several subfolders keeps its path in the id, as in `a/doc1`.
    """
    found = _group(folder.iterdir())
    below = _group(_files_below(folder))
    if found and below:
        warnings.warn(
            f"{folder}: the {len(below)} documents in subfolders such as "
            f"{next(iter(below)).parent.relative_to(folder)} are not read; "
            "name that folder to read them.",
            stacklevel=2,
        )
    found = found or below
    names = Counter(stem.name for stem in found)
    return {
        stem.name if names[stem.name] == 1 else stem.relative_to(folder).as_posix(): files
        for stem, files in found.items()
    }


def _files_below(folder: Path) -> Iterator[Path]:
    for path in folder.glob("*/**/*"):
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts):
            yield path


def _group(paths: Iterable[Path]) -> dict[Path, Files]:
    groups: defaultdict[Path, Files] = defaultdict(dict)
    for path in paths:
        hidden = path.name.startswith((".", "~$"))
        if path.suffix.lower() in SUFFIXES and not hidden and not path.is_dir():
            groups[path.with_suffix("")][path.suffix.lower()] = path
    return {
        stem: files
        for stem, files in sorted(groups.items())
        if not (set(files) == {".txt"} and _ABOUT_THE_FOLDER.fullmatch(stem.name))
    }


def _documents_or_fail(folder: Path) -> dict[str, Files]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; name one with .txt and annotation files.")
    if not (documents := find_documents(folder)):
        raise InputError(f"{folder}: no .txt, .ann, .a1 or .a2 files here; check the path.")
    return documents


def _sound(result: Document | list[InputError]) -> Document:
    if isinstance(result, list):
        raise result[0]
    return result


def _read(id_: str, files: Files, gold: Document | None = None) -> Document | list[InputError]:
    try:
        lines = _annotation_lines(files)
        if ".txt" in files:
            text = _text(files[".txt"], lines)
        elif gold:
            text = gold.text
        else:
            path = next(iter(files.values()))
            raise InputError(f"{path}: its text is missing; put {path.stem}.txt beside it.")
    except InputError as error:
        return [error]
    if set(files) == {".txt"}:
        return Document(text, id_, raw=True)
    borrowed = _borrow(gold, lines) if gold and not files.keys() & {".a1", ".ann"} else ()
    if gold and borrowed and text.rstrip() != gold.text.rstrip():
        return [InputError(f"{files['.txt']}: differs from the gold text; copy that one here.")]
    return list(find_faults(lines, text, borrowed)) or build_document(lines, text, id_, borrowed)


def _borrow(gold: Document, lines: list[Line]) -> tuple[Entity, ...]:
    """The given entities, but for those that the lines repeat."""
    repeated = {
        (line.id, line.content.pieces[0].start, line.content.pieces[-1].end)
        for line in lines
        if isinstance(line.content, TextBound)
    }
    given = (e for e in gold.entities if e.given and (e.id, e.start, e.end) not in repeated)
    return tuple(replace(entity, links=()) for entity in given)


def _annotation_lines(files: Files) -> list[Line]:
    brat, a1, a2 = (
        list(parse_file(files[suffix], _decode(files[suffix]))) if suffix in files else []
        for suffix in SUFFIXES[1:]
    )
    if brat and (a1 or a2) and _contents(brat) != _contents(a1 + a2):
        raise InputError(
            f"{files['.ann']}: differs from the .a1 and .a2 files beside it; "
            "keep one format in a folder."
        )
    return a1 + a2 or brat


def _contents(lines: list[Line]) -> set[tuple[str, object]]:
    return {(line.id, line.content) for line in lines}


def _text(path: Path, lines: list[Line]) -> str:
    """A byte order mark is no part of the text, unless the offsets count it, as brat's do."""
    stored = _decode(path)
    if not stored.startswith(_BOM):
        return stored
    mentions = [line.content for line in lines if isinstance(line.content, TextBound)]
    return max(stored[1:], stored, key=lambda text: sum(fits(m, text) for m in mentions))


def _decode(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the file.") from None
