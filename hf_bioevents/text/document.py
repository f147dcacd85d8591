"""The one document type, for gold and predictions alike.

Offsets count code points, and a mention's `text` is always `document.text[start:end]`. A
discontinuous mention runs from its first fragment's start to its last one's end.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter


@dataclass(frozen=True, slots=True)
class Fragment:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Link:
    """A database entry that an annotation stands for (brat's normalisation)."""

    database: str
    identifier: str
    name: str | None = None
    id: str | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Entity:
    """`given` is true for an entity that is input to a model, and false for one to predict."""

    id: str
    type: str
    start: int
    end: int
    text: str
    given: bool = True
    score: float | None = None
    fragments: tuple[Fragment, ...] = ()
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Trigger:
    """The words that state an event. Events of one type can share a trigger."""

    id: str
    start: int
    end: int
    text: str
    fragments: tuple[Fragment, ...] = ()
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Argument:
    """`ref` is the id of an entity or an event; `role` keeps its number, as in `Theme2`."""

    role: str
    ref: str

    @property
    def base_role(self) -> str:
        """The role without its number."""
        return self.role.rstrip("0123456789") or self.role


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    type: str
    trigger: Trigger
    arguments: tuple[Argument, ...] = ()
    negated: bool = False
    speculated: bool = False
    score: float | None = None
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class TaskWeight:
    """How much a multi-task model drew on one of its tasks."""

    task: str
    weight: float


@dataclass(frozen=True, slots=True)
class Relation:
    """`head` and `tail` are ids of entities, triggers or events."""

    id: str
    type: str
    head: str
    tail: str
    score: float | None = None
    head_role: str = "Arg1"
    tail_role: str = "Arg2"
    attention: tuple[TaskWeight, ...] = ()


@dataclass(frozen=True, slots=True)
class Subject:
    """Who an event of some type is about."""

    event_type: str
    start: int
    end: int
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Query:
    """An event type whose subjects are asked for, with its triggers if they are known."""

    event_type: str
    triggers: tuple[Fragment, ...] = ()


@dataclass(frozen=True, slots=True)
class Equivalence:
    """Annotations that name the same thing. Sets may overlap."""

    refs: tuple[str, ...]
    type: str = "Equiv"


@dataclass(frozen=True, slots=True)
class Attribute:
    """Any attribute but an event's negation and speculation. A flag has no `value`."""

    id: str
    name: str
    ref: str
    value: str | None = None


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    ref: str
    text: str
    type: str = "AnnotatorNotes"


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its annotations.

    `raw` says that nobody has looked for entities yet, which differs from there being none. In the
    dict form it is `"entities": null`.
    """

    text: str
    id: str | None = None
    entities: tuple[Entity, ...] = ()
    events: tuple[Event, ...] = ()
    relations: tuple[Relation, ...] = ()
    subjects: tuple[Subject, ...] = ()
    equivalences: tuple[Equivalence, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    notes: tuple[Note, ...] = ()
    raw: bool = False
    queries: tuple[Query, ...] = ()

    def as_input(self, given_entities: bool = True) -> "Document":
        """What a model may see: text and queries, and if asked for, given entities and triggers.

        A document whose entities were all predicted is raw again.
        """
        given = tuple(entity for entity in self.entities if entity.given)
        queries = tuple(q if given_entities else replace(q, triggers=()) for q in self.queries)
        if self.raw or not given_entities or (self.entities and not given):
            return Document(self.text, self.id, raw=True, queries=queries)
        return Document(self.text, self.id, entities=given, queries=queries)


def inner_first(events: Iterable[Event]) -> list[Event]:
    """Order events so that each follows its arguments. A cycle raises `graphlib.CycleError`."""
    by_id = {event.id: event for event in events}
    graph = {
        id_: [argument.ref for argument in event.arguments if argument.ref in by_id]
        for id_, event in by_id.items()
    }
    return [by_id[id_] for id_ in TopologicalSorter(graph).static_order()]
