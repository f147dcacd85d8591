"""Annotations without their ids: those that are strictly equal get the same number."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..text.document import Argument, Document, Entity, Event, Fragment, Trigger, inner_first

CORE_ROLES = ("Theme", "Cause")


class Mention(NamedTuple):
    type: str
    start: int
    end: int
    fragments: tuple[Fragment, ...]


class Slot(NamedTuple):
    """An argument. A Site's fillers are the site and the Theme that it lies on."""

    role: str
    fillers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Shape:
    """All that counts of an event."""

    trigger: Mention
    slots: tuple[Slot, ...]


def mention(type_: str, span: Entity | Trigger) -> Mention:
    return Mention(type_, span.start, span.end, span.fragments if span.fragments[1:] else ())


class Numbering:
    """Numbers the entities and events of one text. The gold `Equiv` sets hold for both sides."""

    def __init__(self, gold: Document, core: bool) -> None:
        self.shapes: dict[int, Shape] = {}
        self._core = core
        self._numbers: dict[Hashable, int] = {}
        mentions = {entity.id: mention(entity.type, entity) for entity in gold.entities}
        self._equivalents = merge_equivalences(gold, mentions)

    def number_events(self, document: Document) -> dict[str, int]:
        """The number of each event by its id. An event's number is above its arguments'."""
        numbers = {}
        for entity in document.entities:
            key = mention(entity.type, entity)
            numbers[entity.id] = self._number(self._equivalents.get(key, key))
        for event in inner_first(document.events):
            shape = Shape(mention(event.type, event.trigger), self._slots(event, numbers))
            numbers[event.id] = self._number(shape)
            self.shapes[numbers[event.id]] = shape
        return {event.id: numbers[event.id] for event in document.events}

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _slots(self, event: Event, numbers: dict[str, int]) -> tuple[Slot, ...]:
        slots = []
        for argument in event.arguments:
            if self._core and argument.base_role not in CORE_ROLES:
                continue
            refs = [argument.ref]
            if argument.base_role == "Site":
                themes = [
                    other.ref
                    for other in event.arguments
                    if other.base_role == "Theme" and _index(other) == _index(argument)
                ]
                refs += themes if len(themes) == 1 else []
            slots.append(Slot(argument.base_role, tuple(numbers[ref] for ref in refs)))
        return tuple(sorted(slots))


def _index(argument: Argument) -> str:
    return argument.role.removeprefix(argument.base_role) or "1"


def merge_equivalences(
    gold: Document, mentions: Mapping[str, Mention]
) -> dict[Mention, frozenset[Mention]]:
    """The `Equiv` set of each of `mentions` that has one. Sets that overlap become one."""
    sets: dict[Mention, frozenset[Mention]] = {}
    for equivalence in gold.equivalences:
        if equivalence.type == "Equiv":
            members = frozenset(mentions[ref] for ref in equivalence.refs if ref in mentions)
            members = members.union(*(sets.get(member, ()) for member in members))
            sets.update(dict.fromkeys(members, members))
    return sets
