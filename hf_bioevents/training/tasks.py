"""What training does differently for each kind of model: its extra inputs, and its scores."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..knowledge.store import read_knowledge
from ..scoring.events import score_events
from ..scoring.relations import score_relations
from ..text.document import Document
from ..text.errors import InputError
from .recipe import Recipe, parse_settings

# Predicts for documents, with their given entities or from raw text.
Annotate = Callable[[Sequence[Document], bool], list[Document]]


class EventTask:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def model_inputs(self) -> dict[str, Any]:
        """What `from_encoder` needs besides the config's settings."""
        return {}

    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        """The scores to log during training. `f1` chooses the best checkpoint."""
        scores = score_events(gold, annotate(gold, True), core=self.recipe.core_roles)
        parts = {f"{part}_f1": scores[part]["f1"] for part in ("triggers", "arguments")}
        return {name: scores[name] for name in ("f1", "precision", "recall")} | parts

    def report(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        """The scores for the card."""
        given = self.validate(gold, annotate)
        raw = score_events(gold, annotate(gold, False), core=self.recipe.core_roles)
        return {
            "event F1, given entities": given["f1"],
            "trigger F1, given entities": given["triggers_f1"],
            "event F1, raw text": raw["f1"],
            "entity F1, raw text": raw["entities"]["f1"],
        }


class RelationTask:
    """As `EventTask`, always from raw text."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self._settings = recipe, parse_settings(recipe.config)

    def model_inputs(self) -> dict[str, Any]:
        if not self._settings.get("use_knowledge", True):
            return {}
        if not Path(self.recipe.knowledge).is_dir():
            raise InputError(
                f"There is no knowledge base in {self.recipe.knowledge}; build one with `bioevents "
                "kb`, or add `--config use_knowledge=false`."
            )
        return {"knowledge": read_knowledge(self.recipe.knowledge)}

    def validate(self, gold: Sequence[Document], annotate: Annotate) -> dict[str, float]:
        predicted, symmetric = annotate(gold, False), self._settings.get("symmetric", False)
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


Task = EventTask | RelationTask
TASKS: dict[str, type[Task]] = {"cpje": EventTask, "keci": RelationTask}
