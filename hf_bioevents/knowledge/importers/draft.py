"""A knowledge base while its sources are being read."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ...text.errors import InputError
from ..store import Concept, KnowledgeBase, SemanticType, Triple

IS_A = "is_a"
XREF = "xref"


@dataclass
class Draft:
    """Dicts without values serve as ordered sets. `needed` has the place that first names an id."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    relations: dict[Triple, None] = field(default_factory=dict)
    types: dict[str, SemanticType] = field(default_factory=dict)
    type_relations: dict[Triple, None] = field(default_factory=dict)
    sources: dict[str, None] = field(default_factory=dict)
    needed: dict[str, str] = field(default_factory=dict)
    licensed: bool = False

    def add(
        self,
        id_: str,
        name: str,
        aliases: Iterable[str] = (),
        types: Iterable[str] = (),
        definition: str | None = None,
    ) -> None:
        """An id that comes again keeps its name and definition, and gains names and types."""
        if known := self.concepts.get(id_):
            name, aliases = known.name, (*known.aliases, name, *aliases)
            types, definition = (*known.types, *types), known.definition or definition
        name, *others = _distinct((name, *aliases))
        self.concepts[id_] = Concept(id_, name, tuple(others), _distinct(types), definition or None)

    def relate(self, head: str, type_: str, tail: str, place: str | None = None) -> None:
        """With a `place`, an end that no source defines is an error, and not just left out."""
        if place:
            self.needed.setdefault(head, place)
            self.needed.setdefault(tail, place)
        self.relations[Triple(head, type_, tail)] = None

    def include(self, knowledge: KnowledgeBase) -> None:
        for concept in knowledge.concepts:
            self.add(concept.id, concept.name, concept.aliases, concept.types, concept.definition)
        self.relations |= dict.fromkeys(knowledge.relations)
        self.types |= {type_.id: type_ for type_ in knowledge.types}
        self.type_relations |= dict.fromkeys(knowledge.type_relations)
        self.sources |= dict.fromkeys(knowledge.sources)
        self.licensed |= knowledge.licensed

    def finish(self) -> KnowledgeBase:
        for id_, place in self.needed.items():
            if id_ not in self.concepts:
                raise InputError(
                    f"{place}: no concept has the id {id_!r}; correct it, or add its source."
                )
        return KnowledgeBase(
            self._with_known_types(),
            self._whole_relations(),
            tuple(self.types.values()),
            tuple(self.type_relations),
            self.licensed,
            tuple(self.sources),
        )

    def _with_known_types(self) -> tuple[Concept, ...]:
        """Types that differ only in case are one, spelt as they are defined or else first used."""
        spellings = {id_.casefold(): id_ for id_ in self.types}
        concepts = []
        for concept in self.concepts.values():
            types = _distinct(spellings.setdefault(t.casefold(), t) for t in concept.types)
            concepts.append(concept if types == concept.types else replace(concept, types=types))
        return tuple(concepts)

    def _whole_relations(self) -> tuple[Triple, ...]:
        whole, broken = [], []
        for triple in self.relations:
            if triple.head in self.concepts and triple.tail in self.concepts:
                whole.append(triple)
            elif triple.type != XREF:  # Most of these point to databases that nobody imports.
                broken.append(triple)
        if broken:
            warnings.warn(
                f"Left out {len(broken):,} relations to concepts that no source defines, such as "
                f"{broken[0].head} {broken[0].type} {broken[0].tail}; add their source.",
                stacklevel=1,
            )
        return tuple(whole)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))
