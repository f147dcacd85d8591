"""Entity types, relation types and their combinations, learnt from the training data."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...text.document import Document
from ...text.errors import InputError


def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
    if len(corpora) > 1:
        raise InputError("KECI trains on one corpus; leave out `auxiliary`.")
    ((name, documents),) = corpora.items()
    entity_types, signatures, roles = set(), set(), {}
    for document in documents:
        type_of = {entity.id: entity.type for entity in document.entities}
        entity_types |= set(type_of.values())
        for relation in document.relations:
            if relation.head in type_of and relation.tail in type_of:
                signatures.add((relation.type, type_of[relation.head], type_of[relation.tail]))
                roles[relation.type] = [relation.head_role, relation.tail_role]
    if not signatures:
        raise InputError(f"{name} has no relations between entities to learn from; annotate some.")
    learnt = {
        "entity_types": sorted(entity_types),
        "relation_types": sorted(roles),
        "signatures": sorted(map(list, signatures)),
        "roles": roles,
    }
    return {"corpora": [{"name": name, **learnt}]}


class Schema:
    """The saved schema with its labels numbered from 1. Label 0 is none."""

    def __init__(self, saved: Mapping[str, Any], symmetric: bool = False) -> None:
        (corpus,) = saved["corpora"]
        self.entity_types: list[str] = ["", *corpus["entity_types"]]
        self.relation_types: list[str] = ["", *corpus["relation_types"]]
        self.entity_ids = {name: index for index, name in enumerate(self.entity_types) if index}
        self.relation_ids = {name: index for index, name in enumerate(self.relation_types) if index}
        self.roles: dict[str, list[str]] = corpus["roles"]
        self._signatures = {tuple(signature) for signature in corpus["signatures"]}
        if symmetric:
            self._signatures |= {(type_, tail, head) for type_, head, tail in self._signatures}

    def allows(self, relation: str, head: str, tail: str) -> bool:
        """Whether training saw these types together. An unknown entity type may fill any place."""
        known = head in self.entity_ids and tail in self.entity_ids
        return not known or (relation, head, tail) in self._signatures
