"""Places a few dozen nodes on a grid, so that labels never overlap, and bends edges round them."""

import math
import random
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..view.markup import text_width
from .graph import Edge
from .nodes import Node

WIDTH = 1040
_COLUMNS, _ROW, _FONT, _STEPS = 6, 78, 12, 12_000
_BENDS = (0, 24, -24, 48, -48, 80, -80, 120, -120)

# A point is x + yj.
Point = complex


@dataclass(frozen=True, slots=True)
class Box:
    node: Node
    lines: list[str]
    centre: Point
    width: float
    height: float

    def holds(self, point: Point, margin: float) -> bool:
        away = point - self.centre
        return (
            abs(away.real) < self.width / 2 + margin and abs(away.imag) < self.height / 2 + margin
        )


@dataclass(frozen=True, slots=True)
class Picture:
    """`paths` has the SVG path of each edge."""

    boxes: list[Box]
    paths: list[str]
    top: float
    height: float


def lay_out(edges: Sequence[Edge]) -> Picture:
    boxes = {node: _box(node, centre) for node, centre in _anneal(edges).items()}
    taken: dict[frozenset[Node], set[float]] = defaultdict(set)
    paths, ys = [], [box.centre.imag for box in boxes.values()] or [0]
    for edge in edges:
        source, target = boxes[edge.regulator], boxes[edge.target]
        others = [box for box in boxes.values() if box is not source and box is not target]
        # A bend is measured from one end of the pair, whichever way the edge runs.
        side = 1 if source.node.label < target.node.label else -1
        used = taken[frozenset((edge.regulator, edge.target))]
        curves = {b: _curve(source, target, b * side) for b in _BENDS if b not in used}
        bend = min(curves, key=lambda b: sum(o.holds(p, 5) for p in curves[b][::3] for o in others))
        used.add(bend)
        points = [p for p in curves[bend] if not source.holds(p, 1) and not target.holds(p, 4)]
        paths.append("M" + "L".join(f"{p.real:.1f} {p.imag:.1f}" for p in points))
        ys += [point.imag for point in points]
    return Picture(list(boxes.values()), paths, min(ys) - 36, max(ys) - min(ys) + 72)


def _box(node: Node, centre: Point) -> Box:
    wrapped = textwrap.wrap(node.label.replace("/", "/ "), 19, max_lines=3, placeholder="…")
    lines = [line.replace("/ ", "/") for line in wrapped]
    width = max(text_width(line, _FONT) for line in lines) + 18
    return Box(node, lines, centre, width, 14 * len(lines) + 11)


def _curve(source: Box, target: Box, bend: float) -> list[Point]:
    """Points of a quadratic Bézier curve."""
    a, b = source.centre, target.centre
    control = (a + b) / 2 + 2j * bend * (b - a) / abs(b - a)
    steps = max(30, round(abs(b - a) / 3))
    fractions = (step / steps for step in range(steps + 1))
    return [(1 - t) ** 2 * a + 2 * t * (1 - t) * control + t**2 * b for t in fractions]


def _anneal(edges: Sequence[Edge]) -> dict[Node, Point]:
    """Simulated annealing of the edges' squared lengths, on rows that are offset like bricks."""
    nodes = list(dict.fromkeys(node for edge in edges for node in (edge.regulator, edge.target)))
    rows = math.ceil(1.4 * len(nodes) / _COLUMNS)
    step = WIDTH / (_COLUMNS + 0.5)
    places = [
        complex(step * (column + 0.5 + row % 2 / 2), _ROW * row)
        for row in range(rows)
        for column in range(_COLUMNS)
    ]
    # Node i lies at places[i]. The places after the last node are free.
    neighbours: list[set[int]] = [set() for _ in places]
    for edge in edges:
        one, other = nodes.index(edge.regulator), nodes.index(edge.target)
        neighbours[one].add(other)
        neighbours[other].add(one)
    middle = complex(WIDTH / 2, _ROW * (rows - 1) / 2)

    def strain(*indices: int) -> float:
        pulls = sum(abs(places[i] - places[j]) ** 2 for i in indices for j in neighbours[i])
        return pulls + 0.02 * sum(abs(places[i] - middle) ** 2 for i in indices if neighbours[i])

    generator = random.Random(0)
    for done in range(_STEPS if nodes else 0):
        i, j = generator.randrange(len(nodes)), generator.randrange(len(places))
        before = strain(i, j)
        places[i], places[j] = places[j], places[i]
        if strain(i, j) - before > 4 * step**2 * (1 - done / _STEPS) ** 3 * generator.expovariate(
            1
        ):
            places[i], places[j] = places[j], places[i]
    return dict(zip(nodes, places, strict=False))
