"""`bioevents network`: signed edges with their evidence."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from ...text.errors import InputError


def command(
    results: Annotated[
        Path, typer.Argument(help="JSONL from `extract`, or an annotated standoff folder.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    min_score: Annotated[
        float, typer.Option(help="Leave out statements that score below this (0 to 1).")
    ] = 0.0,
    signs: Annotated[
        Path | None, typer.Option(help="A CSV table, type and sign, that overrides the default.")
    ] = None,
    knowledge: Annotated[
        Path | None, typer.Option(help="A knowledge base's folder, to merge names by.")
    ] = None,
) -> None:
    """Flatten nested events into a network of what regulates what."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ...formats.annotated import read_annotated
    from ...knowledge.store import read_knowledge
    from ...network.folder import WRITERS, write_network
    from ...network.graph import build_network
    from ...network.signs import read_signs

    if not 0 <= min_score <= 1:
        raise InputError(f"--min-score is {min_score:g}; scores run from 0 to 1.")
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; give --output a folder.")
    table = read_signs(signs) if signs else None
    concepts = read_knowledge(knowledge) if knowledge else None

    console = Console(stderr=True)
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        documents = bar.track(read_annotated(results), description="Documents")
        network = build_network(documents, min_score=min_score, signs=table, knowledge=concepts)
    write_network(network, output)

    if not network.edges and not network.left_out:
        warnings.warn(
            f"{results} has no event with a Cause, so the network is empty; "
            "give it the output of `bioevents extract`.",
            stacklevel=1,
        )
    print(f"Edges: {len(network.edges):,}, from documents: {network.documents:,}")
    for reason, count in network.left_out.items():
        print(f"Statements left out that {reason}: {count:,}")
    print(f"Wrote {', '.join(WRITERS)} in {output}")
