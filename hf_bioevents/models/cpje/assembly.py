"""Assembles a graph's edges into events, inner ones first.

An event's score is the chance that its trigger exists, that each of its edges and fillers exists,
that they belong together, and that no further edge belongs with them.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import prod
from operator import itemgetter

from .graph import Edge, Graph
from .mentions import TRIGGER
from .schema import Roles, Schema


@dataclass(frozen=True, slots=True, eq=False)
class Assembled:
    """Each argument is an edge with its inner event, or with None if the filler is an entity."""

    trigger: int
    arguments: "tuple[tuple[Edge, Assembled | None], ...]"
    score: float


def assemble(graph: Graph, schema: Schema, threshold: float, limit: int) -> list[Assembled]:
    """The events that score `threshold` or more, at most `limit` for a trigger.

    No event scores above its arguments, so those are always in the result too, before it.
    """
    outgoing = _acyclic_edges(graph, schema)
    events: dict[int, list[Assembled]] = {}

    def build(trigger: int) -> list[Assembled]:
        if trigger in events:
            return events[trigger]
        edges, choices = [], []
        for edge in sorted(outgoing[trigger], key=lambda edge: edge.filler):
            filler = graph.nodes[edge.filler]
            fillers: list[tuple[float, Assembled | None]] = [(filler.score, None)]
            if filler.kind == TRIGGER:
                fillers = [(inner.score, inner) for inner in build(edge.filler)]
            if fillers:
                best = fillers[0][0]
                edges.append(edge._replace(score=edge.score * best))
                choices.append([(score / best, inner) for score, inner in fillers])

        found = []
        for score, members in _argument_sets(graph, trigger, edges, schema, threshold, limit):
            partial: list[tuple[float, tuple[tuple[Edge, Assembled | None], ...]]] = [(score, ())]
            for member in members:
                grown = (
                    (weight * share, (*arguments, (edges[member], inner)))
                    for weight, arguments in partial
                    for share, inner in choices[member]
                    if weight * share >= threshold
                )
                partial = nlargest(limit + 1, grown, key=itemgetter(0))
            found += [Assembled(trigger, arguments, weight) for weight, arguments in partial]
        if len(found) > limit:
            warnings.warn(
                f"A trigger has over {limit} events, and only the likeliest are kept; raise the "
                "config's `max_events_per_trigger` to see more.",
                stacklevel=1,
            )
        events[trigger] = nlargest(limit, found, key=lambda event: event.score)
        return events[trigger]

    for index, node in enumerate(graph.nodes):
        if node.kind == TRIGGER:
            build(index)
    return [event for of_trigger in events.values() for event in of_trigger]


def _acyclic_edges(graph: Graph, schema: Schema) -> dict[int, list[Edge]]:
    """Each trigger's edges that the schema allows, less the weakest of any cycle."""
    outgoing: dict[int, list[Edge]] = defaultdict(list)

    def reaches(start: int, goal: int) -> bool:
        seen, stack = {start}, [start]
        while stack and goal not in seen:
            fresh = {edge.filler for edge in outgoing[stack.pop()]} - seen
            seen |= fresh
            stack += fresh
        return goal in seen

    for edge in sorted(graph.edges, key=lambda edge: -edge.score):
        nested = graph.nodes[edge.filler].kind == TRIGGER
        allowed = (graph.nodes[edge.trigger].type, edge.role, nested) in schema.fillers
        if allowed and not (nested and reaches(edge.filler, edge.trigger)):
            outgoing[edge.trigger].append(edge)
    return outgoing


def _argument_sets(
    graph: Graph, trigger: int, edges: Sequence[Edge], schema: Schema, threshold: float, limit: int
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """A beam search over sets of edges whose roles were seen together in training.

    Of two sets where one contains the other, only the likelier is given.
    """
    node = graph.nodes[trigger]
    complete = schema.role_sets.get(node.type, set())
    partial = schema.partial_role_sets.get(node.type, set())

    def together(one: int, other: int) -> float:
        a, b = sorted((edges[one].filler, edges[other].filler))
        return graph.together[trigger, a, b]

    found = []
    level: list[tuple[float, tuple[int, ...], Roles]] = [(node.score, (), ())]
    while level:
        grown = []
        for weight, members, roles in level:
            score = weight
            for index, edge in enumerate(edges):
                wider = tuple(sorted((*roles, edge.role)))
                if index in members or wider not in partial:
                    continue
                joins = edge.score * prod(together(member, index) for member in members)
                score *= 1 - joins
                if (not members or index > members[-1]) and weight * joins >= threshold:
                    grown.append((weight * joins, (*members, index), wider))
            if roles in complete and score >= threshold:
                found.append((score, members))
        level = nlargest(2 * limit, grown, key=itemgetter(0))

    kept: list[set[int]] = []
    for score, members in nlargest(2 * limit, found, key=itemgetter(0)):
        if not any(other <= set(members) or other >= set(members) for other in kept):
            kept.append(set(members))
            yield score, members
