"""A statement with its paper and its sentence, apart from the document that it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..text.document import Document
from ..text.segmentation import Span, split_sentences
from .flatten import End, Statement, lowest
from .naming import Name, Names, one_line
from .vocabulary import is_living


class Term(NamedTuple):
    """A node as one paper writes it."""

    names: tuple[Name, ...]
    process: str
    living: bool

    @property
    def is_named(self) -> bool:
        """A bare number or sign names nothing."""
        if not self.names:
            return bool(self.process)
        return all(
            n.written and (n.identifier or any(map(str.isalpha, n.written))) for n in self.names
        )


@dataclass(frozen=True, slots=True)
class Evidence:
    """Spans count code points in the whole document. `sentence` starts at `start`."""

    regulator: Term
    target: Term
    sign: int
    paper: str
    event: str
    sentence: str
    start: int
    regulator_span: Span
    trigger_span: Span
    target_span: Span
    mechanism: str
    regulator_mechanism: str
    negated: bool
    speculated: bool
    score: float | None

    @property
    def stance(self) -> str:
        return "speculating" if self.speculated else "against" if self.negated else "for"


def find_evidence(
    document: Document, paper: str, statements: list[Statement], names: Names
) -> Iterator[Evidence]:
    by_id = names.read(document)
    if not statements:
        return
    spans = split_sentences(document.text) or [(0, len(document.text))]
    starts = [start for start, _ in spans]
    sentences: dict[Span, str] = {}

    def term(end: End) -> Term:
        living = any(is_living(entity.type) for entity in end.entities)
        return Term(tuple(by_id[e.id] for e in end.entities), one_line(end.process), living)

    for statement in statements:
        regulator, target = statement.regulator, statement.target
        trigger = statement.event.trigger
        first, last = min(regulator.first, target.first), max(regulator.last, target.last)
        start = min(first, starts[max(0, bisect_right(starts, first) - 1)])
        end = max(last, spans[max(0, bisect_left(starts, last) - 1)][1])
        yield Evidence(
            term(regulator),
            term(target),
            statement.sign,
            paper,
            statement.event.id,
            sentences.setdefault((start, end), document.text[start:end]),
            start,
            (regulator.start, regulator.end),
            (trigger.start, trigger.end),
            (target.start, target.end),
            one_line(target.mechanism),
            one_line(regulator.mechanism),
            negated=target.negated,
            speculated=regulator.speculated or target.speculated,
            score=lowest(regulator.score, target.score),
        )
