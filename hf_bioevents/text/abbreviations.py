"""Abbreviations that a text defines, by Schwartz and Hearst's algorithm (2003)."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from .segmentation import Span

_BRACKETS = regex.compile(r"(?<=\s)[(\[]\s*(?P<inside>[^()\[\];]{2,120}?)\s*(?:[)\];]|,\s)")
# Searched backwards from a bracket. A long form stays inside its clause.
_CLAUSE = regex.compile(r"(?r)(?:(?![.;:!?,]\s|\s[(\[]|[)\]]\s)[\s\S]){1,300}")
_WORD = regex.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Abbreviation:
    short: str
    long: str
    short_span: Span
    long_span: Span


def find_abbreviations(text: str) -> Iterator[Abbreviation]:
    """Definitions of the forms "long form (SF)" and "SF (long form)", in the text's order."""
    for brackets in _BRACKETS.finditer(text):
        clause = _CLAUSE.match(text, 0, brackets.start() - 1)
        before = [word.span() for word in _WORD.finditer(text, *clause.span())] if clause else []
        if not before:
            continue
        short, words = brackets.span("inside"), before
        if not _is_short_form(brackets["inside"]):
            short, words = before[-1], [w.span() for w in _WORD.finditer(text, *short)]
            # Any word can stand before a bracket, so this order needs a capital after the first.
            if not any(letter.isupper() for letter in text[short[0] + 1 : short[1]]):
                continue
        form = text[slice(*short)]
        if words and _is_short_form(form) and (long := _long_form(text, form, words)):
            yield Abbreviation(form, text[slice(*long)], short, long)


def _is_short_form(form: str) -> bool:
    return (
        2 <= len(form) <= 10
        and len(form.split()) <= 2
        and form[0].isalnum()
        and any(map(str.isalpha, form))
    )


def _long_form(text: str, short: str, words: list[Span]) -> Span | None:
    """The fewest last words that hold the short form's characters in order, from a word's start."""
    words = words[-min(len(short) + 5, 2 * len(short)) :]
    first, end = words[0][0], words[-1][1]
    characters = [character.lower() for character in short if character.isalnum()]
    offset = end
    for index, character in reversed(list(enumerate(characters))):
        offset -= 1
        while offset >= first and (
            text[offset].lower() != character
            or (index == 0 and offset > first and text[offset - 1].isalnum())
        ):
            offset -= 1
        if offset < first:
            return None
    long = text[offset:end]
    return (offset, end) if len(long) > len(short) and short not in long.split() else None
