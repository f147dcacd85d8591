"""Gathers the evidence of a collection of documents into signed edges."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import regex

from ..knowledge.store import KnowledgeBase
from ..text.document import Document
from .evidence import Evidence, find_evidence
from .flatten import Flattener
from .naming import Names, one_line
from .nodes import Node, merge_terms
from .signs import DEFAULT_SIGNS, SIGN_NAMES
from .vocabulary import type_key

_PMID_PREFIX = regex.compile(r"(?i)^PMID[-:_ ]*(?=\d+$)")


@dataclass(frozen=True, slots=True)
class Edge:
    """`papers`, `against` and `speculating` count distinct papers. `score` is the best for it."""

    regulator: Node
    target: Node
    sign: str
    papers: int
    against: int
    speculating: int
    score: float | None
    mechanisms: tuple[str, ...]
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Network:
    """Edges come best supported first. `left_out` counts what gave no edge, by its reason."""

    edges: list[Edge]
    documents: int
    left_out: dict[str, int]


def build_network(
    documents: Iterable[Document],
    *,
    min_score: float = 0.0,
    signs: Mapping[str, int] | None = None,
    knowledge: KnowledgeBase | None = None,
) -> Network:
    """`signs` overrides the default table, with 1, -1 or 0 (unknown) for an event type.

    Documents are read one at a time, and only their evidence is kept.
    """
    overrides = {type_key(type_): sign for type_, sign in (signs or {}).items()}
    flattener, names = Flattener(DEFAULT_SIGNS | overrides), Names(knowledge)
    found: list[Evidence] = []
    count = weak = loops = numbers = 0
    for count, document in enumerate(documents, 1):
        paper = _PMID_PREFIX.sub("", one_line(document.id or "")) or f"document {count}"
        for item in find_evidence(document, paper, list(flattener.flatten(document)), names):
            if item.score is not None and item.score < min_score:
                weak += 1
            elif not (item.regulator.is_named and item.target.is_named):
                numbers += 1
            else:
                found.append(item)
    _warn_of_types(flattener, overrides)

    nodes = merge_terms(Counter(term for e in found for term in (e.regulator, e.target)), names)
    groups: dict[tuple[Node, Node, int], list[Evidence]] = defaultdict(list)
    for item in found:
        regulator, target = nodes[item.regulator], nodes[item.target]
        if regulator == target:
            loops += 1
        else:
            groups[regulator, target, item.sign].append(item)
    edges = [_edge(*key, evidence) for key, evidence in groups.items()]
    edges.sort(
        key=lambda e: (-e.papers, -len(e.evidence), e.regulator.label, e.target.label, e.sign)
    )
    left_out = {
        f"scored below {min_score:g}": weak,
        "had the same regulator and target": loops,
        "had no name for the regulator or the target": flattener.unnamed + numbers,
    }
    return Network(edges, count, {reason: n for reason, n in left_out.items() if n})


def _edge(regulator: Node, target: Node, sign: int, evidence: list[Evidence]) -> Edge:
    """A statement that several events make counts once, with its best score."""
    distinct: dict[tuple[object, ...], Evidence] = {}
    for e in sorted(evidence, key=lambda e: (e.stance != "for", -(e.score or 0))):
        spans = e.regulator_span, e.trigger_span, e.target_span
        distinct.setdefault((e.paper, spans, e.mechanism, e.negated, e.speculated), e)
    papers = Counter(stance for stance, _ in {(e.stance, e.paper) for e in evidence})
    support = [e for e in distinct.values() if e.stance == "for"]
    mechanisms = Counter(e.mechanism for e in support if e.mechanism)
    return Edge(
        regulator,
        target,
        SIGN_NAMES[sign],
        papers["for"],
        papers["against"],
        papers["speculating"],
        support[0].score if support else None,
        tuple(mechanism for mechanism, _ in mechanisms.most_common()),
        tuple(distinct.values()),
    )


def _warn_of_types(flattener: Flattener, overrides: Mapping[str, int]) -> None:
    if unsigned := sorted(t for t in flattener.types if type_key(t) not in flattener.signs):
        warnings.warn(
            f"The sign of these event types is unknown: {str(unsigned)[1:-1]}; "
            "give them one in a table, with --signs.",
            stacklevel=3,
        )
    known = DEFAULT_SIGNS.keys() | set(map(type_key, flattener.types))
    if unused := sorted(overrides.keys() - known):
        warnings.warn(
            f"No event has these types of the sign table: {str(unused)[1:-1]}; "
            "check their spelling.",
            stacklevel=3,
        )
