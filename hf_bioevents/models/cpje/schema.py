"""Types, roles and their combinations, learnt from the training data."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...text.document import Document
from ...text.errors import InputError

UNKNOWN_TYPE = 0
Roles = tuple[int, ...]


def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
    learnt = [{"name": name, **_learn(documents)} for name, documents in corpora.items()]
    if not learnt[0]["event_types"]:
        raise InputError(f"{learnt[0]['name']} has no events to learn from; annotate some.")
    return {"corpora": learnt}


def _learn(documents: Iterable[Document]) -> dict[str, Any]:
    entity_types, given_types, trigger_labels = set(), set(), set()
    role_sets: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    fillers: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for document in documents:
        entity_types |= {entity.type for entity in document.entities}
        given_types |= {entity.type for entity in document.entities if entity.given}
        event_ids = {event.id for event in document.events}
        types_on_span = defaultdict(set)
        for event in document.events:
            types_on_span[event.trigger.start, event.trigger.end].add(event.type)
            role_sets[event.type].add(tuple(sorted(a.base_role for a in event.arguments)))
            fillers[event.type] |= {
                (a.base_role, "event" if a.ref in event_ids else "entity") for a in event.arguments
            }
        trigger_labels |= {tuple(sorted(types)) for types in types_on_span.values()}

    def listed(items: Iterable[tuple[str, ...]]) -> list[list[str]]:
        return sorted(map(list, items))

    return {
        "entity_types": sorted(entity_types),
        "never_given": sorted(entity_types - given_types),
        "event_types": sorted(role_sets),
        "trigger_labels": listed(trigger_labels | {(name,) for name in role_sets}),
        "role_sets": {name: listed(role_sets[name]) for name in sorted(role_sets)},
        "fillers": {name: listed(fillers[name]) for name in sorted(role_sets)},
    }


class Schema:
    """The saved schema with its labels numbered, over all corpora.

    Types share one numbering: 0 is unknown, then come entity types, then event types. Role 0 is
    no role. A trigger label is the event types on one span; label k has the tags 2k + 1 (begin)
    and 2k + 2 (inside), and tag 0 is outside. Only the main corpus's combinations are predicted.
    """

    def __init__(self, saved: Mapping[str, Any]) -> None:
        corpora = saved["corpora"]
        entities = sorted({name for corpus in corpora for name in corpus["entity_types"]})
        events = sorted({name for corpus in corpora for name in corpus["event_types"]})
        roles = [{role for fs in c["fillers"].values() for role, _ in fs} for c in corpora]
        labels = sorted({tuple(label) for corpus in corpora for label in corpus["trigger_labels"]})

        self.types: list[str] = ["", *entities, *events]
        self.roles: list[str] = ["", *sorted(set().union(*roles))]
        self.entity_ids = {name: index for index, name in enumerate(entities, 1)}
        self.event_ids = {name: index for index, name in enumerate(events, 1 + len(entities))}
        self.role_ids = {name: index for index, name in enumerate(self.roles) if index}
        self.trigger_labels = [tuple(self.event_ids[name] for name in label) for label in labels]

        self.uses_entity = [[True] + [t in c["entity_types"] for t in entities] for c in corpora]
        self.uses_role = [[True] + [role in used for role in self.roles[1:]] for used in roles]
        self.uses_tag = [
            [True] + [list(label) in corpus["trigger_labels"] for label in labels for _ in "BI"]
            for corpus in corpora
        ]

        main = corpora[0]
        self.never_given = [self.entity_ids[name] for name in main["never_given"]]
        # (event type, role, whether the filler is an event)
        self.fillers = {
            (self.event_ids[name], self.role_ids[role], kind == "event")
            for name, fillers in main["fillers"].items()
            for role, kind in fillers
        }
        self.role_sets: dict[int, set[Roles]] = {
            self.event_ids[name]: {tuple(self.role_ids[role] for role in roles) for roles in sets}
            for name, sets in main["role_sets"].items()
        }
        self.partial_role_sets = {
            type_: set().union(*map(_subsets, sets)) for type_, sets in self.role_sets.items()
        }


def _subsets(roles: Roles) -> set[Roles]:
    """All parts of a sorted multiset, without listing the same part twice."""
    found: set[Roles] = {()}
    for role in roles:
        found |= {(*subset, role) for subset in found}
    return found
