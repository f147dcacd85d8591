"""BigBio's knowledge base schema, `bigbio_kb`."""

from typing import Any

from datasets import Features, List, Value

from ..text.document import Document, Entity, Fragment, Trigger

_STRING = Value("string")
_MENTION = {"text": List(_STRING), "offsets": List(List(Value("int32")))}
_NORMALIZED = List({"db_name": _STRING, "db_id": _STRING})
_TYPED = {"id": _STRING, "type": _STRING}

BIGBIO_KB_FEATURES = Features(
    {
        "id": _STRING,
        "document_id": _STRING,
        "passages": List({**_TYPED, **_MENTION}),
        "entities": List({**_TYPED, **_MENTION, "normalized": _NORMALIZED}),
        "events": List(
            {**_TYPED, "trigger": _MENTION, "arguments": List({"role": _STRING, "ref_id": _STRING})}
        ),
        "coreferences": List({"id": _STRING, "entity_ids": List(_STRING)}),
        "relations": List(
            {**_TYPED, "arg1_id": _STRING, "arg2_id": _STRING, "normalized": _NORMALIZED}
        ),
    }
)


def to_bigbio_kb(document: Document) -> dict[str, Any]:
    """Ids begin with the document's, so that they are unique in a corpus.

    Triggers have no ids in this schema, so a reference to one names its first event.
    """
    stand_ins = {event.trigger.id: event.id for event in reversed(document.events)}
    stand_ins |= {entity.id: entity.id for entity in document.entities}

    def unique(id_: str) -> str:
        return f"{document.id}_{stand_ins.get(id_, id_)}"

    def mention(item: Entity | Trigger) -> dict[str, Any]:
        pieces = item.fragments or (Fragment(item.start, item.end),)
        return {
            "text": [document.text[piece.start : piece.end] for piece in pieces],
            "offsets": [[piece.start, piece.end] for piece in pieces],
        }

    whole = {"text": [document.text], "offsets": [[0, len(document.text)]]}
    return {
        "id": document.id,
        "document_id": document.id,
        "passages": [{"id": f"{document.id}__text", "type": "text", **whole}],
        "entities": [
            {
                "id": unique(entity.id),
                "type": entity.type,
                **mention(entity),
                "normalized": [
                    {"db_name": k.database, "db_id": k.identifier} for k in entity.links
                ],
            }
            for entity in document.entities
        ],
        "events": [
            {
                "id": unique(event.id),
                "type": event.type,
                "trigger": mention(event.trigger),
                "arguments": [{"role": a.role, "ref_id": unique(a.ref)} for a in event.arguments],
            }
            for event in document.events
        ],
        "coreferences": [
            {"id": f"{document.id}__equiv{number}", "entity_ids": list(map(unique, group.refs))}
            for number, group in enumerate(document.equivalences, 1)
        ],
        "relations": [
            {
                "id": unique(relation.id),
                "type": relation.type,
                "arg1_id": unique(relation.head),
                "arg2_id": unique(relation.tail),
                "normalized": [],
            }
            for relation in document.relations
        ],
    }
