"""What the relation models learn of a corpus's labels."""

from collections.abc import Sequence
from typing import Any

from ..text.document import Document
from ..text.errors import InputError


def learn_relation_types(name: str, documents: Sequence[Document]) -> dict[str, Any]:
    """A signature is a relation type with the entity types of its head and its tail."""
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
    return {
        "name": name,
        "entity_types": sorted(entity_types),
        "relation_types": sorted(roles),
        "signatures": sorted(map(list, signatures)),
        "roles": roles,
    }
