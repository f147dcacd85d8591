"""Entity types, relation types and their combinations, learnt from the training data."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...text.document import Document
from ...text.errors import InputError
from ..signatures import learn_relation_types


def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
    if len(corpora) > 1:
        raise InputError("KECI trains on one corpus; leave out `auxiliary`.")
    return {"corpora": [learn_relation_types(*corpus) for corpus in corpora.items()]}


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
