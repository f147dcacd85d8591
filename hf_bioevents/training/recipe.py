"""Reads a recipe, a YAML file of arguments, with the command line's flags on top."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from ..registry import MODELS
from ..resources import shipped_folder
from ..text.errors import InputError

DEFAULT_RECIPE = "cpje-mlee"

_DEFAULTS = {
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "logging_strategy": "epoch",
    "save_total_limit": 2,
    "metric_for_best_model": "f1",
    "load_best_model_at_end": True,
    "remove_unused_columns": False,
    "report_to": "none",
    # A batch may have no trigger, and so leave the role layers unused.
    "ddp_find_unused_parameters": True,
}


def _option(default: Any, help: str) -> Any:
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata={"help": help})
    return field(default=default, metadata={"help": help})


@dataclass
class Recipe:
    """What to train, and on what. `TrainingArguments` hold the rest."""

    model_type: str = _option("cpje", "The kind of model.")
    encoder: str = _option(
        "sentence-transformers/all-MiniLM-L6-v2",
        "A Hub id or a folder. For relation classification also a word2vec file, or `word2vec`.",
    )
    dataset: str = _option(
        "mlee", "A corpus's name, a Hub id, a standoff folder, or a JSONL or CSV file."
    )
    train_splits: list[str] = _option(["train"], "With validation among them, nothing is scored.")
    validation_share: float = _option(
        0.15, "The share to hold out if there is no validation split."
    )
    auxiliary: list[str] = _option([], "More corpora, each as NAME or NAME@train+validation.")
    auxiliary_share: list[float] = _option(
        [1.0], "The most that each auxiliary adds to an epoch, as a multiple of the main corpus."
    )
    final_epochs: int = _option(0, "The last epochs, where the main corpus takes every place.")
    patience: int = _option(0, "Stop after this many validations without a better score.")
    cache_gigabytes: float = _option(4.0, "The memory for a frozen encoder's states.")
    head_learning_rate: float = _option(1e-3, "For all but the encoder, which has learning_rate.")
    layer_decay: float = _option(1.0, "Each encoder layer's rate over that of the layer above.")
    freeze_embeddings: bool = _option(False, "Leave the encoder's word embeddings as they are.")
    average_last: int = _option(0, "End with the mean of this many last checkpoints.")
    mixed_precision: bool = _option(True, "On a GPU, use bf16, or fp16 where it has none.")
    core_roles: bool = _option(False, "Score Theme and Cause only, as GE11's task 1 does.")
    score_test: bool = _option(False, "Score the test split at the end. Choose nothing by it.")
    knowledge: str = _option("knowledge", "The folder of KECI's knowledge base.")
    allow_licensed: bool = _option(False, "Push even a model that carries licensed UMLS content.")
    save_half: bool = _option(False, "Store the final weights in half precision.")
    license: str | None = _option(None, "The weights' licence, for the card.")
    config: list[str] = _option([], "Settings of the model's config, each as KEY=VALUE.")
    encoder_config: list[str] = _option([], "Settings of the encoder's config, likewise.")


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; --help lists the options.")


def parse_settings(pairs: Sequence[str]) -> dict[str, Any]:
    """`["use_gcn=true"]` becomes `{"use_gcn": True}`."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"The setting {pair!r} has no value; write it as KEY=VALUE.")
        try:
            settings[key] = int(value) if value.isdigit() else float(value)
        except ValueError:
            words = {"true": True, "false": False, "yes": True, "no": False}
            settings[key] = words.get(value.lower(), value)
    return settings


