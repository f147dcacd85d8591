"""Pairs of entities, each with the words of their sentence that the model reads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...text.document import Document, Entity
from ...text.segmentation import Span
from ...text.windows import Window, WindowCutter, WordIndex, sentence_words


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity with the numbers of its words in the sentence, which need not be a run."""

    entity: Entity
    words: list[int]


@dataclass(slots=True)
class Example:
    """`first` is the earlier entity, and `label` is gold.

    `features` is [N, 5]. For each word that is read, it has the word's place in the window, its
    signed distance from each entity, the entity type's id, and whether a marker replaces it.
    """

    task: int
    first: Entity
    second: Entity
    window: Window
    features: Any
    label: int | None = None

    def __len__(self) -> int:
        return len(self.features)


def mentions_by_sentence(document: Document) -> Iterator[tuple[list[Span], list[Mention]]]:
    """Each sentence that has an entity. An entity without a word, such as a space, is in none."""
    spans = [(entity.start, entity.end) for entity in document.entities]
    spans += [(f.start, f.end) for entity in document.entities for f in entity.fragments]
    sentences = sentence_words(document.text, spans)
    index, found = WordIndex(sentences), defaultdict(list)
    for entity in sorted(document.entities, key=lambda entity: (entity.start, entity.end)):
        pieces = [index.locate(f.start, f.end) for f in entity.fragments or (entity,)]
        if places := [place for place in pieces if place]:
            words = {word for _, first, last in places for word in range(first, last + 1)}
            found[places[0][0]].append(Mention(entity, sorted(words)))
    return ((sentences[number], mentions) for number, mentions in found.items())


class Sentence:
    """Gives each pair its words with their margins, or as many as fit near the two entities."""

    def __init__(
        self,
        text: str,
        words: list[Span],
        mentions: list[Mention],
        type_ids: list[int],
        cutter: WindowCutter,
        config: Any,
    ) -> None:
        self._text, self._mentions, self._type_ids = text, mentions, type_ids
        self._cutter, self._config = cutter, config
        covers: list[list[int]] = [[] for _ in words]
        for number, mention in enumerate(mentions):
            for word in mention.words:
                covers[word].append(number)
        # Under markers, a run of words that belong to the same entities counts as one word.
        repeats = [
            config.blind_entities and index > 0 and bool(cover) and cover == covers[index - 1]
            for index, cover in enumerate(covers)
        ]
        self._read = np.flatnonzero(np.logical_not(repeats))
        step = np.cumsum(np.logical_not(repeats)) - 1
        self._steps = [np.unique(step[mention.words]) for mention in mentions]
        self._types = np.array([type_ids[covers[i][0]] if covers[i] else 0 for i in self._read])
        self._words = words
        fits = cutter.fit(text, words) == len(words)
        self._whole = cutter.window(text, words) if fits else None

    def example(self, task: int, one: int, other: int) -> Example:
        """`one` and `other` are places among the sentence's mentions."""
        window, own = self._whole, np.concatenate([self._steps[one], self._steps[other]])
        margin = self._config.margin_words
        steps = np.arange(max(own.min() - margin, 0), min(own.max() + margin + 1, len(self._read)))
        places = self._read[steps]
        if window is None:
            steps = self._nearest(one, other, steps[0], steps[-1])
            window = self._cutter.window(self._text, [self._words[i] for i in self._read[steps]])
            places = np.arange(len(steps))
        types, limit = self._types[steps], self._config.max_distance
        distances = [_distance(steps, self._steps[n]).clip(-limit, limit) for n in (one, other)]
        types[distances[1] == 0] = self._type_ids[other]
        types[distances[0] == 0] = self._type_ids[one]
        hidden = (types > 0) & self._config.blind_entities
        features = np.stack([places, *distances, types, hidden], axis=1).astype(np.int16)
        return Example(
            task, self._mentions[one].entity, self._mentions[other].entity, window, features
        )

    def _nearest(self, one: int, other: int, lowest: int, highest: int) -> Any:
        """Nearness is to an entity's two ends, so that a long one leaves room for the other."""
        ends = np.concatenate([self._steps[number][[0, -1]] for number in (one, other)])
        reach = np.arange(self._config.max_words)
        rings = (np.stack([reach, -reach], axis=1)[..., None] + ends).flatten()
        order = list(dict.fromkeys(rings[(lowest <= rings) & (rings <= highest)].tolist()))
        count = self._cutter.fit(self._text, (self._words[self._read[step]] for step in order))
        return np.sort(order[:count])


def _distance(steps: Any, own: Any) -> Any:
    """From the nearest of an entity's words, which are sorted: negative before it."""
    after = np.searchsorted(own, steps)
    left, right = steps - own[(after - 1).clip(min=0)], steps - own[after.clip(max=len(own) - 1)]
    return np.where(np.abs(left) < np.abs(right), left, right)
