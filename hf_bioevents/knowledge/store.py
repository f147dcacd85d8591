"""A knowledge base as a folder: `knowledge.json` with the format's version, and JSONL files."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from ..text.errors import InputError

FORMAT, VERSION = "bioevents-knowledge", 1
MANIFEST = "knowledge.json"
_PARTS = ("concepts", "relations", "types", "type_relations")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Concept:
    """`id` is best written as `DATABASE:identifier`, which is how entities link to it."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    definition: str | None = None


@dataclass(frozen=True, slots=True)
class SemanticType:
    id: str
    definition: str | None = None


@dataclass(frozen=True, slots=True)
class Triple:
    """A typed relation between two concepts, or between two semantic types."""

    head: str
    type: str
    tail: str


@dataclass(frozen=True, slots=True)
class KnowledgeBase:
    """The first four fields are the JSONL files. `types` need not list all that concepts have.

    `licensed` says that it holds content of the UMLS Metathesaurus, which may not be passed on.
    `sources` names the vocabularies that it was built from.
    """

    concepts: tuple[Concept, ...]
    relations: tuple[Triple, ...] = ()
    types: tuple[SemanticType, ...] = ()
    type_relations: tuple[Triple, ...] = ()
    licensed: bool = False
    sources: tuple[str, ...] = ()


Record = TypeVar("Record", Concept, SemanticType, Triple)
Named = TypeVar("Named", Concept, SemanticType)


def write_knowledge(knowledge: KnowledgeBase, folder: str | Path) -> None:
    """The manifest comes last, so that a folder left half-written is refused."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).unlink(missing_ok=True)
    for part in _PARTS:
        with (folder / f"{part}.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            for record in getattr(knowledge, part):
                row = {name: getattr(record, name) for name in record.__slots__}
                file.write(json.dumps(row, ensure_ascii=False) + "\n")
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "licensed": knowledge.licensed,
        "sources": knowledge.sources,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest) + "\n", encoding="utf-8")


def read_knowledge(folder: str | Path) -> KnowledgeBase:
    """Read and check a folder. Of its JSONL files, only `concepts.jsonl` is needed."""
    folder = Path(folder)
    for name in (MANIFEST, "concepts.jsonl"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}; name the folder of a knowledge base.")
    licensed, sources = read_manifest(folder)
    concepts = _by_id(folder / "concepts.jsonl", Concept)
    types = _by_id(folder / "types.jsonl", SemanticType)
    type_ids = set(types).union(*(concept.types for concept in concepts.values()))
    return KnowledgeBase(
        tuple(concepts.values()),
        tuple(_triples(folder / "relations.jsonl", set(concepts), "concept")),
        tuple(types.values()),
        tuple(_triples(folder / "type_relations.jsonl", type_ids, "semantic type")),
        licensed,
        sources,
    )


def read_manifest(folder: str | Path) -> tuple[bool, tuple[str, ...]]:
    """A knowledge base's `licensed` and `sources`, without reading its concepts."""
    path = Path(folder) / MANIFEST
    manifest = _object(path.read_bytes(), path, 1)
    if manifest.get("format") != FORMAT:
        raise InputError(f'{path}: "format" is not "{FORMAT}"; name a knowledge base\'s folder.')
    if manifest.get("version") != VERSION:
        raise InputError(
            f"{path}: the format's version is {manifest.get('version')!r}, and this package "
            f"reads {VERSION}; upgrade the package, or build the knowledge base again."
        )
    licensed, sources = manifest.get("licensed", False), manifest.get("sources", [])
    if not isinstance(licensed, bool):
        raise InputError(f'{path}: "licensed" is {licensed!r:.40}; make it true or false.')
    if not _is_strings(sources):
        raise InputError(f'{path}: "sources" is {sources!r:.40}; make it a list of strings.')
    return licensed, tuple(sources)


def _by_id(path: Path, kind: type[Named]) -> dict[str, Named]:
    records: dict[str, Named] = {}
    for number, record in _records(path, kind):
        if records.setdefault(record.id, record) is not record:
            raise InputError(f"{path}:{number}: the id {record.id!r} is used twice; merge them.")
    return records


def _triples(path: Path, known: set[str], what: str) -> Iterator[Triple]:
    for number, triple in _records(path, Triple):
        for end in (triple.head, triple.tail):
            if end not in known:
                raise InputError(f"{path}:{number}: there is no {what} {end!r}; correct the id.")
        yield triple


def _records(path: Path, kind: type[Record]) -> Iterator[tuple[int, Record]]:
    if not path.exists():
        return
    defaults = {field.name: field.default for field in fields(kind)}
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                row = _object(line, path, number)
                try:
                    yield number, kind(*_values(row, defaults))
                except InputError as error:
                    raise InputError(f"{path}:{number}: {error}") from None


def _values(row: dict[str, Any], defaults: dict[str, Any]) -> list[Any]:
    if not row.keys() <= defaults.keys():
        unknown = min(row.keys() - defaults.keys())
        raise InputError(f"{unknown!r} is not a known key; use {', '.join(defaults)}.")
    values = []
    for name, default in defaults.items():
        value = row.get(name)
        if value is None or value == "":
            if default is MISSING:
                raise InputError(f'"{name}" is missing; add it.')
            value = default
        elif default == ():
            if not _is_strings(value):
                raise InputError(f'"{name}" is {value!r:.40}; make it a list of strings.')
            value = tuple(value)
        elif type(value) is not str:
            raise InputError(f'"{name}" is {value!r:.40}; make it a string.')
        values.append(value)
    return values


def _is_strings(value: Any) -> bool:
    return type(value) is list and set(map(type, value)) <= {str}


def _object(source: bytes, path: Path, line: int) -> dict[str, Any]:
    try:
        text = source.removeprefix(BOM_UTF8).decode().rstrip()
        # `json.loads` looks for white space with two regular expressions, which slows short lines.
        value, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
        if end < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except UnicodeDecodeError:
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}:{line + error.lineno - 1}: this is not JSON ({error.msg}, column "
            f"{error.colno}); mend the line, or build the knowledge base again."
        ) from None
    if not isinstance(value, dict):
        raise InputError(f"{path}:{line}: this is not a JSON object; write one in {{ }}.")
    return value
