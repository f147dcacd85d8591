"""Between documents and GMAM's tensors."""

import random
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from ...text.document import Document, Query, Subject
from ...text.syntax import Tagger
from ...text.windows import Window
from ..processing import DocumentProcessor, pad, table
from .configuration import GMAMConfig
from .decoding import Found, best_spans
from .examples import (
    BEGIN,
    END,
    INSIDE,
    SINGLE,
    Example,
    Question,
    number_units,
    place_subjects,
    place_triggers,
    sections,
)
from .schema import Schema, learn_schema


def open_tagger(config: Any) -> Tagger:
    ner_package = config.stanza_ner_package if config.use_entity_tags else None
    return Tagger(config.stanza_language, config.stanza_package, config.use_pos_tags, ner_package)


class GMAMProcessor(DocumentProcessor):
    config_class = GMAMConfig
    learn_schema = staticmethod(learn_schema)

    def __init__(self, config: Any, tokenizer: Any) -> None:
        super().__init__(config, tokenizer)
        self.schema = Schema(config.schema)

    @cached_property
    def _tagger(self) -> Tagger:
        return open_tagger(self.config)

    def encode(self, document: Document, event_types: Sequence[str] = ()) -> list[Example]:
        """Asks for `event_types`, or else for the document's queries, or else for every type."""
        queries = _queries(document, event_types) or tuple(map(Query, self.schema.event_types))
        asked = {query.event_type for query in queries}
        if unknown := sorted(asked - set(self.schema.known) - self._warned_types):
            self._warned_types.update(unknown)
            warnings.warn(f"{self.schema.complaint(unknown)} It gets no subject.", stacklevel=1)
        return self._examples(document, queries)

    def encode_gold(
        self, document: Document, tally: Counter[str], corpus: int = 0
    ) -> list[Example]:
        """A document without queries has the subjects of every type marked."""
        tally.update(subjects=len(document.subjects))
        names = [query.event_type for query in document.queries] or self.schema.event_types[:]
        names += [subject.event_type for subject in document.subjects]
        rng = random.Random(document.text)
        absent = [name for name in self.schema.event_types if name not in names]
        if absent and rng.random() < self.config.absent_type_rate:
            names.append(rng.choice(absent))

        examples = self._examples(document, _queries(document, names))
        for example in examples:
            example.has_gold_triggers = any(query.triggers for query in document.queries)
            for question in example.questions:
                name = self.schema.event_types[question.type_id]
                subjects = (subject for subject in document.subjects if subject.event_type == name)
                question.subjects = place_subjects(example.windows, subjects, tally)
        return examples

    def _examples(self, document: Document, queries: Sequence[Query]) -> list[Example]:
        self.check(document)
        ids, by_clause = self.schema.type_ids, self.config.unit == "clause"
        if not (queries := [query for query in queries if query.event_type in ids]):
            return []
        windows = self.cutter.cut(document.text, joined=by_clause)
        return [
            Example(
                section,
                number_units(document.text, section, by_clause),
                [Question(ids[q.event_type], place_triggers(section, q)) for q in queries],
                self._tags(document.text, section),
            )
            for section in sections(windows, self.config.max_section_words)
        ]

    def _tags(self, text: str, windows: Sequence[Window]) -> dict[str, list[list[int]]]:
        if not (self.config.use_pos_tags or self.config.use_entity_tags):
            return {}
        found = self._tagger.tag(text, [window.words for window in windows])
        ids: dict[str | None, int] = {n: i for i, n in enumerate(self.config.entity_tags or (), 1)}
        return {
            "pos_ids": [tags.parts_of_speech for tags in found],
            "entity_ids": [[ids.get(name, 0) for name in tags.entities] for tags in found],
        }

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """A row is one window under one question. `triggers` and the labels have one for each."""
        batch: dict[str, Any] = self.collate_windows([w for e in examples for w in e.windows])
        batch["unit_ids"] = pad([row for example in examples for row in example.units], -1)
        for name in examples[0].tags:
            batch[name] = pad([row for example in examples for row in example.tags[name]])
        rows = sum(len(example.windows) * len(example.questions) for example in examples)
        triggers = np.zeros((rows, batch["unit_ids"].shape[1]), dtype=bool)
        tags, questions, taught = np.zeros(triggers.shape, dtype=np.int64), [], []
        window = row = 0
        for number, example in enumerate(examples):
            count = len(example.windows)
            for question in example.questions:
                questions.append((number, window, count, question.type_id, bool(question.triggers)))
                taught += [example.has_gold_triggers] * count
                for offset, first, last in question.triggers:
                    triggers[row + offset, first : last + 1] = True
                for offset, first, last in question.subjects or ():
                    inner = [INSIDE] * (last - first - 1)
                    marks = [BEGIN, *inner, END] if first < last else [SINGLE]
                    tags[row + offset, first : last + 1] = marks
                row += count
            window += count
        batch |= {"questions": table(questions, 5), "triggers": torch.from_numpy(triggers)}
        if examples[0].questions[0].subjects is not None:
            batch["labels"] = {"tags": torch.from_numpy(tags), "triggers": torch.tensor(taught)}
        return batch

    def unbatch(self, output: Any, size: int) -> list[list[list[Found]]]:
        """For each example, the spans of each of its rows."""
        predictions: list[list[list[Found]]] = [[] for _ in range(size)]
        for number, chances in zip(
            output.examples.tolist(), output.tags.cpu().numpy(), strict=True
        ):
            predictions[number].append(best_spans(chances))
        return predictions

    def decode(
        self,
        document: Document,
        examples: Sequence[Example],
        predictions: Sequence[list[list[Found]]],
        **options: Any,
    ) -> Document:
        """`threshold` overrides the config's `subject_threshold`."""
        threshold, text = options.get("threshold", self.config.subject_threshold), document.text
        subjects = []
        for example, rows in zip(examples, predictions, strict=True):
            asked = ((q.type_id, w.words) for q in example.questions for w in example.windows)
            for (type_id, words), spans in zip(asked, rows, strict=True):
                for first, last, score in spans:
                    if score >= threshold:
                        name = self.schema.event_types[type_id]
                        start, end = words[first][0], words[last][1]
                        subjects.append(Subject(name, start, end, text[start:end], round(score, 6)))
        subjects.sort(key=lambda subject: (subject.start, subject.event_type))
        return Document(
            text,
            document.id,
            document.as_input().entities,
            subjects=tuple(subjects),
            queries=_queries(document, options.get("event_types", ())),
        )


def _queries(document: Document, names: Sequence[str]) -> tuple[Query, ...]:
    """One for each of `names`, or else of the document's types, with the document's triggers."""
    own = document.queries
    return tuple(
        Query(name, tuple(t for query in own if query.event_type == name for t in query.triggers))
        for name in dict.fromkeys(names or [query.event_type for query in own])
    )
