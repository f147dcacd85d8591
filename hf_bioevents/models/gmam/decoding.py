"""From the chances of tags to subjects."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .examples import BEGIN, END, INSIDE, SINGLE

Found = tuple[int, int, float]  # the first word, the last word and the score

# Spans that score less are never kept, whatever the threshold.
_LOWEST_SCORE = 0.01


def best_spans(chances: Any) -> list[Found]:
    """Spans that do not overlap, from one window's chances [N, tags], the best taken first.

    A span's score is the lowest chance among its tags. Their errors go together, so a product
    would punish long names.
    """
    kept: list[Found] = []
    for first, last, score in sorted(_spans(chances), key=lambda span: -span[2]):
        if all(last < start or end < first for start, end, _ in kept):
            kept.append((first, last, score))
    return kept


def _spans(chances: Any) -> Iterator[Found]:
    starts = np.flatnonzero(chances[:, [SINGLE, BEGIN]].max(1) >= _LOWEST_SCORE).tolist()
    rows = chances.tolist() if starts else []
    for first in starts:
        if rows[first][SINGLE] >= _LOWEST_SCORE:
            yield first, first, rows[first][SINGLE]
        lowest = rows[first][BEGIN]
        for last in range(first + 1, len(rows)):
            if lowest < _LOWEST_SCORE:
                break
            if (score := min(lowest, rows[last][END])) >= _LOWEST_SCORE:
                yield first, last, score
            lowest = min(lowest, rows[last][INSIDE])
