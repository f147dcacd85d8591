"""One training run, from a recipe to a saved model."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import set_seed

from ..corpora.loading import corpus_credit
from ..registry import MODELS
from .checkpoints import complete_checkpoints, mean_weights, resume_point
from .data import TrainingData, gather
from .recipe import Recipe, parse_arguments
from .report import describe_tally
from .tasks import TASKS
from .trainer import DocumentTrainer


def train(argv: Sequence[str]) -> dict[str, float]:
    """Run `[RECIPE] [--flag ...]`, and return the final model's scores."""
    recipe, args = parse_arguments(argv)
    output = Path(args.output_dir)
    checkpoint = resume_point(output, args.resume_from_checkpoint)

    def say(message: str) -> None:
        if args.process_index == 0:
            print(message, file=sys.stderr)

    with args.main_process_first():
        data = gather(recipe, say)
        set_seed(args.seed)
        model = build_model(recipe, data)
    examples = []
    for number, (name, documents) in enumerate(data.corpora.items()):
        encode = partial(model.get_processor().encode_gold, tally=(tally := Counter[str]()))
        examples.append([one for document in documents for one in encode(document, corpus=number)])
        say("\n".join(f"{name}: {line}" for line in describe_tally(tally)))

    trainer = DocumentTrainer(model, args, examples, data.validation, recipe)
    trainer.train(resume_from_checkpoint=checkpoint)
    trainer.accelerator.wait_for_everyone()
    if last := complete_checkpoints(output)[-recipe.average_last :][: recipe.average_last]:
        model.load_state_dict(mean_weights(last))
    scores = {
        f"{split} {name}": value
        for split, gold in (("Validation", data.validation), ("Test", data.test))
        if gold
        for name, value in trainer.task.report(gold, trainer.annotate).items()
    }
    model.config.provenance["scores"] = scores
    trainer.save_model()  # It pushes too, under --push_to_hub.
    if args.should_save:
        print(json.dumps({"model": args.output_dir, **scores}, indent=2))
    trainer.accelerator.end_training()
    return scores


def build_model(recipe: Recipe, data: TrainingData) -> Any:
    model_class, task = MODELS[recipe.model_type], TASKS[recipe.model_type](recipe)
    # A folder's name is saved, and never its path.
    names = [_public_name(name) for name in data.corpora]
    numbered = [name + "'" * names[:index].count(name) for index, name in enumerate(names)]
    schema = model_class.processor_class.learn_schema(
        dict(zip(numbered, data.corpora.values(), strict=True))
    )
    provenance = {
        "license": recipe.license,
        "corpora": [
            f"{corpus_credit(name) or _public_name(name) + '.'} {len(documents)} documents."
            for name, documents in data.corpora.items()
        ],
    }
    model = task.build(data, schema=schema, provenance=provenance, **task.settings)
    if recipe.freeze_embeddings:
        model.get_input_embeddings().requires_grad_(False)
    return model


def _public_name(name: str) -> str:
    return Path(name).resolve().name if Path(name).exists() else name
