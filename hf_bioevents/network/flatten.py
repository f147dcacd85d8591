"""Flattens one document's nested events into statements that one thing regulates another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

from ..text.document import Document, Entity, Event, inner_first
from . import vocabulary as words
from .signs import NEGATIVE, POSITIVE, UNKNOWN


@dataclass(frozen=True, slots=True)
class End:
    """Where following Themes down from an event stops, and what was met on the way.

    A node is one entity, a process, or entities with their process. `start` and `end` are the
    words that name it; `first` and `last` cover every trigger on the way as well.
    """

    entities: tuple[Entity, ...]
    process: str
    start: int
    end: int
    first: int
    last: int
    sign: int = POSITIVE
    mechanism: str = ""
    negated: bool = False
    speculated: bool = False
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    """`target` carries what `event` itself adds: its sign, modifiers and score."""

    event: Event
    regulator: End
    target: End

    @property
    def sign(self) -> int:
        return self.regulator.sign * self.target.sign


@dataclass(slots=True)
class Flattener:
    """Keeps count, over all documents, of the event types it met and of what gave no edge."""

    signs: Mapping[str, int]
    types: Counter[str] = field(default_factory=Counter)
    unnamed: int = 0

    def flatten(self, document: Document) -> Iterator[Statement]:
        # An end depends on its side: a negated Cause is an absence, a negated Theme a denial.
        targets = {entity.id: [_entity_end(entity, document.text)] for entity in document.entities}
        causes = dict(targets)
        for entity in _inhibited(document):
            # "VEGF siRNA reduced B" says that VEGF raises B.
            causes[entity.id] = [
                replace(targets[entity.id][0], sign=NEGATIVE, mechanism="inhibitor")
            ]
        for event in inner_first(document.events):
            self.types[event.type] += 1
            causes[event.id] = self._ends(event, causes, is_cause=True)
            targets[event.id] = self._ends(event, targets, is_cause=False)
        for event in document.events:
            if any(argument.base_role == "Cause" for argument in event.arguments):
                pairs = list(product(_fillers(event, "Cause", causes), targets[event.id]))
                self.unnamed += not pairs
                for pair in pairs:
                    yield Statement(event, *(_completed(end, document.text) for end in pair))

    def _ends(self, event: Event, below: dict[str, list[End]], is_cause: bool) -> list[End]:
        kind = words.type_key(event.type)
        sign = UNKNOWN if words.has_no_direction(event) else self.signs.get(kind, UNKNOWN)
        negated = event.negated or words.is_denial(event)
        if words.is_survival(event):
            sign, negated = -sign, False
        has_theme = any(argument.base_role == "Theme" for argument in event.arguments)
        themes = _fillers(event, "Theme", below)

        if words.is_regulation(event):
            ends = [replace(end, sign=end.sign * sign) for end in themes]
        elif kind == "plannedprocess":
            subjects = _fillers(event, "Instrument", below) or themes
            ends = _planned(event, subjects, sign)
        elif has_theme:
            ends = [_with_process(event, end, sign) for end in themes]
        elif kind == "pathway":
            ends = _pathway(event, _fillers(event, "Participant", below))
        else:
            name = "cell survival" if words.is_survival(event) else words.type_name(event)
            ends = [_process_end(event, name)]

        absent = words.is_absence(event) and kind != "plannedprocess" and sign != NEGATIVE
        if absent or (negated and is_cause):
            ends, negated = [replace(end, sign=-end.sign) for end in ends], False
        return list(dict.fromkeys(_through(event, end, negated) for end in ends))


def lowest(*scores: float | None) -> float | None:
    return min((score for score in scores if score is not None), default=None)


def _fillers(event: Event, role: str, below: dict[str, list[End]]) -> list[End]:
    return [end for a in event.arguments if a.base_role == role for end in below[a.ref]]


def _entity_end(entity: Entity, text: str) -> End:
    process = words.property_after(entity, text)
    return End((entity,), process, entity.start, entity.end, entity.start, entity.end)


def _completed(end: End, text: str) -> End:
    return end if end.process else replace(end, process=words.noun_after(end.entities[0], text))


def _inhibited(document: Document) -> list[Entity]:
    """Entities that stand for an agent against them, where no event says so already."""
    stated = {
        argument.ref
        for event in document.events
        if words.type_key(event.type) in ("negativeregulation", "inactivation")
        for argument in event.arguments
        if argument.base_role == "Theme"
    }
    return [
        entity
        for entity in document.entities
        if entity.id not in stated and words.stands_for_inhibitor(entity, document.text)
    ]


def _process_end(event: Event, name: str) -> End:
    start, end = event.trigger.start, event.trigger.end
    return End((), name, start, end, start, end)


def _with_process(event: Event, theme: End, sign: int) -> End:
    """A cell's process is part of the node. A molecule's is the mechanism, and has a sign."""
    process = words.process_name(event)
    if not theme.process and any(words.is_living(entity.type) for entity in theme.entities):
        return replace(theme, process=process)
    return replace(theme, sign=theme.sign * sign, mechanism=theme.mechanism or process)


def _planned(event: Event, subjects: list[End], sign: int) -> list[End]:
    trigger = " ".join(event.trigger.text.lower().split())
    if not subjects:
        return [] if words.is_any_treatment(event) else [_process_end(event, trigger)]
    ends = []
    for end in subjects:
        # A knockdown by an siRNA flips the gene's sign once, and the siRNA's own not at all.
        flips = words.is_removal(event) and end.sign != NEGATIVE
        flips = flips and not any(map(words.is_inhibitor, end.entities))
        product_ = end.sign * (-sign if flips else sign)
        ends.append(replace(end, sign=product_, mechanism=end.mechanism or trigger))
    return ends


def _pathway(event: Event, participants: list[End]) -> list[End]:
    entities = tuple(entity for end in participants for entity in end.entities)
    if not entities:
        return []
    start, end = min(e.start for e in entities), max(e.end for e in entities)
    return [End(entities, "pathway", start, end, start, end)]


def _through(event: Event, end: End, negated: bool) -> End:
    return replace(
        end,
        first=min(end.first, event.trigger.start),
        last=max(end.last, event.trigger.end),
        negated=end.negated or negated,
        speculated=end.speculated or event.speculated,
        score=lowest(end.score, event.score),
    )
