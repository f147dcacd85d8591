"""What training does differently for each kind of model: how it is built, and its scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import torch
from transformers import AutoModel, AutoTokenizer

from ..knowledge.store import read_knowledge
from ..layers.mixing import StateCache
from ..models.multitask.configuration import MultiTaskRelationConfig
from ..registry import MODELS
from ..scoring.events import score_events
from ..scoring.relations import score_relations
from ..scoring.subjects import score_subjects
from ..text.document import Document
from ..text.errors import InputError
from .data import TrainingData
from .recipe import Recipe, parse_settings
from .word_vectors import TRAIN_VECTORS, choose_words, read_vectors, sentences_of, train_vectors

# Predicts for documents, with their given entities and triggers, or from raw text.
Annotate = Callable[[Sequence[Document], bool], list[Document]]


class Task(ABC):
    # Whether each batch holds examples of one corpus only.
    separate_batches: ClassVar[bool] = False

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.settings = recipe, parse_settings(recipe.config)

    def build(self, data: TrainingData, **settings: Any) -> Any:
        """The untrained model. `settings` are the config's."""
        name = self.recipe.encoder
        try:
            options = {"trust_remote_code": False, **parse_settings(self.recipe.encoder_config)}
            encoder = AutoModel.from_pretrained(name, dtype=torch.float32, **options)
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot load the encoder {name}: {error}") from error
        settings["provenance"]["encoder"] = None if Path(name).exists() else name
        return MODELS[self.recipe.model_type].from_encoder(encoder, tokenizer, **settings)

    @abstractmethod
    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        """The scores to log during training. `f1` chooses the best checkpoint."""

    @abstractmethod
    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        """The scores for the card."""


class EventTask(Task):
    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        scores = score_events(gold, annotate(gold, True), core=self.recipe.core_roles)
        parts = {f"{part}_f1": scores[part]["f1"] for part in ("triggers", "arguments")}
        return {name: scores[name] for name in ("f1", "precision", "recall")} | parts

    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        given = self.validate(gold, annotate)
        raw = score_events(gold, annotate(gold, False), core=self.recipe.core_roles)
        return {
            "event F1, given entities": given["f1"],
            "trigger F1, given entities": given["triggers_f1"],
            "event F1, raw text": raw["f1"],
            "entity F1, raw text": raw["entities"]["f1"],
        }


class RelationTask(Task):
    """Entities and relations, always from raw text."""

    def build(self, data: TrainingData, **settings: Any) -> Any:
        if not self.settings.get("use_knowledge", True):
            return super().build(data, **settings)
        if not Path(self.recipe.knowledge).is_dir():
            raise InputError(
                f"There is no knowledge base in {self.recipe.knowledge}; build one with `bioevents "
                "kb`, or add `--config use_knowledge=false`."
            )
        return super().build(data, knowledge=read_knowledge(self.recipe.knowledge), **settings)

    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        predicted, symmetric = annotate(gold, False), self.settings.get("symmetric", False)
        scores = score_relations(gold, predicted, symmetric=symmetric)
        untyped = score_relations(gold, predicted, symmetric=symmetric, typed=False)
        return {
            "f1": scores["f1"],
            "relations_macro_f1": scores["relations"]["macro_f1"],
            "relations_untyped_f1": untyped["f1"],
            "entities_f1": scores["entities"]["f1"],
            "entities_macro_f1": scores["entities"]["macro_f1"],
        }

    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        scores = self.validate(gold, annotate)
        return {
            "entity F1, micro": scores["entities_f1"],
            "entity F1, macro": scores["entities_macro_f1"],
            "relation F1, micro": scores["f1"],
            "relation F1, macro": scores["relations_macro_f1"],
            "relation F1, ignoring types": scores["relations_untyped_f1"],
        }


class SubjectTask(Task):
    """The model locates triggers. Where the gold has some, it is also scored with them given."""

    def build(self, data: TrainingData, **settings: Any) -> Any:
        model = super().build(data, **settings)
        model.state_cache = StateCache(int(self.recipe.cache_gigabytes * 1e9))
        return model

    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        scores = score_subjects(gold, annotate(gold, False))
        return {name: scores[name] for name in ("f1", "precision", "recall")}

    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        scores = _spelt_out("subject", self.validate(gold, annotate))
        if any(query.triggers for document in gold for query in document.queries):
            scores["subject F1, given triggers"] = score_subjects(gold, annotate(gold, True))["f1"]
        return scores


class ClassificationTask(Task):
    """Relations between given entities. Binary labels are scored without type and direction."""

    separate_batches = True

    def build(self, data: TrainingData, **settings: Any) -> Any:
        name, model_class = self.recipe.encoder, MODELS[self.recipe.model_type]
        if name != TRAIN_VECTORS and not Path(name).is_file():
            return super().build(data, **settings)
        config = model_class.config_class(**settings)
        sentences = sentences_of(chain.from_iterable(data.corpora.values()))
        if name == TRAIN_VECTORS:
            vectors = train_vectors(sentences, config.word_size, torch.initial_seed() % 2**32)
            source = "trained on the training text"
        else:
            vectors, source = read_vectors(Path(name)), Path(name).name
        settings["provenance"]["word_vectors"] = source
        chosen = choose_words(vectors, sentences, config.vocabulary_size)
        return model_class.from_word_vectors(*chosen, **settings)

    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        binary = self.settings.get("classes", MultiTaskRelationConfig.classes) == "binary"
        # The classifier predicts no entities, so it is given all of them.
        given = [
            replace(d, entities=tuple(replace(e, given=True) for e in d.entities)) for d in gold
        ]
        scores = score_relations(gold, annotate(given, True), symmetric=binary, typed=not binary)
        return {name: scores[name] for name in ("f1", "precision", "recall")}

    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        return _spelt_out("relation", self.validate(gold, annotate))


def _spelt_out(kind: str, scores: Mapping[str, float]) -> dict[str, float]:
    return {f"{kind} {name.replace('f1', 'F1')}": value for name, value in scores.items()}


TASKS: dict[str, type[Task]] = {
    "cpje": EventTask,
    "keci": RelationTask,
    "gmam": SubjectTask,
    "multitask_relation": ClassificationTask,
}
