"""Annotated documents from any of the forms that hold them."""

from collections.abc import Iterator
from pathlib import Path

from ..text.document import Document
from ..text.errors import InputError
from . import subject_table
from .jsonl import check_jsonl, read_jsonl
from .standoff import check_folder, read_folder
from .standoff.folders import SUFFIXES


def read_annotated(path: str | Path) -> Iterator[Document]:
    """Read a standoff folder, a JSONL file, plain or gzipped, or a table of subjects."""
    if _is_folder(Path(path)):
        return read_folder(path)
    if Path(path).suffix.lower() in subject_table.SUFFIXES:
        return subject_table.read_subject_table(Path(path))
    return read_jsonl(path)


def check_annotated(path: str | Path) -> Iterator[InputError]:
    """Every fault of a standoff folder or a JSONL file."""
    return check_folder(path) if _is_folder(Path(path)) else check_jsonl(path)


def _is_folder(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path} does not exist; name a standoff folder or a JSONL file.")
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        raise InputError(f"{path} is one file of a standoff folder; name the folder instead.")
    return path.is_dir()
