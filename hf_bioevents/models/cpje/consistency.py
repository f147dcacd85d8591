"""One type for each name within a document, since sentences are read one at a time."""

from collections import defaultdict
from dataclasses import replace

from ...text.abbreviations import find_abbreviations
from ...text.document import Document, Entity


def unify_entity_types(document: Document) -> Document:
    """Predicted mentions of a name, and of its abbreviation, take the type with most score.

    A mention that is outvoted gets the winner's mean score over all mentions of the name.
    """
    if all(entity.given for entity in document.entities):
        return document
    long_forms = {a.short.casefold(): a.long.casefold() for a in find_abbreviations(document.text)}
    mentions: dict[str, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        if not entity.given:
            name = entity.text.casefold()
            mentions[long_forms.get(name, name)].append(entity)

    outvoted = {}
    for group in mentions.values():
        votes: dict[str, float] = defaultdict(float)
        for entity in group:
            votes[entity.type] += (entity.score or 0) / len(group)
        winner = max(votes, key=votes.__getitem__)
        for entity in group:
            if entity.type != winner:
                outvoted[entity.id] = replace(entity, type=winner, score=round(votes[winner], 6))
    return replace(document, entities=tuple(outvoted.get(e.id, e) for e in document.entities))