def parse_arguments(argv: Sequence[str]) -> tuple[Recipe, TrainingArguments]:
    """`argv` is an optional recipe, as a name or a file, and then flags."""
    named = bool(argv) and not argv[0].startswith("-")
    path = _find(argv[0] if named else DEFAULT_RECIPE)
    saved = _read(path)
    # Flags add to the recipe's config settings. Every other flag replaces the recipe's value.
    settings = {key: saved.pop(key, None) or {} for key in ("config", "encoder_config")}
    parser = _Parser((Recipe, TrainingArguments), prog="bioevents train [RECIPE]")
    no_accelerator = not torch.accelerator.is_available()
    parser.set_defaults(**_DEFAULTS, output_dir=f"runs/{path.stem}", use_cpu=no_accelerator)
    try:
        parser.set_defaults(**vars(parser.parse_args(_as_flags(saved))))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    values = vars(parser.parse_args(argv[named:]))

    recipe = Recipe(**{f.name: values.pop(f.name) for f in fields(Recipe)})
    for key, in_file in settings.items():
        if not isinstance(in_file, dict):
            raise InputError(
                f"{path}: `{key}` must hold `name: value` lines; indent them below it."
            )
        setattr(recipe, key, [f"{k}={v}" for k, v in in_file.items()] + getattr(recipe, key))
    _check_model_settings(recipe)
    return recipe, _training_arguments(recipe, values)


def _training_arguments(recipe: Recipe, values: dict[str, Any]) -> TrainingArguments:
    if "validation" in recipe.train_splits:
        values["eval_strategy"] = "no"
    if "no" in (values["eval_strategy"], values["save_strategy"]):
        values.update(load_best_model_at_end=False, metric_for_best_model=None)
    if recipe.patience and not values["load_best_model_at_end"]:
        recipe.patience = 0  # Nothing is validated or kept, so there is no best to stop at.
    if values["save_total_limit"]:
        values["save_total_limit"] = max(values["save_total_limit"], recipe.average_last + 1)
    on_gpu = torch.cuda.is_available() and not values["use_cpu"]
    if on_gpu and recipe.mixed_precision and not (values["bf16"] or values["fp16"]):
        values["bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"] = True
    try:
        return TrainingArguments(**values)
    except ValueError as error:
        raise InputError(str(error)) from None


def _find(name: str) -> Path:
    folder = shipped_folder("recipes")
    for path in (Path(name), folder / f"{name}.yaml"):
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in folder.glob("*.yaml")))
    raise InputError(f"There is no recipe {name}; name a YAML file or one of {names}.")


def _read(path: Path) -> dict[str, Any]:
    try:
        saved = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(saved, dict):
        raise InputError(f"{path} is no recipe; write one `name: value` a line.")
    known = [f.name for kind in (Recipe, TrainingArguments) for f in fields(kind)]
    mapping: Any = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    seen = set()
    for key, _ in mapping.value:
        place = f"{path}:{key.start_mark.line + 1}"
        _require_known(key.value, known, f"{place}: there is no argument")
        if key.value in seen:  # YAML would keep the last one in silence.
            raise InputError(f"{place}: `{key.value}` is given twice; keep one.")
        seen.add(key.value)
    return saved


def _as_flags(saved: dict[str, Any]) -> list[str]:
    """Going through the parser gives a file's values the same types and checks as flags."""
    flags = []
    for key, value in saved.items():
        if value is False and key.endswith("_strategy"):
            value = "no"  # YAML reads a bare `no` as false.
        if isinstance(value, dict):
            value = json.dumps(value)
        if value not in (None, []):
            flags += [f"--{key}", *map(str, value if isinstance(value, list) else [value])]
    return flags


def _check_model_settings(recipe: Recipe) -> None:
    _require_known(recipe.model_type, list(MODELS), "There is no model type")
    defaults = {f.name: f.default for f in fields(MODELS[recipe.model_type].config_class)}
    for key, value in (settings := parse_settings(recipe.config)).items():
        _require_known(key, list(defaults), "The config has no setting")
        kind = type(defaults[key])
        if type(value) is not kind and not (kind is float and type(value) is int):
            raise InputError(f"`{key}` cannot be {value!r}; give a value like {defaults[key]!r}.")
    MODELS[recipe.model_type].config_class(**settings)  # It checks its choices.


def _require_known(name: str, known: Sequence[str], complaint: str) -> None:
    if name not in known:
        close = get_close_matches(name, known, n=1)
        remedy = f"did you mean `{close[0]}`?" if close else "see docs/training.md."
        raise InputError(f"{complaint} `{name}`; {remedy}")
