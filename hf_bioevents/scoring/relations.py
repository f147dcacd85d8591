"""Strict scores of entities and of the relations between them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..text.document import Document
from .canonical import Mention, mention, merge_equivalences
from .counts import Counts, Item, count_by_type, summarize, total
from .pairing import pair_documents

ANY_TYPE = "any"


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
        count_by_type(entities, _entities(truth, typed), _entities(guess, typed))
        count_by_type(
            relations, *(_relations(side, sets, symmetric, typed) for side in (truth, guess))
        )
    micro = total(map(total, relations.values())).scores()
    return micro | {"entities": summarize(entities), "relations": summarize(relations)}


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
