"""Routes the arcs between labels, the short ones lowest, and stacks the lines into a figure."""

from collections import defaultdict
from dataclasses import dataclass

from .lines import WIDTH, Line, set_lines
from .markup import shorten, text_width
from .passages import Mark, Passage

ROLE_SIZE = 11
_LANE, _LABEL, _TEXT, _BAR, _LEADING = 19, 18, 20, 4, 14


@dataclass(slots=True)
class Stroke:
    """The part of an arc in one line. An end without a mark runs off to another line."""

    source: Mark | None
    target: Mark | None
    label: str
    style: str
    x1: float
    x2: float
    lane: int = 0

    @property
    def height(self) -> int:
        return (self.lane + 1) * _LANE - 3

    @property
    def label_width(self) -> float:
        return text_width(self.label, ROLE_SIZE)

    @property
    def label_x(self) -> float:
        centred = (self.x1 + self.x2 - self.label_width) / 2
        return max(0.0, min(centred, max(WIDTH, self.x1, self.x2) - self.label_width))

    @property
    def path(self) -> str:
        """With y = 0 at the top of the labels."""
        x1, x2, y = self.x1, self.x2, -self.height
        radius = min(7, abs(x2 - x1) / 2)
        turn = radius if x2 > x1 else -radius
        rise = f"M{x1:.1f} 0V{y + radius:.1f}q0 {-radius:.1f} {turn:.1f} {-radius:.1f}"
        fall = f"H{x2 - turn:.1f}q{turn:.1f} 0 {turn:.1f} {radius:.1f}V-5"
        return (rise if self.source else f"M{x1:.1f} {y}") + (fall if self.target else f"H{x2:.1f}")


@dataclass(frozen=True, slots=True)
class Figure:
    """Each row is a line, the y of the top of its labels, and its strokes."""

    rows: list[tuple[Line, int, list[Stroke]]]
    width: int
    height: int


def lay_out(text: str, passage: Passage) -> Figure:
    lines = set_lines(text, passage)
    rows = []
    y = 0
    for line, strokes in zip(lines, _cut_arcs(text, passage, lines), strict=True):
        _spread_ends(line, strokes)
        _choose_lanes(strokes)
        y += max((stroke.height + 14 for stroke in strokes), default=2 if line.labels else -_LABEL)
        rows.append((line, y, strokes))
        y += _LABEL + _TEXT + _BAR * max((bar.level for bar in line.bars), default=0) + _LEADING
    return Figure(rows, max(WIDTH, *(round(line.width) for line in lines)), y - _LEADING // 2)


def _cut_arcs(text: str, passage: Passage, lines: list[Line]) -> list[list[Stroke]]:
    """Both halves of an arc between two lines name the words at their far end."""
    places = {
        mark: (row, box.x + box.width / 2)
        for row, line in enumerate(lines)
        for mark, box in line.labels.items()
    }
    strokes: list[list[Stroke]] = [[] for _ in lines]
    for arc in passage.arcs:
        (row1, x1), (row2, x2) = places[arc.source], places[arc.target]
        style = {"Theme": "theme", "Cause": "cause"}.get(arc.role.rstrip("0123456789"), "other")
        if row1 == row2:
            strokes[row1].append(Stroke(arc.source, arc.target, arc.role, style, x1, x2))
            continue
        source, target = (shorten(text[m.start : m.end], 24) for m in (arc.source, arc.target))
        out, back = (WIDTH, 0) if row1 < row2 else (0, WIDTH)
        strokes[row1].append(Stroke(arc.source, None, f"{arc.role}: {target}", style, x1, out))
        strokes[row2].append(Stroke(None, arc.target, f"{arc.role} of {source}", style, back, x2))
    return strokes


def _spread_ends(line: Line, strokes: list[Stroke]) -> None:
    """Give each end its own place on its label, in an order that avoids crossings."""
    ends = defaultdict(list)
    for stroke in strokes:
        if stroke.source:
            ends[stroke.source].append((stroke.x2 > stroke.x1, -stroke.x2, "x1", stroke))
        if stroke.target:
            ends[stroke.target].append((stroke.x1 > stroke.x2, -stroke.x1, "x2", stroke))
    for mark, found in ends.items():
        box = line.labels[mark]
        step = min(14, box.width / len(found))
        for index, (*_, end, stroke) in enumerate(sorted(found, key=lambda item: item[:2])):
            setattr(stroke, end, box.x + box.width / 2 + step * (index - (len(found) - 1) / 2))


def _choose_lanes(strokes: list[Stroke]) -> None:
    placed: list[tuple[float, float, int]] = []
    for stroke in sorted(strokes, key=lambda stroke: abs(stroke.x2 - stroke.x1)):
        xs = stroke.x1, stroke.x2, stroke.label_x, stroke.label_x + stroke.label_width
        left, right = min(xs) - 2, max(xs) + 2
        below = (lane for start, end, lane in placed if start < right and left < end)
        stroke.lane = max(below, default=-1) + 1
        placed.append((left, right, stroke.lane))
