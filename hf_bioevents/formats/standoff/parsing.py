"""From the lines of one document's annotation files to a `Document`, or to all their faults."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TypeVar

from ...text.document import (
    Attribute,
    Document,
    Entity,
    Equivalence,
    Event,
    Link,
    Note,
    Relation,
    Trigger,
)
from ...text.errors import InputError
from .lines import Content, EventLine, Normalisation, TextBound, parse_line
from .offsets import explain_misfit, fits

T = TypeVar("T")
MODIFIERS = ("Negation", "Speculation")
_KIND_NAMES = {"TE": "an entity or an event", "T": "a T line", "TERAM": "another kind of line"}


@dataclass(frozen=True, slots=True)
class Line:
    """`content` is the error itself where the line is malformed."""

    path: Path
    number: int
    id: str
    content: Content | InputError

    def fault(self, message: object) -> InputError:
        return InputError(f"{self.path}:{self.number}: {message}")


def parse_file(path: Path, source: str) -> Iterator[Line]:
    """Blank lines and `# comments` are passed over."""
    for number, line in enumerate(source.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = line.removeprefix("\ufeff")  # joining an .a1 to an .a2 leaves one in mid-file
        if line.strip() and not line.lstrip().startswith("# "):
            content: Content | InputError
            try:
                content = parse_line(line)
            except InputError as error:
                content = error
            yield Line(path, number, line.split()[0], content)


def find_faults(
    lines: Sequence[Line], text: str, borrowed: Sequence[Entity] = ()
) -> Iterator[InputError]:
    """`borrowed` are entities that the lines may use without defining them."""
    first = {line.id: line for line in reversed(lines)}
    lent = {entity.id for entity in borrowed}
    kinds = {id_: id_[0] for id_ in first} | dict.fromkeys(lent, "T")
    for line in lines:
        if line.id in lent:
            yield line.fault(f"{line.id} is the id of another, given entity; choose a new id.")
        elif line.id != "*" and (other := first[line.id]) is not line:
            yield line.fault(
                f"the id {line.id} is already used at {other.path.name}:{other.number}; "
                "give each annotation its own."
            )
        if isinstance(line.content, InputError):
            yield line.fault(line.content)
        elif isinstance(line.content, TextBound) and not fits(line.content, text):
            yield line.fault(f"{line.id}: {explain_misfit(line.content, text)}")
        for ref, allowed in _references(line.content):
            if ref not in kinds:
                yield line.fault(
                    f"{line.id} refers to {ref}, which does not exist; correct the id or add {ref}."
                )
            elif kinds[ref] not in allowed:
                yield line.fault(f"{line.id} cannot refer to {ref}; name {_KIND_NAMES[allowed]}.")
    for cycle in _cycles(lines):
        yield first[cycle[0]].fault(
            f"events form a cycle ({' -> '.join(cycle)}); remove one of its arguments."
        )


def _references(content: Content | InputError) -> list[tuple[str, str]]:
    """The ids that a line uses, each with the kinds of line that it may name."""
    match content:
        case EventLine():
            return [(content.trigger, "T"), *((item.ref, "TE") for item in content.arguments)]
        case Normalisation():
            return [(content.ref, "TE")]
        case Relation():
            return [(content.head, "TERAM"), (content.tail, "TERAM")]
        case Equivalence():
            return [(ref, "TERAM") for ref in content.refs]
        case Attribute() | Note():
            return [(content.ref, "TERAM")]
    return []


def _cycles(lines: Sequence[Line]) -> Iterator[list[str]]:
    graph = {
        line.id: [argument.ref for argument in line.content.arguments]
        for line in lines
        if isinstance(line.content, EventLine)
    }
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
            yield cycle
            del graph[cycle[0]]


def is_modifier(attribute: Attribute) -> bool:
    return attribute.name in MODIFIERS and attribute.value in (None, "true", "True")


def build_document(
    lines: Sequence[Line], text: str, id_: str, borrowed: Sequence[Entity] = ()
) -> Document:
    """The lines must be free of faults."""
    links: defaultdict[str, tuple[Link, ...]] = defaultdict(tuple)
    for item in _all(lines, Normalisation):
        links[item.ref] += (item.link,)
    mentions = {e.id: replace(e, links=e.links + links[e.id]) for e in borrowed}
    for line in lines:
        if isinstance(line.content, TextBound):
            mentions[line.id] = _mention(line, line.content, text, links[line.id])

    event_lines = {line.id: line.content for line in lines if isinstance(line.content, EventLine)}
    modifiers = [a for a in _all(lines, Attribute) if is_modifier(a) and a.ref in event_lines]
    flags = {(modifier.name, modifier.ref) for modifier in modifiers}
    events = tuple(
        Event(
            key,
            event.type,
            _trigger(mentions[event.trigger]),
            event.arguments,
            negated=("Negation", key) in flags,
            speculated=("Speculation", key) in flags,
            links=links[key],
        )
        for key, event in event_lines.items()
    )

    # A trigger stays an entity as well if it fills a role or has a type of its own.
    only_triggers = {e.trigger.id for e in events if e.type == mentions[e.trigger.id].type}
    only_triggers -= {argument.ref for event in events for argument in event.arguments}
    # A modifier stays an attribute as well if another line refers to it.
    used = {ref for line in lines for ref, _ in _references(line.content)}
    only_flags = {modifier.id for modifier in modifiers} - used
    return Document(
        text,
        id_,
        entities=tuple(entity for key, entity in mentions.items() if key not in only_triggers),
        events=events,
        relations=_all(lines, Relation),
        equivalences=_all(lines, Equivalence),
        attributes=tuple(item for item in _all(lines, Attribute) if item.id not in only_flags),
        notes=_all(lines, Note),
    )


def _all(lines: Iterable[Line], kind: type[T]) -> tuple[T, ...]:
    return tuple(line.content for line in lines if isinstance(line.content, kind))


def _mention(line: Line, bound: TextBound, text: str, links: tuple[Link, ...]) -> Entity:
    start, end = min(p.start for p in bound.pieces), max(p.end for p in bound.pieces)
    given = line.path.suffix.lower() != ".a2"
    fragments = bound.pieces if len(bound.pieces) > 1 else ()
    return Entity(line.id, bound.type, start, end, text[start:end], given, None, fragments, links)


def _trigger(entity: Entity) -> Trigger:
    return Trigger(entity.id, entity.start, entity.end, entity.text, entity.fragments, entity.links)
