"""Event scores as the BioNLP shared tasks count them, with their breakdowns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from ..text.document import Document
from ..text.errors import InputError
from .canonical import Mention, mention
from .counts import Counts, bootstrap_f1, total
from .matching import Comparison, EventMatches, count_matches
from .pairing import pair_documents

BREAKDOWNS = ("nested", "flat", "triggers", "arguments", "entities", "modifiers")


def match_events(
    gold: Document, predicted: Document, *, strict: bool = False, core: bool = False
) -> EventMatches:
    """The ids of the gold and the predicted events of one text that match."""
    return Comparison(gold, predicted, strict, core).events()


def score_events(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    strict: bool = False,
    core: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
) -> dict[str, Any]:
    """Precision, recall, F1 and their counts: overall, under `by_type` and under `BREAKDOWNS`.

    `strict` turns off approximate spans and approximate recursion. `core` keeps only Theme and
    Cause. With a number of samples for `bootstrap`, `f1_interval` holds a 95% interval.
    """
    if bootstrap < 0:
        raise InputError(f"bootstrap is a number of samples, not {bootstrap}; try 1000.")
    documents = []
    by_type: dict[str, list[Counts]] = defaultdict(list)
    parts: dict[str, list[Counts]] = {name: [] for name in BREAKDOWNS}
    for truth, guess in pair_documents(gold, predicted):
        comparison = Comparison(truth, guess, strict, core)
        matches = comparison.events()
        documents.append(matches.counts())
        for number, counts in _each_event(comparison, matches):
            shape = comparison.shapes[number]
            nested = any(slot.fillers[0] in comparison.shapes for slot in shape.slots)
            by_type[shape.trigger.type].append(counts)
            parts["nested" if nested else "flat"].append(counts)
        parts["triggers"].append(_triggers(comparison))
        parts["arguments"].append(_arguments(comparison))
        parts["entities"].append(_entities(truth, guess))
        parts["modifiers"].append(_modifiers(comparison))
    scores = total(documents).scores()
    if bootstrap:
        scores["f1_interval"] = bootstrap_f1(documents, bootstrap, seed)
    scores["by_type"] = {name: total(by_type[name]).scores() for name in sorted(by_type)}
    return scores | {name: total(counts).scores() for name, counts in parts.items()}


def _each_event(comparison: Comparison, matches: EventMatches) -> Iterator[tuple[int, Counts]]:
    for id_ in matches.gold:
        yield comparison.gold_numbers[id_], Counts(1, int(id_ in matches.matched_gold), 0, 0)
    for id_ in matches.predicted:
        matched = int(id_ in matches.matched_predicted)
        yield comparison.predicted_numbers[id_], Counts(0, 0, 1, matched)


def _triggers(comparison: Comparison) -> Counts:
    gold = {mention(event.type, event.trigger) for event in comparison.gold.events}
    return count_matches(len(gold), [frozenset(found) for found in comparison.triggers.values()])


def _arguments(comparison: Comparison) -> Counts:
    """An argument is a trigger, a role, and an entity or another trigger."""
    shapes, triggers = comparison.shapes, comparison.triggers

    def arcs(numbers: Iterable[int]) -> set[tuple[Mention, str, Mention | int]]:
        return {
            (shapes[number].trigger, role, shapes[filler].trigger if filler in shapes else filler)
            for number in numbers
            for role, (filler, *_) in shapes[number].slots
        }

    gold = arcs(comparison.gold_numbers.values())
    matches = []
    for trigger, role, filler in arcs(comparison.predicted_numbers.values()):
        fillers = [filler] if isinstance(filler, int) else triggers[filler]
        matches.append(frozenset(gold.intersection(product(triggers[trigger], [role], fillers))))
    return count_matches(len(gold), matches)


def _entities(gold: Document, predicted: Document) -> Counts:
    truths, guesses = ({mention(e.type, e) for e in side.entities} for side in (gold, predicted))
    return Counts(len(truths), len(truths & guesses), len(guesses), len(truths & guesses))


def _modifiers(comparison: Comparison) -> Counts:
    return total(
        comparison.match(
            [event.id for event in comparison.gold.events if getattr(event, kind)],
            [event.id for event in comparison.predicted.events if getattr(event, kind)],
            comparison.as_argument,
        ).counts()
        for kind in ("negated", "speculated")
    )
