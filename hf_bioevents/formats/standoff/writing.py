"""Writes a `Document` as standoff files. They have no place for scores."""

from collections.abc import Iterator
from pathlib import Path

from ...text.document import Document, Entity, Event, Fragment, Link, Trigger
from ...text.errors import InputError
from .lines import on_one_line
from .parsing import MODIFIERS, is_modifier
from .spelling import Ids, file_stem, free_text, label, warn


def write_brat(document: Document, folder: str | Path) -> Path:
    """Write `ID.txt` and `ID.ann`, and return the first. A raw document gets only its text."""
    lines = _Lines(document, "AM")
    return _write(document, Path(folder), {".ann": lines.given + lines.rest})


def write_bionlp(document: Document, folder: str | Path) -> Path:
    """Write `ID.txt`, the given entities in `ID.a1` and the rest in `ID.a2`; return the first."""
    lines = _Lines(document, "MA")
    return _write(document, Path(folder), {".a1": lines.given, ".a2": lines.rest})


def _write(document: Document, folder: Path, annotations: dict[str, list[str]]) -> Path:
    stem = file_stem(document)
    path = folder / f"{stem}.txt"
    # Reading drops one byte order mark, so a text that begins with one needs another.
    text = document.text.encode("utf-8-sig" if document.text.startswith("\ufeff") else "utf-8")
    if path.exists() and path.read_bytes().decode("utf-8-sig", "replace") != document.text:
        raise InputError(
            f"{path} already holds another text; give each document its own id, "
            "and write to an empty folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)
    if not document.raw or any(annotations.values()):
        for suffix, lines in annotations.items():
            content = "".join(f"{line}\n" for line in lines)
            (folder / f"{stem}{suffix}").write_bytes(content.encode())
    return path


class _Lines:
    """A document's lines: `given` for the given entities, `rest` for all else."""

    def __init__(self, document: Document, attribute_prefixes: str) -> None:
        self.document = document
        self.attribute_prefixes = attribute_prefixes
        self.ids = Ids(_all_ids(document))
        self.given: list[str] = []
        self.rest: list[str] = []
        self.written: set[str] = set()
        # Each annotation's id in the file, by its id in the document.
        self.refs: dict[str, str] = {}
        for entity in document.entities:
            self.refs[entity.id] = self._mention(entity, entity.type, entity.given)
        triggers = [self._trigger(event) for event in document.events]
        events = [self.ids.claim("E", event.id) for event in document.events]
        relations = [self.ids.claim("R", relation.id) for relation in document.relations]
        attributes = [self.ids.claim(attribute_prefixes, item.id) for item in document.attributes]
        self.refs.update(zip((event.id for event in document.events), events, strict=True))
        others = [item.id for item in document.relations] + [a.id for a in document.attributes]
        self.refs = dict(zip(others, relations + attributes, strict=True)) | self.refs
        self.rest += self._events(triggers)
        self.rest += self._attributes(attributes)
        self.rest += self._relations(relations)
        self.rest += self._notes()
        self.rest += self._subjects()

    def _mention(self, mention: Entity | Trigger, type_: str, given: bool = False) -> str:
        pieces = mention.fragments or (Fragment(mention.start, mention.end),)
        id_ = self.ids.claim("T", mention.id, key=(mention.id, type_, pieces))
        if id_ not in self.written:
            self.written.add(id_)
            lines = self.given if given else self.rest
            lines.append(self._text_bound(id_, type_, pieces))
            lines += self._links(id_, mention.links)
        return id_

    def _text_bound(self, id_: str, type_: str, pieces: tuple[Fragment, ...]) -> str:
        offsets = ";".join(f"{piece.start} {piece.end}" for piece in pieces)
        words = " ".join(self.document.text[piece.start : piece.end] for piece in pieces)
        if "\t" in words or words.splitlines() != [words]:
            words = on_one_line(words)
        return f"{id_}\t{label(type_)} {offsets}\t{words}"

    def _trigger(self, event: Event) -> str:
        id_ = self._mention(event.trigger, event.type)
        self.refs.setdefault(event.trigger.id, id_)
        return id_

    def _links(self, ref: str, links: tuple[Link, ...]) -> Iterator[str]:
        for link in links:
            entry = ":".join((label(link.database, r"\s:"), label(link.identifier)))
            name = free_text(link.name or "")
            yield f"{self.ids.claim('N', link.id)}\tReference {ref} {entry}\t{name}"

    def _events(self, triggers: list[str]) -> Iterator[str]:
        for event, trigger in zip(self.document.events, triggers, strict=True):
            roles = "".join(f" {label(a.role)}:{self.refs[a.ref]}" for a in event.arguments)
            yield f"{self.refs[event.id]}\t{label(event.type)}:{trigger}{roles}"
            yield from self._links(self.refs[event.id], event.links)

    def _attributes(self, ids: list[str]) -> Iterator[str]:
        stated = {(item.name, item.ref) for item in self.document.attributes if is_modifier(item)}
        for event in self.document.events:
            for name, flag in zip(MODIFIERS, (event.negated, event.speculated), strict=True):
                if flag and (name, event.id) not in stated:
                    id_ = self.ids.claim(self.attribute_prefixes, None)
                    yield f"{id_}\t{name} {self.refs[event.id]}"
        for item, id_ in zip(self.document.attributes, ids, strict=True):
            value = f" {free_text(item.value)}" if item.value else ""
            yield f"{id_}\t{label(item.name)} {self.refs[item.ref]}{value}"

    def _relations(self, ids: list[str]) -> Iterator[str]:
        for item, id_ in zip(self.document.relations, ids, strict=True):
            head = f"{label(item.head_role)}:{self.refs[item.head]}"
            yield f"{id_}\t{label(item.type)} {head} {label(item.tail_role)}:{self.refs[item.tail]}"
        for group in self.document.equivalences:
            if group.refs:
                yield f"*\t{label(group.type)} {' '.join(self.refs[ref] for ref in group.refs)}"

    def _notes(self) -> Iterator[str]:
        for note in self.document.notes:
            id_ = self.ids.claim("#", note.id)
            yield f"{id_}\t{label(note.type)} {self.refs[note.ref]}\t{free_text(note.text)}"

    def _subjects(self) -> Iterator[str]:
        for subject in self.document.subjects:
            warn("subjects are written as entities of type Subject, with an Event_type attribute")
            id_, attribute = self.ids.claim("T", None), self.ids.claim("A", None)
            yield self._text_bound(id_, "Subject", (Fragment(subject.start, subject.end),))
            yield f"{attribute}\tEvent_type {id_} {label(subject.event_type)}"


def _all_ids(document: Document) -> Iterator[str | None]:
    linked: tuple[Entity | Event | Trigger, ...]
    linked = (*document.entities, *document.events, *(e.trigger for e in document.events))
    for item in linked:
        yield item.id
        yield from (link.id for link in item.links)
    for items in (document.relations, document.attributes, document.notes):
        yield from (other.id for other in items)
