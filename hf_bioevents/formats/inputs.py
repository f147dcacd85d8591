"""From the paths that a user names to the files behind them, and from each file to its records."""

import gzip
import re
import shutil
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..text.document import Document
from ..text.errors import InputError
from .recognition import HEAD_BYTES, SUFFIXES, recognise
from .records import NOT_UTF8, Record, Source
from .standoff import read_document

STANDARD_INPUT = Path("-")

_ANNOTATIONS = (".ann", ".a1", ".a2")
_ABOUT_THE_FOLDER = re.compile(r"(read_?me|licen[cs]e|copying|changelog|notice)(\W\w+)*", re.I)


@dataclass(frozen=True)
class InputFile:
    """`name` is for messages, and `stem` names the documents that have no id of their own."""

    path: Path
    name: str
    stem: str

    def annotation_files(self) -> list[Path]:
        if self.path.suffix.lower() != ".txt":
            return []
        suffixes = (cased for suffix in _ANNOTATIONS for cased in (suffix, suffix.upper()))
        return [path for suffix in suffixes if (path := self.path.with_suffix(suffix)).is_file()]


def find_inputs(paths: Sequence[Path], scratch: Path, output: Path | None) -> list[InputFile]:
    """Each file once, in order. Pipes are copied to `scratch`, to be measured and compared."""
    found: dict[Path, InputFile] = {}
    # Results that the shell sends to a file must not be read back as input either.
    output = (output or Path("/dev/stdout")).resolve()
    for index, path in enumerate(paths):
        if path == STANDARD_INPUT or (path.exists() and not path.is_dir() and not path.is_file()):
            files = [_copy_pipe(path, scratch / str(index))]
        elif not path.exists():
            raise InputError(f"{path}: no such file or folder; check the path, or use --text.")
        else:
            files = _in_folder(path, output) if path.is_dir() else [_named(path)]
        for file in files:
            found.setdefault(file.path.parent.resolve() / file.path.name, file)
    for path in found:
        if output in (path, path.resolve()) or (output == path.parent and path.suffix == ".txt"):
            raise InputError(f"{output}: the results would replace an input; choose another path.")
    return list(found.values())


def _copy_pipe(path: Path, copy: Path) -> InputFile:
    with copy.open("wb") as target:
        if path == STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, target)
            return InputFile(copy, "standard input", "stdin")
        with path.open("rb") as pipe:
            shutil.copyfileobj(pipe, target)
    return InputFile(copy, str(path), path.stem)


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _named(path: Path) -> InputFile:
    if path.suffix.lower() in _ANNOTATIONS:
        if not path.with_suffix(".txt").is_file():
            raise InputError(f"{path}: its text is missing; put {path.stem}.txt beside it.")
        path = path.with_suffix(".txt")
    return InputFile(path, str(path), _unzipped(path).stem)


def _in_folder(folder: Path, output: Path) -> list[InputFile]:
    passed_over: list[Path] = []
    files = [_named(path) for path in _walk(folder, output, passed_over)]
    if not files:
        kinds = " ".join(sorted(SUFFIXES))
        raise InputError(f"{folder}: no file here ends in one of {kinds}; name the files instead.")
    if passed_over:
        warnings.warn(
            f"{folder}: passed over {len(passed_over)} of its files, such as "
            f"{passed_over[0].relative_to(folder)}; name a file to have it read.",
            stacklevel=1,
        )
    # Files of one name in several subfolders keep their paths, as in `a/doc1`.
    stems = Counter(file.stem for file in files)
    return [
        replace(file, stem=(file.path.parent.relative_to(folder) / file.stem).as_posix())
        if stems[file.stem] > 1
        else file
        for file in files
    ]


def _walk(folder: Path, output: Path, passed_over: list[Path]) -> Iterator[Path]:
    paths = sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$", "__MACOSX")))
    is_standoff = any(path.suffix.lower() in _ANNOTATIONS for path in paths)
    texts = {path.stem for path in paths if path.suffix.lower() == ".txt"}
    for path in paths:
        suffix = _unzipped(path).suffix.lower()
        if path.resolve() == output or (suffix in _ANNOTATIONS and path.stem in texts):
            continue
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _walk(path, output, passed_over)
        elif _ABOUT_THE_FOLDER.fullmatch(path.name):
            if suffix in SUFFIXES:
                passed_over.append(path)
        elif path.is_file() and suffix in ({".txt"} if is_standoff else SUFFIXES):
            yield path
        elif suffix != ".conf":
            passed_over.append(path)


def read_input(file: InputFile, entities: bool = False) -> Iterator[tuple[Record, int]]:
    """Each record, with the number of the file's bytes read so far. No fault is raised."""
    size = 0
    try:
        size = file.path.stat().st_size
        if entities and file.annotation_files():
            yield replace(read_document(file.path), id=file.stem).as_input(), size
            return
        with file.path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            source = Source(file.name, file.stem, stream, entities)
            try:
                read = recognise(stream.read(HEAD_BYTES), _unzipped(file.path).suffix.lower())
            except InputError as error:
                raise source.fault(None, error) from None
            stream.seek(0)
            for record in read(source):
                if isinstance(record, Document):
                    record = _encodable(record.as_input(entities), source)
                yield record, size if raw.closed else raw.tell()
    except InputError as error:
        yield error, size
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield (
            InputError(f"{file.name}: the gzip data is cut short or broken; fetch it again."),
            size,
        )
    except OSError as error:
        yield InputError(f"{file.name}: cannot be read ({error.strerror}); check the file."), size


def _encodable(document: Document, source: Source) -> Record:
    labels = [label for entity in document.entities for label in (entity.id, entity.type)]
    labels += [query.event_type for query in document.queries]
    links = [link for entity in document.entities for link in entity.links]
    labels += [f"{link.database}{link.identifier}{link.name}{link.id}" for link in links]
    try:
        f"{document.text}{document.id}{''.join(labels)}".encode()
    except UnicodeEncodeError as error:
        near = document.text[max(error.start - 20, 0) : error.start]
        return source.fault(None, f"Document {document.id!a}, after {near!r}: {NOT_UTF8}")
    return document
