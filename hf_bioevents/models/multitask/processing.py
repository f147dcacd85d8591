"""Between documents and the relation classifier's tensors."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import torch

from ...text.dict_form import free_ids
from ...text.document import Document, Relation, TaskWeight
from ...text.errors import InputError
from ..processing import DocumentProcessor, named
from .configuration import MultiTaskRelationConfig
from .examples import Example, Sentence, mentions_by_sentence
from .schema import Schema, learn_schema


@dataclass(frozen=True, slots=True)
class Prediction:
    chances: list[float]  # of each output of the task's head
    attention: list[float]


class MultiTaskRelationProcessor(DocumentProcessor):
    config_class = MultiTaskRelationConfig
    learn_schema = staticmethod(learn_schema)

    def __init__(self, config: Any, tokenizer: Any) -> None:
        super().__init__(config, tokenizer)
        self.schema = Schema(config)
        self._warned_of_raw_text = False

    def check(self, document: Document) -> None:
        """Also refuse a sentence with too many entities, as the work grows with their square."""
        super().check(document)
        limit = self.config.max_entities
        if len(document.entities) > limit:
            for words, mentions in mentions_by_sentence(document):
                if len(mentions) > limit:
                    raise InputError(
                        f"{named(document)} has a sentence with {len(mentions):,} entities, at "
                        f"character {words[0][0]:,}, and the limit is {limit:,}; split it."
                    )

    def encode(self, document: Document, task: str | None = None) -> list[Example]:
        """An example for each pair in a sentence whose types the task relates."""
        document, number = document.as_input(), self.schema.task_number(task)
        if document.raw and document.text.strip() and not self._warned_of_raw_text:
            self._warned_of_raw_text = True
            warnings.warn(
                "This model finds no entities, so a text without them gets no relations. Pass "
                '"entities" with the text, or add --given-entities to the command.',
                stacklevel=1,
            )
        self.warn_of_unknown_types(document, self.schema.tasks[number].entity_types)
        return self._examples(document, number)

    def encode_gold(
        self, document: Document, tally: Counter[str], corpus: int = 0
    ) -> list[Example]:
        tally.update(relations=len(document.relations))
        if corpus >= len(self.schema.tasks):
            tally["relations: STM learns from the main corpus alone"] += len(document.relations)
            return []
        examples, outputs = self._examples(document, corpus), self.schema.tasks[corpus].outputs
        by_pair = {frozenset((e.first.id, e.second.id)): e for e in examples}
        for example in examples:
            example.label = 0
        for relation in document.relations:
            if (found := by_pair.get(frozenset((relation.head, relation.tail)))) is None:
                tally["relations: the ends are not two entities of one sentence"] += 1
                continue
            head, tail = (found.first, found.second)[
                :: 1 if found.first.id == relation.head else -1
            ]
            own = relation.type, (head.start, head.end) > (tail.start, tail.end)
            label = 1 if self.schema.binary else outputs.get(own, 0)
            if found.label not in (0, label):
                tally["relations: the pair has another relation too"] += 1
            found.label = found.label or label
        return examples

    def _examples(self, document: Document, task: int) -> list[Example]:
        self.check(document)
        examples, allows = [], self.schema.tasks[task].allows
        for words, mentions in mentions_by_sentence(document):
            types = [mention.entity.type for mention in mentions]
            pairs = [
                (a, b) for a, b in combinations(range(len(types)), 2) if allows(types[a], types[b])
            ]
            if pairs:
                ids = [self.schema.entity_ids.get(name, 1) for name in types]
                sentence = Sentence(document.text, words, mentions, ids, self.cutter, self.config)
                examples += [sentence.example(task, *pair) for pair in pairs]
        return examples

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Pairs of one sentence share its window, so an encoder reads it once."""
        windows = {id(example.window): example.window for example in examples}
        rows = {key: row for row, key in enumerate(windows)}
        features = np.zeros((len(examples), max(map(len, examples)), 5), dtype=np.int64)
        for row, example in enumerate(examples):
            features[row, : len(example)] = example.features
        batch: dict[str, Any] = self.collate_windows(list(windows.values()))
        batch["features"] = torch.from_numpy(features)
        batch["pairs"] = torch.tensor([(rows[id(e.window)], len(e), e.task) for e in examples])
        if examples[0].label is not None:
            batch["labels"] = torch.tensor([example.label for example in examples])
        return batch

    def unbatch(self, output: Any, size: int) -> list[Prediction]:
        attention = [[]] * size if output.attention is None else output.attention.tolist()
        return list(map(Prediction, output.probabilities.tolist(), attention))

    def decode(
        self,
        document: Document,
        examples: Sequence[Example],
        predictions: Sequence[Prediction],
        **options: Any,
    ) -> Document:
        """A relation's score is the chance that the pair is related at all.

        `threshold` overrides the config's `relation_threshold`.
        """
        threshold = options.get("threshold", self.config.relation_threshold)
        entities, relations = document.as_input().entities, []
        ids = free_ids("R", {entity.id for entity in entities})
        for example, prediction in zip(examples, predictions, strict=True):
            task = self.schema.tasks[example.task]
            chances = {label: prediction.chances[place] for label, place in task.outputs.items()}
            if (score := sum(chances.values())) < threshold:
                continue
            type_, backward = max(chances, key=chances.__getitem__)
            head, tail = (example.first.id, example.second.id)[:: -1 if backward else 1]
            head_role, tail_role = task.roles.get(type_, ("Arg1", "Arg2"))
            weights = prediction.attention if options.get("return_attention") else ()
            attention = tuple(
                TaskWeight(other.name, round(weight, 6))
                for other, weight in zip(self.schema.tasks, weights, strict=False)
            )
            score = round(min(score, 1.0), 6)
            relations.append(
                Relation(next(ids), type_, head, tail, score, head_role, tail_role, attention)
            )
        return Document(document.text, document.id, entities, relations=tuple(relations))
