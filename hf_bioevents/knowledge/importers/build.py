"""From the files, folders and URLs that a user names to one knowledge base on disk."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import DownloadConfig, DownloadManager

from ...corpora.source import is_hidden, is_url, locate
from ...formats.strict import File
from ...text.errors import InputError
from ..store import FORMAT, MANIFEST, KnowledgeBase, read_knowledge, write_knowledge
from . import rrf, semantic_network
from .draft import Draft
from .recognition import recognise

# Sources of several files, which are known by their names. The others need the first.
_RELEASES = {
    semantic_network.FILES: semantic_network.import_semantic_network,
    rrf.FILES: rrf.import_rrf,
}
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")

Fetch = Callable[[str], Path]


def build_knowledge(places: Sequence[str | Path], output: str | Path) -> KnowledgeBase:
    """Read every source, then write `output`, which is new, empty or an earlier knowledge base."""
    output = Path(output).expanduser()
    if (
        output.exists()
        and not _is_knowledge(output)
        and (output.is_file() or any(output.iterdir()))
    ):
        raise InputError(
            f"{output} exists and is not a knowledge base; choose another folder with --output."
        )
    draft = Draft()
    with TemporaryDirectory() as scratch:
        downloads = DownloadManager(download_config=DownloadConfig(cache_dir=scratch))
        _import(places, lambda place: locate(place, downloads, "name its path"), output, draft)
    if not draft.concepts:
        raise InputError(
            f"{', '.join(map(str, places))}: there are no concepts here; add a vocabulary, such "
            "as an OBO file or a table."
        )
    knowledge = draft.finish()
    output.mkdir(parents=True, exist_ok=True)
    # An earlier knowledge base stays whole until the new one is written.
    with TemporaryDirectory(dir=output, prefix=".") as staging:
        write_knowledge(knowledge, staging)
        for path in Path(staging).iterdir():
            path.replace(output / path.name)
    return knowledge


def _import(places: Sequence[str | Path], fetch: Fetch, output: Path, draft: Draft) -> None:
    parts: dict[str, File] = {}
    for place in dict.fromkeys(map(str, places)):
        passed_over = []
        for file in _files(place, place, fetch, output):
            name = file.base_name.upper().removesuffix(".TXT")
            if file.path.is_dir():
                draft.include(read_knowledge(file.path))
            elif any(name in names for names in _RELEASES):
                if (first := parts.setdefault(name, file)).path.resolve() != file.path.resolve():
                    raise file.fault(None, f"{first.name} is a {name} too; name only one of them.")
            else:
                try:
                    if file.base_name.lower().endswith(_SPREADSHEETS):
                        raise file.fault(None, "this is a spreadsheet; save it as CSV UTF-8.")
                    importer = recognise(file)
                except InputError as error:
                    if file.name == place:
                        raise
                    passed_over.append(error)
                else:
                    importer(file, draft)
        if passed_over:
            names = ", ".join(str(error).partition(": ")[0] for error in passed_over[1:])
            others = f" Also passed over: {names}" if names else ""
            warnings.warn(f"Passed over {passed_over[0]}{others}", stacklevel=1)
    for (main, *rest), import_release in _RELEASES.items():
        if main in parts:
            import_release(parts, draft)
        elif part := next(filter(None, map(parts.get, rest)), None):
            raise part.fault(None, f"this file needs the {main} of its release; name that too.")


def _files(name: str, place: str, fetch: Fetch, output: Path) -> Iterator[File]:
    """What lies in a folder or an archive, at any depth. A knowledge base counts as one file."""
    if name.lower().endswith(_SPREADSHEETS) and not is_url(place) and Path(place).exists():
        yield File(name, Path(place))  # It would pass for a zip archive.
        return
    path = fetch(place)
    if not path.is_dir() or _is_knowledge(path):
        yield File(name, path)
        return
    for inner in sorted(path.iterdir()):
        # A link can lead back to a folder that is being read.
        circular = path.resolve().is_relative_to(inner.resolve())
        if not (is_hidden(inner.name) or circular or inner.resolve() == output.resolve()):
            yield from _files(f"{name.rstrip('/')}/{inner.name}", str(inner), fetch, output)


def _is_knowledge(folder: Path) -> bool:
    """Of any version, and even if damaged, since the remedy for those is to build it again."""
    return (folder / MANIFEST).is_file() and FORMAT.encode() in (folder / MANIFEST).read_bytes()
