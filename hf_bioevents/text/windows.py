"""Cuts a document into windows of words that an encoder can read: sentences, where they fit."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, chain, pairwise
from typing import Any

from .segmentation import Span, split_sentences, split_words

# A word of more pieces, such as a DNA sequence, is known by its two ends.
MAX_WORD_PIECES = 16
SHAPE_COUNT = 15


@dataclass(frozen=True, slots=True)
class Window:
    """`word_ids` gives each piece's word (-1 for special pieces). `shapes` count from 1."""

    words: list[Span]
    shapes: list[int]
    input_ids: list[int]
    word_ids: list[int]


def word_shape(word: str) -> int:
    """The kind of spelling, which an uncased encoder would otherwise never see."""
    if not word[0].isalnum():
        return 0
    if word.isdigit():
        return 1
    if not word.isalpha():
        return 2
    return 3 if word.islower() else 4 if word.isupper() else 5 if word.istitle() else 6


def _plain_encoder(tokenizer: Any) -> Callable[[str], list[int]]:
    if not tokenizer.is_fast:
        return partial(tokenizer.encode, add_special_tokens=False)
    # A copy, because the backend keeps the padding and truncation of whoever called it last.
    backend = copy.deepcopy(tokenizer.backend_tokenizer)
    backend.no_padding()
    backend.no_truncation()
    return lambda text: backend.encode(text, add_special_tokens=False).ids


class WindowCutter:
    def __init__(self, tokenizer: Any, max_words: int, max_pieces: int) -> None:
        self._encode, self._unknown = _plain_encoder(tokenizer), tokenizer.unk_token_id or 0
        sample = tokenizer("a", return_special_tokens_mask=True)
        special = sample["special_tokens_mask"]
        self._prefix = sample["input_ids"][: special.index(0)]
        self._suffix = sample["input_ids"][len(special) - special[::-1].index(0) :]
        self._max_words = max_words
        self._max_pieces = max_pieces - len(self._prefix) - len(self._suffix)
        self._spell = lru_cache(maxsize=1 << 15)(self._spell_uncached)

    def _spell_uncached(self, word: str) -> tuple[list[int], int]:
        # The leading space marks a word's start for byte-pair tokenizers.
        pieces = self._encode(f" {word}") or [self._unknown]
        if len(pieces) > MAX_WORD_PIECES:
            pieces = pieces[: MAX_WORD_PIECES // 2] + pieces[-MAX_WORD_PIECES // 2 :]
        return pieces, word_shape(word)

    def opening(self, text: str, pieces: int) -> list[int]:
        """The encoder's input for just the first pieces of a text."""
        return self._prefix + self._encode(text)[: min(pieces, self._max_pieces)] + self._suffix

    def cut(self, text: str, mentions: Iterable[Span] = ()) -> list[Window]:
        """Every word lands in one window.

        Words are split at the ends of `mentions`, and no window ends inside one unless it is longer
        than a window.
        """
        mentions = sorted(mentions)
        ends = sorted(set(chain.from_iterable(mentions)))
        starts = [start for start, _ in mentions]
        reach = list(accumulate((end for _, end in mentions), max))

        def inside(offset: int) -> bool:
            before = bisect_left(starts, offset)
            return before > 0 and reach[before - 1] > offset

        sentences: list[list[Span]] = []
        for start, end in split_sentences(text):
            words = split_words(text, start, end)
            if ends:
                words = [part for word in words for part in _split_at(word, ends)]
            if sentences and inside(start):
                sentences[-1] += words
            elif words:
                sentences.append(words)
        return [window for words in sentences for window in self._windows(text, words, inside)]

    def _windows(
        self, text: str, words: list[Span], inside: Callable[[int], bool]
    ) -> Iterator[Window]:
        spelt = [self._spell(text[start:end]) for start, end in words]
        used = [0, *accumulate(len(pieces) for pieces, _ in spelt)]

        def merit(cut: int) -> tuple[bool, bool, bool, bool, int]:
            before, after = words[cut - 1], words[cut]
            sign = text[before[0]]
            return not inside(after[0]), before[1] < after[0], sign in ".;", sign in ",:", cut

        first = 0
        while first < len(words):
            fits = bisect_right(used, used[first] + self._max_pieces) - 1
            stop = max(first + 1, min(fits, first + self._max_words))
            if stop < len(words):
                stop = max(range((first + stop + 1) // 2, stop + 1), key=merit)
            yield self._window(words[first:stop], spelt[first:stop])
            first = stop

    def _window(self, words: list[Span], spelt: Sequence[tuple[list[int], int]]) -> Window:
        input_ids, word_ids, shapes = list(self._prefix), [-1] * len(self._prefix), []
        previous_end = -1
        for index, ((start, end), (pieces, shape)) in enumerate(zip(words, spelt, strict=True)):
            input_ids += pieces
            word_ids += [index] * len(pieces)
            shapes.append(1 + 2 * shape + (start == previous_end))
            previous_end = end
        return Window(words, shapes, input_ids + self._suffix, word_ids + [-1] * len(self._suffix))


def _split_at(word: Span, offsets: Sequence[int]) -> Iterable[Span]:
    inner = offsets[bisect_right(offsets, word[0]) : bisect_left(offsets, word[1])]
    return pairwise((word[0], *inner, word[1])) if inner else (word,)


class WordIndex:
    """Finds the words under a span of characters."""

    def __init__(self, windows: Sequence[Window]) -> None:
        self._windows = windows
        self._ends = [window.words[-1][1] for window in windows]

    def locate(self, start: int, end: int) -> tuple[int, int, int] | None:
        """The window where the span begins, with its first and last word there."""
        index = bisect_right(self._ends, start)
        if index == len(self._windows):
            return None
        words = self._windows[index].words
        first = bisect_right(words, start, key=lambda word: word[1])
        last = bisect_left(words, end, key=lambda word: word[0]) - 1
        return (index, first, last) if first <= last else None
