"""A document as passages to draw: sentences, joined where a mention or an arc crosses them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from zlib import crc32

from ..text.document import Document, Entity, Event, Trigger
from ..text.segmentation import Span, split_sentences

# Up and down keep their usual colours. Other types take one by their name.
_COLOURS = {"Positive_regulation": "up", "Negative_regulation": "down", "Regulation": "plain"}
_ENTITY_COLOURS = 5


@dataclass(frozen=True, slots=True)
class Mark:
    """A labelled span. Events that share a trigger, a type and their modifiers share a mark."""

    start: int
    end: int
    label: str
    style: str
    pieces: tuple[Span, ...]
    tip: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Arc:
    source: Mark
    target: Mark
    role: str


@dataclass(slots=True)
class Passage:
    start: int
    end: int
    marks: list[Mark] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    events: list[str] = field(default_factory=list)


def find_passages(document: Document) -> list[Passage]:
    by_id = {entity.id: _entity_mark(entity) for entity in document.entities}
    for event in document.events:
        by_id[event.id] = _event_mark(event)
        by_id.setdefault(event.trigger.id, by_id[event.id])
    marks = list(by_id.values())
    for subject in document.subjects:
        span, label = (subject.start, subject.end), f"subject of {subject.event_type}"
        marks.append(Mark(*span, label, "entity c0", (span,), _tip(subject.text, subject.score)))
    arcs = [Arc(by_id[e.id], by_id[a.ref], a.role) for e in document.events for a in e.arguments]
    arcs += [
        Arc(by_id[relation.head], by_id[relation.tail], relation.type)
        for relation in document.relations
        if relation.head in by_id and relation.tail in by_id
    ]

    spans = split_sentences(document.text) + [(mark.start, mark.end) for mark in marks]
    spans += [(min(a.source.start, a.target.start), max(a.source.end, a.target.end)) for a in arcs]
    passages: list[Passage] = []
    for start, end in sorted(spans):
        if passages and start < passages[-1].end:
            passages[-1].end = max(passages[-1].end, end)
        else:
            passages.append(Passage(start, end))
    starts = [passage.start for passage in passages]

    def around(offset: int) -> Passage:
        return passages[bisect_right(starts, offset) - 1]

    for mark in dict.fromkeys(marks):
        around(mark.start).marks.append(mark)
    for arc in dict.fromkeys(arcs):
        around(arc.source.start).arcs.append(arc)
    names = {entity.id: entity.text for entity in document.entities}
    for event in document.events:
        arguments = ", ".join(f"{a.role} {names.get(a.ref, a.ref)}" for a in event.arguments)
        line = f"{event.id} {by_id[event.id].label} “{event.trigger.text}”"
        line += f": {arguments}" if arguments else ""
        around(event.trigger.start).events.append(_tip(line, event.score))
    return passages


def _entity_mark(entity: Entity) -> Mark:
    style = f"entity c{crc32(ascii(entity.type).encode()) % _ENTITY_COLOURS}"
    links = [f"{link.database}:{link.identifier}" for link in entity.links]
    tip = _tip(" ".join([entity.text, *links]), entity.score)
    label = entity.type.replace("_", " ")
    return Mark(entity.start, entity.end, label, style, _pieces(entity), tip)


def _event_mark(event: Event) -> Mark:
    flags = [flag for flag in ("negated", "speculated") if getattr(event, flag)]
    label = event.type.replace("_", " ") + (f" ({', '.join(flags)})" if flags else "")
    style = " ".join(["trigger", _COLOURS.get(event.type, "process"), *flags])
    trigger = event.trigger
    return Mark(trigger.start, trigger.end, label, style, _pieces(trigger), trigger.text)


def _pieces(mention: Entity | Trigger) -> tuple[Span, ...]:
    pieces = tuple((fragment.start, fragment.end) for fragment in mention.fragments)
    return pieces or ((mention.start, mention.end),)


def _tip(text: str, score: float | None) -> str:
    return text if score is None else f"{text} (score {score:.2f})"
