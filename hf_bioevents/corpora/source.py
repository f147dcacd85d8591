"""A corpus's raw files: downloaded, unpacked, and found by name wherever they lie."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from aiohttp import ClientError

from ..text.errors import InputError

_DAMAGED = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    EOFError,
    zlib.error,
    lzma.LZMAError,
)


@dataclass(frozen=True)
class Source:
    """`name` is what the user gave. `roots` holds each local folder or file by its own name."""

    name: str
    roots: Mapping[str, Path]

    def folder(self, end: str) -> Path:
        """The one folder whose path ends as the pattern `end` does."""
        return self._only(end, "folder", [path for path in self.matches(end) if path.is_dir()])

    def file(self, end: str) -> Path:
        """The one file whose path ends as the pattern `end` does."""
        return self._only(end, "file", [path for path in self.matches(end) if path.is_file()])

    def top(self) -> Path:
        """The first folder, without the wrappers that an archive puts around its contents."""
        folder = next(iter(self.roots.values()))
        if not folder.is_dir():
            raise InputError(f"{self.name} is no folder and no archive; name one of those.")
        while len(inside := [p for p in folder.iterdir() if not is_hidden(p.name)]) == 1:
            if not inside[0].is_dir() or inside[0].name.lower() in SPLIT_FOLDERS:
                break
            folder = inside[0]
        return folder

    def matches(self, end: str) -> list[Path]:
        found = []
        for name, root in self.roots.items():
            if root.is_file() and PurePosixPath(name).match(end):
                found.append(root)
            for path in sorted(root.rglob(PurePosixPath(end).name)):
                if path.absolute().match(end) and not any(
                    map(is_hidden, path.relative_to(root).parts)
                ):
                    found.append(path)
        return found

    def _only(self, end: str, kind: str, found: list[Path]) -> Path:
        if not found:
            raise InputError(
                f"{self.name} has no {kind} {end}; give the corpus's whole archive, "
                "or the folder that it unpacks to, with --source."
            )
        if len(found) > 1:
            raise InputError(
                f"{self.name} has {len(found)} {kind}s {end}; give one corpus alone with --source."
            )
        return found[0]


# The split that a folder's name stands for.
SPLIT_FOLDERS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "devel", "development"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def fetch(places: Sequence[str], downloads: Any, inner: str | None = None) -> Source:
    """Each place is a URL, an archive, a file or a folder. `downloads` is a `DownloadManager`.

    Archives within that match `inner` are unpacked too, unless they lie beside their own contents.
    """
    roots = {PurePosixPath(urlsplit(place).path).name: locate(place, downloads) for place in places}
    source = Source(", ".join(places), roots)
    archives = [p for p in source.matches(inner) if not p.with_suffix("").is_dir()] if inner else []
    return Source(source.name, roots | {p.name: locate(str(p), downloads) for p in archives})


def is_url(place: str) -> bool:
    return place.startswith(("http://", "https://"))


def locate(place: str, downloads: Any, remedy: str = "give it with --source") -> Path:
    """The local file or folder, downloaded and unpacked if need be."""
    if is_url(place):
        try:
            path = Path(downloads.download(place))
        except (OSError, ClientError) as error:
            cause = error.__cause__ or error
            raise InputError(
                f"{place} could not be downloaded ({str(cause) or type(cause).__name__}); "
                f"get the file another way, and {remedy}."
            ) from None
    elif not (path := Path(place).expanduser()).exists():
        raise InputError(f"{place} does not exist; check the path.")
    if path.is_dir():
        return path
    try:
        return Path(downloads.extract(str(path.absolute())))
    except _DAMAGED as error:
        raise InputError(f"{place} is a damaged archive ({error}); fetch it again.") from None


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))
