"""A `Document` as plain JSON types: a dataset row, a pipeline result, a line of JSONL."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError
from itertools import count
from numbers import Integral, Real
from typing import Any, TypeVar

from .document import (
    Argument,
    Attribute,
    Document,
    Entity,
    Equivalence,
    Event,
    Fragment,
    Link,
    Note,
    Query,
    Relation,
    Subject,
    TaskWeight,
    Trigger,
    inner_first,
)
from .errors import InputError

Row = Mapping[str, Any]
T = TypeVar("T")

_REQUIRED: Any = object()
_KINDS: dict[type, tuple[Any, str]] = {
    str: (str, "a string"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool, "true or false"),
    list: (list | tuple, "a list"),
    dict: (Mapping, "an object"),
}


def to_dict(document: Document) -> dict[str, Any]:
    """Every key is present, as `[]` or `None` where empty."""
    row = {"id": document.id, **_plain(document)}
    if row.pop("raw"):
        row["entities"] = None
    return row


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list)):
        return [_plain(item) for item in value]
    return {name: _plain(getattr(value, name)) for name in value.__slots__}


def from_dict(row: Row) -> Document:
    """Read and check the dict form. Only `text` is needed, and unknown keys are passed over."""
    if not isinstance(row, Mapping):
        raise InputError(f'A document is an object with a "text", not {type(row).__name__}.')
    id_ = None if row.get("id") is None else str(row["id"])
    try:
        text = _get(row, "text", str)
        document = Document(
            text=text,
            id=id_,
            entities=_each(row, "entities", lambda item: _entity(item, text)),
            events=_each(row, "events", lambda item: _event(item, text)),
            relations=_each(row, "relations", _relation),
            subjects=_each(row, "subjects", lambda item: _subject(item, text)),
            equivalences=_each(row, "equivalences", _equivalence),
            attributes=_each(row, "attributes", _attribute),
            notes=_each(row, "notes", _note),
            raw=row.get("entities") is None,
            queries=_each(row, "queries", lambda item: _query(item, text)),
        )
        document = _name_mentions(document)
        check_references(document)
    except InputError as error:
        raise InputError(f"Document {id_}: {error}" if id_ else str(error)) from None
    return document


def free_ids(prefix: str, taken: set[str]) -> Iterator[str]:
    """`T1`, `T2` and so on, without those in `taken`."""
    return (id_ for number in count(1) if (id_ := f"{prefix}{number}") not in taken)


def check_references(document: Document) -> None:
    """Refuse repeated ids, references to nothing and events that contain themselves."""
    fillers: set[str] = set()
    for id_ in [item.id for item in document.entities] + [item.id for item in document.events]:
        if id_ in fillers:
            raise InputError(f"the id {id_} is used twice; give each annotation its own.")
        fillers.add(id_)
    known = fillers | {event.trigger.id for event in document.events}
    known |= {item.id for item in document.relations} | {item.id for item in document.attributes}
    uses = [(e.id, argument.ref, fillers) for e in document.events for argument in e.arguments]
    uses += [(r.id, ref, known) for r in document.relations for ref in (r.head, r.tail)]
    uses += [(group.type, ref, known) for group in document.equivalences for ref in group.refs]
    uses += [(item.id, item.ref, known) for item in document.attributes]
    uses += [(item.id, item.ref, known) for item in document.notes]
    for user, ref, allowed in uses:
        if ref not in allowed:
            raise InputError(f"{user} refers to {ref}, which does not exist; correct the id.")
    try:
        inner_first(document.events)
    except CycleError as error:
        cycle = " -> ".join(error.args[1])
        raise InputError(f"events form a cycle ({cycle}); remove one of its arguments.") from None


def _get(row: Row, key: str, kind: type[T], default: Any = _REQUIRED) -> T:
    value = row.get(key)
    if value is None:
        if default is _REQUIRED:
            raise InputError(f'"{key}" is missing; add it.')
        return default
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas writes 3 as 3.0
    accepted, name = _KINDS[kind]
    if not isinstance(value, accepted) or (isinstance(value, bool) and kind is not bool):
        raise InputError(f'"{key}" must be {name}, not {value!r:.40}.')
    return kind(value)  # type: ignore[call-arg]


def _each(row: Row, key: str, read: Callable[[Row], T]) -> tuple[T, ...]:
    items = []
    for index, item in enumerate(_get(row, key, list, ())):
        try:
            if not isinstance(item, Mapping):
                raise InputError(f"must be an object, not {item!r:.40}.")
            items.append(read(item))
        except InputError as error:
            raise InputError(f"{key}[{index}]: {error}") from None
    return tuple(items)


def _span(row: Row, text: str, fragments: Sequence[Fragment] = ()) -> tuple[int, int, str]:
    start, end = _get(row, "start", int), _get(row, "end", int)
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"offsets {start} to {end} are no span of a text of {len(text)} characters; "
            "correct them."
        )
    if any(not start <= piece.start <= piece.end <= end for piece in fragments):
        raise InputError(f"a fragment lies outside {start} to {end}; correct its offsets.")
    mention = text[start:end]
    stated = _get(row, "text", str, mention)
    if stated not in (mention, " ".join(text[piece.start : piece.end] for piece in fragments)):
        raise InputError(
            f"offsets {start} to {end} hold {mention!r:.60}, not {stated!r:.60}; "
            "count code points from 0, with the end excluded."
        )
    return start, end, mention


def _fragment(row: Row) -> Fragment:
    return Fragment(_get(row, "start", int), _get(row, "end", int))


def _link(row: Row) -> Link:
    return Link(
        _get(row, "database", str),
        _get(row, "identifier", str),
        _get(row, "name", str, None),
        _get(row, "id", str, None),
        _get(row, "score", float, None),
    )


def _entity(row: Row, text: str) -> Entity:
    fragments = _each(row, "fragments", _fragment)
    return Entity(
        _get(row, "id", str, ""),
        _get(row, "type", str),
        *_span(row, text, fragments),
        given=_get(row, "given", bool, True),
        score=_get(row, "score", float, None),
        fragments=fragments,
        links=_each(row, "links", _link),
    )


def _event(row: Row, text: str) -> Event:
    trigger = _get(row, "trigger", dict)
    fragments = _each(trigger, "fragments", _fragment)
    return Event(
        _get(row, "id", str),
        _get(row, "type", str),
        Trigger(
            _get(trigger, "id", str, ""),
            *_span(trigger, text, fragments),
            fragments=fragments,
            links=_each(trigger, "links", _link),
        ),
        _each(row, "arguments", lambda a: Argument(_get(a, "role", str), _get(a, "ref", str))),
        negated=_get(row, "negated", bool, False),
        speculated=_get(row, "speculated", bool, False),
        score=_get(row, "score", float, None),
        links=_each(row, "links", _link),
    )


def _relation(row: Row) -> Relation:
    id_, type_, head, tail = (_get(row, key, str) for key in ("id", "type", "head", "tail"))
    roles = _get(row, "head_role", str, "Arg1"), _get(row, "tail_role", str, "Arg2")
    attention = _each(
        row, "attention", lambda a: TaskWeight(_get(a, "task", str), _get(a, "weight", float))
    )
    return Relation(id_, type_, head, tail, _get(row, "score", float, None), *roles, attention)


def _subject(row: Row, text: str) -> Subject:
    return Subject(_get(row, "event_type", str), *_span(row, text), _get(row, "score", float, None))


def _query(row: Row, text: str) -> Query:
    triggers = _each(row, "triggers", lambda item: Fragment(*_span(item, text)[:2]))
    return Query(_get(row, "event_type", str), triggers)


def _equivalence(row: Row) -> Equivalence:
    return Equivalence(tuple(map(str, _get(row, "refs", list))), _get(row, "type", str, "Equiv"))


def _attribute(row: Row) -> Attribute:
    id_, name, ref = (_get(row, key, str) for key in ("id", "name", "ref"))
    return Attribute(id_, name, ref, _get(row, "value", str, None))


def _note(row: Row) -> Note:
    id_, ref, text = (_get(row, key, str) for key in ("id", "ref", "text"))
    return Note(id_, ref, text, _get(row, "type", str, "AnnotatorNotes"))


def _name_mentions(document: Document) -> Document:
    """Give an id to each entity and trigger that came without one."""
    taken = {entity.id for entity in document.entities} | {e.trigger.id for e in document.events}
    if "" not in taken:
        return document
    ids = free_ids("T", taken | {event.id for event in document.events})
    entities = tuple(e if e.id else replace(e, id=next(ids)) for e in document.entities)
    events = tuple(
        e if e.trigger.id else replace(e, trigger=replace(e.trigger, id=next(ids)))
        for e in document.events
    )
    return replace(document, entities=entities, events=events)
