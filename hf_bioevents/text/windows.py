"""Cuts a document into windows of words that an encoder can read: sentences, where they fit."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, chain, islice, pairwise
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

    def cut(self, text: str, mentions: Iterable[Span] = (), joined: bool = False) -> list[Window]:
        """Every word lands in one window, which holds several sentences only if `joined`.

        Words are split at the ends of `mentions`, and no window ends inside one unless it is longer
        than a window.
        """
        mentions = sorted(mentions)
        runs, inside = sentence_words(text, mentions), _inside_any(mentions)
        if joined:
            runs = [list(chain.from_iterable(runs))]
        return [window for words in runs for window in self._windows(text, words, inside)]

    def fit(self, text: str, words: Iterable[Span]) -> int:
        """How many of the first words a window has room for."""
        used = accumulate(len(self._spell(text[start:end])[0]) for start, end in words)
        return max(1, bisect_right(list(islice(used, self._max_words)), self._max_pieces))

    def window(self, text: str, words: list[Span]) -> Window:
        """The window of any words that fit."""
        input_ids, word_ids, shapes = list(self._prefix), [-1] * len(self._prefix), []
        previous_end = -1
        for index, (start, end) in enumerate(words):
            pieces, shape = self._spell(text[start:end])
            input_ids += pieces
            word_ids += [index] * len(pieces)
            shapes.append(1 + 2 * shape + (start == previous_end))
            previous_end = end
        return Window(words, shapes, input_ids + self._suffix, word_ids + [-1] * len(self._suffix))

    def _windows(
        self, text: str, words: list[Span], inside: Callable[[int], bool]
    ) -> Iterator[Window]:
        def merit(cut: int) -> tuple[int, ...]:
            before, after = words[cut - 1], words[cut]
            sign = text[before[0]]
            gap = before[1] < after[0] or sign in "。！？；，："
            return not inside(after[0]), gap, sign in ".;。！？；", sign in ",:，：", cut

        first = 0
        while first < len(words):
            stop = first + self.fit(text, words[first : first + self._max_words])
            if stop < len(words):
                stop = max(range((first + stop + 1) // 2, stop + 1), key=merit)
            yield self.window(text, words[first:stop])
            first = stop


def sentence_words(text: str, mentions: Iterable[Span] = ()) -> list[list[Span]]:
    """Each sentence's words, split at the ends of `mentions`. No sentence ends inside one."""
    mentions = sorted(mentions)
    ends, inside = sorted(set(chain.from_iterable(mentions))), _inside_any(mentions)
    sentences: list[list[Span]] = []
    for start, end in split_sentences(text):
        words = split_words(text, start, end)
        if ends:
            words = [part for word in words for part in _split_at(word, ends)]
        if sentences and inside(start):
            sentences[-1] += words
        elif words:
            sentences.append(words)
    return sentences


def _inside_any(mentions: Sequence[Span]) -> Callable[[int], bool]:
    """Tells whether an offset lies strictly within one of the sorted mentions."""
    starts = [start for start, _ in mentions]
    reach = list(accumulate((end for _, end in mentions), max))

    def inside(offset: int) -> bool:
        before = bisect_left(starts, offset)
        return before > 0 and reach[before - 1] > offset

    return inside


def _split_at(word: Span, offsets: Sequence[int]) -> Iterable[Span]:
    inner = offsets[bisect_right(offsets, word[0]) : bisect_left(offsets, word[1])]
    return pairwise((word[0], *inner, word[1])) if inner else (word,)


class WordIndex:
    """Finds the words under a span of characters."""

    def __init__(self, windows: Iterable[Window | list[Span]]) -> None:
        self._words = [run if isinstance(run, list) else run.words for run in windows]
        self._ends = [words[-1][1] for words in self._words]

    def locate(self, start: int, end: int) -> tuple[int, int, int] | None:
        """The window where the span begins, with its first and last word there."""
        index = bisect_right(self._ends, start)
        if index == len(self._words):
            return None
        words = self._words[index]
        first = bisect_right(words, start, key=lambda word: word[1])
        last = bisect_left(words, end, key=lambda word: word[0]) - 1
        return (index, first, last) if first <= last else None
