"""The splits of a user's own standoff folder."""

import warnings
from pathlib import Path

from ..formats.standoff import read_folder
from ..formats.standoff.folders import find_documents
from ..text.document import Document
from ..text.errors import InputError
from .source import SPLIT_FOLDERS


def read_standoff_splits(folder: Path) -> dict[str, list[Document]]:
    """A split for each subfolder named like one, or else the whole folder as `train`."""
    folders: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.is_dir() and (split := SPLIT_FOLDERS.get(path.name.lower())):
            if not find_documents(path):
                continue
            if split in folders:
                raise InputError(
                    f"{folders[split]} and {path} are both the {split} split; keep one."
                )
            folders[split] = path
    if folders:
        _warn_of_the_rest(folder, list(folders.values()))
    else:
        folders = {"train": folder}
    order = dict.fromkeys(SPLIT_FOLDERS.values())
    return {split: _annotated(folders[split]) for split in order if split in folders}


def _warn_of_the_rest(folder: Path, used: list[Path]) -> None:
    rest = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".ann", ".a2") and not any(map(path.is_relative_to, used))
    ]
    if rest:
        warnings.warn(
            f"{len(rest)} annotation files such as {rest[0]} lie outside the splits' folders "
            "and are left out; move them into one to use them.",
            stacklevel=1,
        )


def _annotated(folder: Path) -> list[Document]:
    """Beside annotated documents, a bare text would pass for one in which nothing happens."""
    documents = list(read_folder(folder))
    raw = [document.id for document in documents if document.raw]
    if not 0 < len(raw) < len(documents):
        return documents
    warnings.warn(
        f"{folder}: {len(raw)} texts with no annotation file, such as {raw[0]}.txt, are left out; "
        "add an empty .ann file to keep one.",
        stacklevel=1,
    )
    return [document for document in documents if not document.raw]
