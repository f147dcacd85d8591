"""Proposes concepts for spans of words, by their names and aliases. Wrong ones are expected."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..text.abbreviations import find_abbreviations
from ..text.names import normalize_name
from ..text.segmentation import Span
from .store import Concept

_SIGNS = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())


def link_key(name: str) -> str:
    """Letters and digits only, so that a span's key is its words' keys joined."""
    if name.isascii():  # Nearly all names are, and this halves the time to index them.
        return name.encode().translate(None, _ASCII_SIGNS).lower().decode()
    return _SIGNS.sub("", normalize_name(name))


_word_key = lru_cache(maxsize=1 << 15)(link_key)


class Linker:
    """Ignores case, hyphens and spacing, and spells out Greek letters. A concept is its index."""

    def __init__(self, concepts: Sequence[Concept], max_candidates: int = 4) -> None:
        self._most = max_candidates
        self._index: dict[str, tuple[int, ...]] = {}
        # Own names come first, so they outrank other concepts' aliases.
        for number, concept in enumerate(concepts):
            self._add(concept.name, number)
        for number, concept in enumerate(concepts):
            for alias in concept.aliases:
                self._add(alias, number)

    def _add(self, name: str, number: int) -> None:
        key = link_key(name)
        known = self._index.get(key, ())
        if len(key) > 1 and len(known) < self._most and number not in known:
            self._index[key] = (*known, number)

    @staticmethod
    def abbreviations(text: str) -> dict[str, str]:
        """The key of each long form that the text defines, by that of its short form."""
        return {link_key(a.short): link_key(a.long) for a in find_abbreviations(text)}

    def link(
        self, text: str, words: Sequence[Span], max_words: int, abbreviations: Mapping[str, str]
    ) -> dict[tuple[int, int], tuple[int, ...]]:
        """The candidates, likeliest first, of each span that has any, by first and last word."""
        keys = [_word_key(text[start:end]) for start, end in words]
        found = {}
        for first in range(len(keys)):
            key = ""
            for last in range(first, min(first + max_words, len(keys)) if keys[first] else first):
                if keys[last]:
                    key += keys[last]
                    concepts = self._look_up(key)
                    if key in abbreviations:
                        concepts = (*self._look_up(abbreviations[key]), *concepts)
                        concepts = tuple(dict.fromkeys(concepts))[: self._most]
                    if concepts:
                        found[first, last] = concepts
        return found

    def _look_up(self, key: str) -> tuple[int, ...]:
        concepts = self._index.get(key, ())
        if not concepts and len(key) > 4 and key[-1] == "s":
            return self._index.get(key[:-1], ())
        return concepts
