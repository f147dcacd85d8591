"""Decides which mentions, over a whole collection, name the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import regex

from ..knowledge.store import KnowledgeBase
from ..text.abbreviations import find_abbreviations
from ..text.document import Document, Entity
from ..text.names import normalize_name
from .vocabulary import is_living

# An abbreviation that a paper leaves undefined means what this share of its definitions say.
_AGREEMENT = 0.75
# Long forms this alike are one: "vascular endothelial (cell) growth factor".
_LIKENESS = 0.9
_PLURAL = regex.compile(
    r"(?<=oma|\p{L}\p{Lu}|\p{L}{2}[^\Wsuia])(?<!ie|sse|ose|ase|xe|che|ete|ite)s$"
)
# Begins the key of an id. No name's key holds a space.
_ID = "id "
_NUMBERED = regex.compile(r"(?P<stem>.*\p{L}.*?)\d+")
_ELIDED = regex.compile(r"(?:/|, |,? and |,? or )-?(?P<number>\d+)")
_DIGITS = regex.compile(r"\d+")
_NOT_TEXT = regex.compile(r"[\s\p{Cc}\p{Cs}\ufffe\uffff]+")

_key = lru_cache(maxsize=100_000)(normalize_name)


class Name(NamedTuple):
    """A mention, with what its own document says about it."""

    written: str
    long_form: str = ""
    identifier: str = ""


def one_line(text: str) -> str:
    """Without line breaks, and without the characters that XML cannot hold."""
    return _NOT_TEXT.sub(" ", text).strip()


class Names:
    """First `read` every document, then `resolve` the names."""

    def __init__(self, knowledge: KnowledgeBase | None = None) -> None:
        self._long_forms: dict[str, Counter[str]] = defaultdict(Counter)
        self._usual: dict[str, str] = {}
        self._given: dict[str, set[str]] = defaultdict(set)
        self._spellings: dict[str, str] = {}
        self._concepts: dict[str, set[str]] = defaultdict(set)
        self._concept_names: dict[str, str] = {}
        aliases: dict[str, set[str]] = defaultdict(set)
        for concept in knowledge.concepts if knowledge else ():
            self._concept_names[_id_key(concept.id)] = one_line(concept.name)
            self._spellings[_id_key(concept.id)] = one_line(concept.id)
            self._concepts[normalize_name(concept.name)].add(_id_key(concept.id))
            for alias in concept.aliases:
                aliases[normalize_name(alias)].add(_id_key(concept.id))
        # One concept's own name outranks another's alias.
        self._concepts = aliases | self._concepts

    def read(self, document: Document) -> dict[str, Name]:
        """Learn the document's abbreviations and ids, and give each entity's name by its id."""
        defined: dict[str, str] = {}
        for found in find_abbreviations(document.text):
            short, long = one_line(found.short), one_line(found.long)
            defined.setdefault(_key(short), long)
            # "endothelial cells (ECs)" defines "EC" as well.
            defined.setdefault(_key(_PLURAL.sub("", short)), _PLURAL.sub("", long))
        for short, long in defined.items():
            self._long_forms[short][_key(long)] += 1
            self._spellings.setdefault(_key(long), long)
        names = {}
        for entity, written in _written(document):
            identifier = _identifier(entity)
            long = defined.get(_key(written), "")
            long = _PLURAL.sub("", long) if is_living(entity.type) else long
            name = names[entity.id] = Name(written, long, identifier)
            if identifier:
                self._spellings.setdefault(_id_key(identifier), identifier)
                self._given[_key(name.long_form or written)].add(_id_key(identifier))
        return names

    def resolve(self, name: Name) -> str:
        """A key that all names of one thing share."""
        if name.identifier:
            return _id_key(name.identifier)
        short = _key(name.written)
        long, usual = _key(name.long_form), self._usual_long_form(short)
        if not long or _alike(long, usual):
            long = usual
        # Where a paper gives a short form a meaning of its own, the short form's ids do not hold.
        forms = [long, short] if long == usual else [long]
        for form in filter(None, forms):
            for index in (self._given, self._concepts):
                if len(ids := index.get(form, ())) == 1:
                    return next(iter(ids))
        return long or short or name.written

    def label(self, key: str, spellings: Counter[str]) -> str:
        """The knowledge base's name, or else the most frequent spelling."""
        return self._concept_names.get(key) or min(spellings, key=lambda s: (-spellings[s], s))

    def explain(self, key: str) -> str:
        """The id or the long form behind a key, if there is one."""
        return self._spellings.get(key, "")

    def identifiers(self, keys: Iterable[str]) -> str:
        return " ".join(self._spellings[key] for key in keys if key.startswith(_ID))

    def _usual_long_form(self, short: str) -> str:
        if short not in self._usual and (counts := self._long_forms.get(short)):
            best = min(counts, key=lambda long: (-counts[long], len(long), long))
            agreeing = sum(count for long, count in counts.items() if _alike(long, best))
            self._usual[short] = best if agreeing >= _AGREEMENT * counts.total() else ""
        return self._usual.get(short, "")


def _alike(one: str, other: str) -> bool:
    if one == other or _DIGITS.findall(one) != _DIGITS.findall(other):
        return one == other
    return SequenceMatcher(None, one, other).ratio() >= _LIKENESS


def _id_key(identifier: str) -> str:
    return _ID + identifier.casefold()


def _written(document: Document) -> Iterator[tuple[Entity, str]]:
    """Cells in the singular, and the "-9" of "MMP-2 and -9" in full."""
    text, stem, end = document.text, "", 0
    for entity in sorted(document.entities, key=lambda entity: entity.start):
        pieces = [text[fragment.start : fragment.end] for fragment in entity.fragments]
        written = one_line(" ".join(pieces) or entity.text)
        if stem and (elided := _ELIDED.fullmatch(text, end, entity.end)):
            written = stem + elided["number"]
        elif is_living(entity.type):
            written = _PLURAL.sub("", written).replace("umour", "umor")
        numbered = _NUMBERED.fullmatch(written)
        stem, end = numbered["stem"] if numbered else "", entity.end
        yield entity, written


def _identifier(entity: Entity) -> str:
    for link in entity.links:
        if link.identifier.strip("- "):
            prefixed = link.identifier.casefold().startswith(f"{link.database.casefold()}:")
            bare = prefixed or not link.database
            return one_line(link.identifier if bare else f"{link.database}:{link.identifier}")
    return ""
