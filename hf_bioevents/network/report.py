"""The network as one self-contained page: the top edges as a graph, and a table to search."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..view.markup import templates, text_width
from .evidence import Evidence
from .graph import Edge, Network
from .layout import WIDTH, lay_out

# These keep the page quick for any number of papers. It says what it leaves out.
GRAPH_EDGES, TABLE_EDGES = 30, 5000
SENTENCES = {"for": 6, "against": 3, "speculating": 2}


def write_report(network: Network, path: Path) -> None:
    listed = network.edges[:TABLE_EDGES]
    drawn = [edge for edge in listed[:GRAPH_EDGES] if edge.papers]
    page = templates(__package__).get_template("report.html.jinja")
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            page.generate(
                network=network,
                nodes=len({node for e in network.edges for node in (e.regulator, e.target)}),
                statements=sum(len(edge.evidence) for edge in network.edges),
                drawn=drawn,
                picture=lay_out(drawn),
                width=WIDTH,
                text_width=text_width,
                rows=list(map(_row, listed)),
            )
        )


def _row(edge: Edge) -> dict[str, Any]:
    """The table's search also finds the names as the papers wrote them, and their PMIDs."""
    shown = list(_examples(edge))
    terms = {term for item in edge.evidence for term in (item.regulator, item.target)}
    names = {form for term in terms for name in term.names for form in name if form}
    return {
        "regulator": edge.regulator.label,
        "target": edge.target.label,
        "sign": edge.sign,
        "counts": [edge.papers, edge.against, edge.speculating],
        "mechanisms": ", ".join(edge.mechanisms),
        "keywords": sorted(names | {item.paper for item in edge.evidence}),
        "evidence": [[e.paper, e.stance, e.score and round(e.score, 2), _pieces(e)] for e in shown],
        "more": len(edge.evidence) - len(shown),
    }


def _examples(edge: Edge) -> Iterator[Evidence]:
    taken: Counter[str] = Counter()
    for item in edge.evidence:
        taken[item.stance] += 1
        if taken[item.stance] <= SENTENCES[item.stance]:
            yield item


def _pieces(item: Evidence) -> list[tuple[str, str]]:
    """The sentence, cut here because JavaScript counts offsets in UTF-16 units."""
    parts = {
        "regulator": item.regulator_span,
        "target": item.target_span,
        "trigger": item.trigger_span,
    }
    cuts = {item.start, item.start + len(item.sentence)}.union(*parts.values())
    return [
        (
            item.sentence[start - item.start : end - item.start],
            next((name for name, span in parts.items() if span[0] <= start < span[1]), ""),
        )
        for start, end in pairwise(sorted(cuts))
    ]
