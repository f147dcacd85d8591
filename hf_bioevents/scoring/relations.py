"""Strict scores of entities and of the relations between them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from statistics import fmean
from typing import Any

from ..text.document import Document
from .canonical import Mention, mention, merge_equivalences
from .counts import Counts, total
from .pairing import pair_documents

ANY_TYPE = "any"

# Something to count: its type, and all else that must be equal.
Item = tuple[str, Hashable]


def score_relations(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    symmetric: bool = False,
    typed: bool = True,
) -> dict[str, Any]:
    """Micro scores with their counts, `macro_f1` and `by_type`, under `entities` and `relations`.

    The top level repeats the relations' micro scores. `symmetric` ignores a relation's direction.
    Without `typed`, every entity and relation has the type "any".
    """
    entities: dict[str, list[Counts]] = defaultdict(list)
    relations: dict[str, list[Counts]] = defaultdict(list)
    for truth, guess in pair_documents(gold, predicted):
        sets = merge_equivalences(truth, _ends(truth, typed))
        _count(entities, _entities(truth, typed), _entities(guess, typed))
        _count(relations, *(_relations(side, sets, symmetric, typed) for side in (truth, guess)))
    micro = total(map(total, relations.values())).scores()
    return micro | {"entities": _summary(entities), "relations": _summary(relations)}


def _entities(document: Document, typed: bool) -> set[Item]:
    mentions = (mention(e.type if typed else ANY_TYPE, e) for e in document.entities)
    return {(found.type, found) for found in mentions}


def _ends(document: Document, typed: bool) -> dict[str, Mention]:
    """All that a relation can end on, by id. An event stands for its trigger."""
    ends = {entity.id: mention(entity.type, entity) for entity in document.entities}
    for event in document.events:
        ends[event.id] = ends[event.trigger.id] = mention(event.type, event.trigger)
    return ends if typed else {id_: end._replace(type=ANY_TYPE) for id_, end in ends.items()}


def _relations(
    document: Document, sets: Mapping[Mention, frozenset[Mention]], symmetric: bool, typed: bool
) -> set[Item]:
    ends = {id_: sets.get(end, frozenset([end])) for id_, end in _ends(document, typed).items()}
    items: set[Item] = set()
    for relation in document.relations:
        pair = ends[relation.head], ends[relation.tail]
        items.add((relation.type if typed else ANY_TYPE, frozenset(pair) if symmetric else pair))
    return items


def _count(by_type: dict[str, list[Counts]], gold: set[Item], predicted: set[Item]) -> None:
    for item in gold | predicted:
        is_gold, is_predicted = int(item in gold), int(item in predicted)
        matched = is_gold & is_predicted
        by_type[item[0]].append(Counts(is_gold, matched, is_predicted, matched))


def _summary(by_type: Mapping[str, list[Counts]]) -> dict[str, Any]:
    totals = {name: total(by_type[name]) for name in sorted(by_type)}
    return total(totals.values()).scores() | {
        "macro_f1": fmean(counts.f1 for counts in totals.values()) if totals else 0.0,
        "by_type": {name: counts.scores() for name, counts in totals.items()},
    }
