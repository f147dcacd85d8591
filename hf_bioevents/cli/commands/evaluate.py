"""`bioevents evaluate`: scores as the BioNLP shared tasks count them."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from ...text.errors import InputError

Rows = list[tuple[str, dict[str, Any]]]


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
    relations: Annotated[
        bool, typer.Option("--relations", help="Score entities and relations, not events.")
    ] = False,
    symmetric: Annotated[
        bool, typer.Option("--symmetric", help="With --relations: ignore their direction.")
    ] = False,
    untyped: Annotated[
        bool, typer.Option("--untyped", help="With --relations: ignore all types.")
    ] = False,
    subjects: Annotated[
        bool, typer.Option("--subjects", help="Score event subjects, not events.")
    ] = False,
) -> None:
    """Score predicted events, entities and relations, or subjects against gold ones."""
    from ...formats.annotated import read_annotated
    from ...formats.standoff import read_predictions
    from ...scoring.events import score_events
    from ...scoring.relations import score_relations
    from ...scoring.subjects import score_subjects

    if subjects and (relations or strict or core or bootstrap):
        raise InputError("--subjects goes with --json alone; leave out the other options.")
    if relations and (core or bootstrap):
        raise InputError("--core and --bootstrap are for events; leave them out with --relations.")
    if (symmetric or untyped) and not relations:
        raise InputError("--symmetric and --untyped are for relations; add --relations.")
    truths = list(read_annotated(gold))
    if all(document.raw and not (document.events or document.subjects) for document in truths):
        raise InputError(f"{gold} has no annotations; name the annotated documents first.")
    if predicted.is_dir():
        guesses = list(read_predictions(predicted, {str(d.id): d for d in truths}))
    else:
        guesses = list(read_annotated(predicted))
    try:
        if subjects:
            scores = score_subjects(truths, guesses)
        elif relations:
            scores = score_relations(truths, guesses, symmetric=symmetric, typed=not untyped)
        else:
            scores = score_events(
                truths, guesses, strict=strict, core=core, bootstrap=samples * bootstrap, seed=seed
            )
    except InputError as error:
        raise InputError(f"{predicted} against {gold}: {error}") from None
    if not scores["gold"]:
        kind = "subject" if subjects else "relation" if relations else "event"
        others = [k for k in ("relations", "subjects") if any(getattr(d, k) for d in truths)]
        hint = "".join(f" To score its {other}, add --{other}." for other in others)
        warnings.warn(f"{gold} has no {kind}s, so every {kind} score is 0.{hint}", stacklevel=1)
    if as_json:
        print(json.dumps(scores, indent=2))
    elif subjects:
        print(_table([_by_type(scores), [("All subjects", scores)]], "type and string"))
    elif relations:
        print(_relation_table(scores, "strict" + ", symmetric" * symmetric + ", untyped" * untyped))
    else:
        print(_event_table(scores, ("strict" if strict else "approximate") + ", core" * core))


def _event_table(scores: dict[str, Any], rules: str) -> str:
    groups = [
        _by_type(scores),
        [("All events", scores), *((f"  {name}", scores[name]) for name in ("nested", "flat"))],
        [(n.title(), scores[n]) for n in ("triggers", "arguments", "entities", "modifiers")],
    ]
    table = _table(groups, rules)
    if interval := scores.get("f1_interval"):
        table += (
            f"\n\n95% interval of F1: {100 * interval['low']:.2f} to {100 * interval['high']:.2f} "
            f"({interval['samples']} samples of documents, seed {interval['seed']})"
        )
    return table


def _relation_table(scores: dict[str, Any], rules: str) -> str:
    kinds = ("entities", "relations")
    groups = [[*_by_type(scores[kind]), (f"All {kind}", scores[kind])] for kind in kinds]
    macro = ", ".join(f"{kind} {100 * scores[kind]['macro_f1']:.2f}" for kind in kinds)
    return f"{_table(groups, rules)}\n\nMacro F1: {macro}"


def _by_type(scores: dict[str, Any]) -> Rows:
    return [
        (name if name.isprintable() else ascii(name), s) for name, s in scores["by_type"].items()
    ]


def _table(groups: list[Rows], rules: str) -> str:
    """Plain text, so that no terminal's width cuts off a name or a number."""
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
    return "\n".join(lines)
