"""Annotated documents from either of the two forms that hold them."""

from collections.abc import Iterator
from pathlib import Path

from ..text.document import Document
from ..text.errors import InputError
from .jsonl import check_jsonl, read_jsonl
from .standoff import check_folder, read_folder
from .standoff.folders import SUFFIXES


def read_annotated(path: str | Path) -> Iterator[Document]:
    """Read a standoff folder, or a JSONL file, plain or gzipped."""
    return read_folder(path) if _is_folder(Path(path)) else read_jsonl(path)


def check_annotated(path: str | Path) -> Iterator[InputError]:
    """Every fault that `read_annotated` would stop at."""
    return check_folder(path) if _is_folder(Path(path)) else check_jsonl(path)


def _is_folder(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path} does not exist; name a standoff folder or a JSONL file.")
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        raise InputError(f"{path} is one file of a standoff folder; name the folder instead.")
    return path.is_dir()
