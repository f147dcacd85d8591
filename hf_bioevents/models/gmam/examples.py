"""A document as GMAM reads it: sections of windows, each with the event types to ask about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from ...text.document import Query, Subject
from ...text.windows import Window, WordIndex

Place = tuple[int, int, int]  # a window of the section, and the first and last word there

OUTSIDE, SINGLE, BEGIN, INSIDE, END = TAGS = range(5)

# After a stop or a comma that is not within a number, and at a space beside Chinese, which is how
# headlines part their clauses.
_CLAUSE_END = regex.compile(r"[。！？；，!?;]|[,.](?!\d)|(?<=\p{Han})\s|\s(?=\p{Han})")


@dataclass(slots=True)
class Question:
    """`subjects` are gold, and None when predicting."""

    type_id: int
    triggers: list[Place] = field(default_factory=list)
    subjects: list[Place] | None = None


@dataclass(slots=True)
class Example:
    """A section. `units` numbers each word's sentence or clause, and `tags` are from Stanza."""

    windows: list[Window]
    units: list[list[int]]
    questions: list[Question]
    tags: dict[str, list[list[int]]] = field(default_factory=dict)
    has_gold_triggers: bool = False

    def __len__(self) -> int:
        return len(self.windows) * max(len(window.input_ids) for window in self.windows)


def sections(windows: Iterable[Window], max_words: int) -> Iterator[list[Window]]:
    """Runs of windows that have at most `max_words` places once padded to one length."""
    section: list[Window] = []
    longest = 0
    for window in windows:
        if section and (len(section) + 1) * max(longest, len(window.words)) > max_words:
            yield section
            section, longest = [], 0
        section.append(window)
        longest = max(longest, len(window.words))
    if section:
        yield section


def number_units(text: str, windows: Sequence[Window], by_clause: bool) -> list[list[int]]:
    """Each window begins a unit, and so may each clause."""
    unit, numbered = -1, []
    for window in windows:
        begin, end = window.words[0][0], window.words[-1][1]
        breaks = [match.end() for match in _CLAUSE_END.finditer(text, begin, end) if by_clause]
        pending, row = [*reversed(breaks), begin], []
        for start, _ in window.words:
            if pending and pending[-1] <= start:
                unit += 1
                pending = [offset for offset in pending if offset > start]
            row.append(unit)
        numbered.append(row)
    return numbered


def place_triggers(windows: Sequence[Window], query: Query) -> list[Place]:
    index = WordIndex(windows)
    return [place for t in query.triggers if (place := index.locate(t.start, t.end))]


def place_subjects(
    windows: Sequence[Window], subjects: Iterable[Subject], tally: Counter[str]
) -> list[Place]:
    """The subjects that begin in these windows. Of two that overlap, the shorter is kept."""
    index, places, taken = WordIndex(windows), [], set[tuple[int, int]]()
    for subject in sorted(subjects, key=lambda subject: subject.end - subject.start):
        place = index.locate(subject.start, subject.end)
        if place is None or subject.start < windows[0].words[0][0]:
            continue
        number, first, last = place
        covered = {(number, word) for word in range(first, last + 1)}
        if covered & taken:
            tally["subjects: overlaps another of its type"] += 1
            continue
        words = windows[number].words
        if (words[first][0], words[last][1]) != (subject.start, subject.end):
            tally["subjects: begins or ends within a word, or crosses a window's end"] += 1
        taken |= covered
        places.append(place)
    return places
