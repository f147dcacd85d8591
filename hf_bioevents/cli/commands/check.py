"""`bioevents check`."""

from typing import Annotated

import typer


def command(
    corpus: Annotated[
        str, typer.Argument(help="A standoff folder, a JSONL file, a corpus's name or a Hub id.")
    ],
    model: Annotated[
        str | None, typer.Option(help="The model whose tokenizer and limits to assume.")
    ] = None,
) -> None:
    """List a corpus's faults, count its annotations, and give the best F1 a model could reach."""
    from ...training.audit import describe_corpus, find_faults

    if faults := [str(fault) for fault in find_faults(corpus)]:
        print("\n".join(faults))
        typer.echo(f"error: {corpus} has {len(faults)} faults; mend those listed.", err=True)
        raise typer.Exit(1)
    for line in describe_corpus(corpus, model):
        print(line)
