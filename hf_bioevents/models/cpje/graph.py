"""A window's graph of entities and triggers: what gold is encoded as, and what is predicted."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Node(NamedTuple):
    first: int
    last: int
    type: int
    kind: int
    score: float = 1.0
    negated: float = 0.0
    speculated: float = 0.0


class Edge(NamedTuple):
    trigger: int
    filler: int
    role: int
    score: float = 1.0
    negated: float = 0.0
    speculated: float = 0.0


@dataclass(slots=True)
class Graph:
    """`together[trigger, a, b]`, with a < b, is the chance that both fillers are in one event."""

    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    together: dict[tuple[int, int, int], float] = field(default_factory=dict)
