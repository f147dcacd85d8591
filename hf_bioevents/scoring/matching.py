"""The BioNLP shared tasks' rules for when a prediction matches a gold annotation."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from ..text.document import Document
from .canonical import Mention, Numbering, Shape, Slot, mention
from .counts import Counts

_WORD_ENDS = frozenset(".!?,\"'")


@dataclass(frozen=True, slots=True)
class EventMatches:
    """Which events of one document matched, by id.

    `pairs` gives the gold events that each prediction matches, for every prediction. `predicted`
    and `gold` are the events that count: without duplicate and surplus predictions.
    """

    pairs: dict[str, frozenset[str]]
    gold: frozenset[str]
    matched_gold: frozenset[str]
    predicted: frozenset[str]
    matched_predicted: frozenset[str]

    def counts(self) -> Counts:
        sets = self.gold, self.matched_gold, self.predicted, self.matched_predicted
        return Counts(*map(len, sets))


class Comparison:
    """The gold and the predicted annotations of one text."""

    def __init__(self, gold: Document, predicted: Document, strict: bool, core: bool) -> None:
        self.gold, self.predicted, self.strict, self.core = gold, predicted, strict, core
        numbering = Numbering(gold, core)
        self.shapes = numbering.shapes
        self.gold_numbers = numbering.number_events(gold)
        self.predicted_numbers = numbering.number_events(predicted)
        self.triggers = self._match_triggers()

        by_trigger = defaultdict(list)
        for number in set(self.gold_numbers.values()):
            by_trigger[self.shapes[number].trigger].append(number)
        # From a predicted event's number to the gold numbers that it matches.
        self.as_argument: dict[int, set[int]] = {}
        self.as_whole: dict[int, set[int]] = {}
        for number in sorted(set(self.predicted_numbers.values())):
            shape = self.shapes[number]
            near = [n for trigger in self.triggers[shape.trigger] for n in by_trigger[trigger]]
            if strict:
                self.as_whole[number] = self.as_argument[number] = {number}.intersection(near)
                continue
            self.as_whole[number] = {
                n for n in near if self._slots_match(shape.slots, self.shapes[n].slots)
            }
            self.as_argument[number] = {
                n for n in near if self._slots_match(_themes(shape), _themes(self.shapes[n]))
            }

    def match(
        self, gold: Iterable[str], predicted: Iterable[str], matches: dict[int, set[int]]
    ) -> EventMatches:
        """Match the events with these ids, by `as_whole` or by `as_argument`."""
        gold_ids: dict[int, list[str]] = defaultdict(list)
        for id_ in gold:
            twins = gold_ids[self.gold_numbers[id_]]
            if not (self.core and twins):
                twins.append(id_)
        pairs: dict[str, frozenset[str]] = {}
        distinct: dict[int, str] = {}
        for id_ in predicted:
            number = self.predicted_numbers[id_]
            pairs[id_] = frozenset(g for n in matches[number] for g in gold_ids.get(n, ()))
            distinct.setdefault(number, id_)
        ids = list(distinct.values())
        counted = frozenset(ids[index] for index in _without_surplus([pairs[i] for i in ids]))
        return EventMatches(
            pairs,
            gold=frozenset().union(*gold_ids.values()),
            matched_gold=frozenset().union(*pairs.values()),
            predicted=counted,
            matched_predicted=frozenset(id_ for id_ in counted if pairs[id_]),
        )

    def events(self) -> EventMatches:
        return self.match(self.gold_numbers, self.predicted_numbers, self.as_whole)

    def _match_triggers(self) -> dict[Mention, list[Mention]]:
        """The gold triggers that each predicted one matches."""
        gold = {mention(event.type, event.trigger) for event in self.gold.events}
        predicted = {mention(event.type, event.trigger) for event in self.predicted.events}
        if self.strict:
            return {trigger: [trigger] if trigger in gold else [] for trigger in predicted}
        spans = [*gold, *(mention(entity.type, entity) for entity in self.gold.entities)]
        taken = {offset for span in spans for offset in range(span.start, span.end)}
        covering = defaultdict(list)
        for trigger in gold:
            start, end = _widen(self.gold.text, trigger, taken)
            for offset in range(start, end):
                covering[trigger.type, offset].append((trigger, end))
        return {
            trigger: [g for g, end in covering[trigger.type, trigger.start] if trigger.end <= end]
            for trigger in predicted
        }

    def _slots_match(self, predicted: Sequence[Slot], gold: Sequence[Slot]) -> bool:
        """Whether the arguments pair off, by Kuhn's augmenting paths."""
        if len(predicted) != len(gold):
            return False
        partners: dict[int, Slot] = {}

        def place(slot: Slot, tried: set[int]) -> bool:
            for index, other in enumerate(gold):
                if index not in tried and self._slot_matches(slot, other):
                    tried.add(index)
                    if index not in partners or place(partners[index], tried):
                        partners[index] = slot
                        return True
            return False

        return all(place(slot, set()) for slot in predicted)

    def _slot_matches(self, predicted: Slot, gold: Slot) -> bool:
        return (
            predicted.role == gold.role
            and len(predicted.fillers) == len(gold.fillers)
            and all(
                ours == theirs or theirs in self.as_argument.get(ours, ())
                for ours, theirs in zip(predicted.fillers, gold.fillers, strict=True)
            )
        )


def count_matches(gold: int, matches: Sequence[frozenset[Hashable]]) -> Counts:
    """`matches` holds the gold items that each distinct prediction matches."""
    counted = _without_surplus(matches)
    found = frozenset().union(*matches)
    return Counts(gold, len(found), len(counted), sum(bool(matches[index]) for index in counted))


def _without_surplus(matches: Sequence[frozenset[Hashable]]) -> list[int]:
    """Of the predictions that match the same gold items, keep as many as there are items."""
    seen: Counter[frozenset[Hashable]] = Counter()
    kept = []
    for index, items in enumerate(matches):
        seen[items] += 1
        if not items or seen[items] <= len(items):
            kept.append(index)
    return kept


def _themes(shape: Shape) -> list[Slot]:
    return [slot for slot in shape.slots if slot.role == "Theme"]


def _widen(text: str, trigger: Mention, taken: set[int]) -> tuple[int, int]:
    """One character, then the rest of a word, on each side, short of other gold mentions."""

    def reach(first: int, step: int) -> int:
        offset = first
        while 0 <= offset < len(text) and offset not in taken:
            if offset != first and (text[offset].isspace() or text[offset] in _WORD_ENDS):
                break
            offset += step
        return offset

    return reach(trigger.start - 1, -1) + 1, reach(trigger.end, 1)
