"""Sets a passage in lines, with a label above each mention and a bar below it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from .markup import text_width
from .passages import Mark, Passage

WIDTH = 960
TEXT_SIZE, LABEL_SIZE = 16, 11
_MARGIN, _LABEL_PADDING, _LABEL_GAP = 6, 12, 4
_WORD = regex.compile(r"\s*\S{1,60}|\s+")


@dataclass(slots=True)
class Box:
    """Something with a place in a line. `level` stacks bars that overlap."""

    text: str
    x: float
    width: float
    style: str = ""
    tip: str = ""
    level: int = 0


@dataclass(slots=True)
class Line:
    words: list[Box] = field(default_factory=list)
    bars: list[Box] = field(default_factory=list)
    labels: dict[Mark, Box] = field(default_factory=dict)
    width: float = _MARGIN


def set_lines(text: str, passage: Passage) -> list[Line]:
    lines = [Line()]
    joinable = False
    for start, end, marks in _units(text, passage):
        line = lines[-1]
        words = regex.sub(r"[\s\p{Cc}]", " ", text[start:end])
        labels = [text_width(mark.label, LABEL_SIZE) + _LABEL_PADDING for mark in marks]
        room = sum(labels) + _LABEL_GAP * len(labels)
        width = max(text_width(words, TEXT_SIZE), room)
        # Punctuation and spaces hang at the end of a line rather than begin the next.
        hangs = not marks and len(words.strip()) <= 1 and line.width + width <= WIDTH
        if line.words and line.width + width > WIDTH - 4 * _MARGIN and not hangs:
            lines.append(line := Line())
            joinable = False
            if not marks:
                words = words.lstrip()
                width = text_width(words, TEXT_SIZE)
        if joinable and not marks:
            line.words[-1].text += words
            line.words[-1].width += width
        else:
            own = text_width(words, TEXT_SIZE)
            line.words.append(Box(words, line.width + (width - own) / 2, own))
        x = line.width + (width - room + _LABEL_GAP) / 2
        for mark, label in zip(marks, labels, strict=True):
            line.labels[mark] = Box(mark.label, x, label, mark.style, mark.tip)
            x += label + _LABEL_GAP
        line.bars += _bars(line.words[-1], start, marks)
        line.width += width
        joinable = not marks
    return lines


def _units(text: str, passage: Passage) -> Iterator[tuple[int, int, list[Mark]]]:
    """What a line cannot break: a plain word, or mentions that overlap."""
    groups: list[tuple[int, int, list[Mark]]] = []
    for mark in sorted(passage.marks, key=lambda mark: mark.start):
        if groups and mark.start < groups[-1][1]:
            start, end, marks = groups[-1]
            groups[-1] = start, max(end, mark.end), [*marks, mark]
        else:
            groups.append((mark.start, mark.end, [mark]))
    done = passage.start
    for start, end, marks in [*groups, (passage.end, passage.end, [])]:
        for word in _WORD.finditer(text, done, start):
            yield word.start(), word.end(), []
        if marks:
            yield start, end, sorted(marks, key=lambda mark: mark.start + mark.end)
        done = end


def _bars(words: Box, start: int, marks: list[Mark]) -> Iterator[Box]:
    for level, mark in enumerate(sorted(marks, key=lambda mark: mark.end - mark.start)):
        for first, last in mark.pieces:
            x = words.x + text_width(words.text[: first - start], TEXT_SIZE)
            width = text_width(words.text[first - start : last - start], TEXT_SIZE)
            yield Box("", x, width, mark.style, level=level)
