"""`bioevents evaluate`: scores as the BioNLP shared tasks count them."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from ...text.errors import InputError


def command(
    gold: Annotated[Path, typer.Argument(help="A standoff folder or a JSONL file.")],
    predicted: Annotated[Path, typer.Argument(help="The same, or a folder of bare .a2 files.")],
    strict: Annotated[
        bool, typer.Option("--strict", help="Need exact triggers and whole inner events.")
    ] = False,
    core: Annotated[bool, typer.Option("--core", help="Keep only Theme and Cause.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    bootstrap: Annotated[
        bool, typer.Option("--bootstrap", help="Add a 95% interval of F1, over documents.")
    ] = False,
    samples: Annotated[int, typer.Option(min=1, help="Samples for --bootstrap.")] = 1000,
    seed: Annotated[int, typer.Option(help="The seed for --bootstrap.")] = 0,
) -> None:
    """Score predicted events against gold ones."""
    from ...formats.annotated import read_annotated
    from ...formats.standoff import read_predictions
    from ...scoring.events import score_events

    truths = list(read_annotated(gold))
    if all(document.raw and not document.events for document in truths):
        raise InputError(f"{gold} has no annotations; name the annotated documents first.")
    if predicted.is_dir():
        guesses = list(read_predictions(predicted, {str(d.id): d for d in truths}))
    else:
        guesses = list(read_annotated(predicted))
    try:
        scores = score_events(
            truths, guesses, strict=strict, core=core, bootstrap=samples * bootstrap, seed=seed
        )
    except InputError as error:
        raise InputError(f"{predicted} against {gold}: {error}") from None
    if not scores["gold"]:
        warnings.warn(f"{gold} has no events, so every event score is 0.", stacklevel=1)
    rules = ("strict" if strict else "approximate") + (", core" if core else "")
    print(json.dumps(scores, indent=2) if as_json else _table(scores, rules))


def _table(scores: dict[str, Any], rules: str) -> str:
    """Plain text, so that no terminal's width cuts off a name or a number."""
    groups = [
        [(name if name.isprintable() else ascii(name), s) for name, s in scores["by_type"].items()],
        [("All events", scores), *((f"  {name}", scores[name]) for name in ("nested", "flat"))],
        [(n.title(), scores[n]) for n in ("triggers", "arguments", "entities", "modifiers")],
    ]
    title = f"Matching: {rules}"
    width = max(len(title), *(len(name) for group in groups for name, _ in group))
    row = f"{{:<{width}}} {{:>7}} {{:>8}} {{:>10}} {{:>8}} {{:>10}} {{:>7}} {{:>7}}".format
    lines = [row(title, "gold", "matched", "predicted", "matched", "precision", "recall", "F1")]
    for group in filter(None, groups):
        lines.append("-" * len(lines[0]))
        for name, part in group:
            counts = (part[k] for k in ("gold", "matched_gold", "predicted", "matched_predicted"))
            percents = (f"{100 * part[k]:.2f}" for k in ("precision", "recall", "f1"))
            lines.append(row(name, *counts, *percents))
    if interval := scores.get("f1_interval"):
        lines.append(
            f"\n95% interval of F1: {100 * interval['low']:.2f} to {100 * interval['high']:.2f} "
            f"({interval['samples']} samples of documents, seed {interval['seed']})"
        )
    return "\n".join(lines)
