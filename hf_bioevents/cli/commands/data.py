"""`bioevents data`: builds a corpus into a folder that stock `load_dataset` reads."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    name: Annotated[
        str,
        typer.Argument(help="A corpus such as mlee, ade or its fold ade-3; standoff for your own."),
    ],
    source: Annotated[
        str | None,
        typer.Option(help="An archive, folder or URL to use instead of the official address."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="The folder to write.", show_default="./NAME")
    ] = None,
    push_to_hub: Annotated[
        str | None, typer.Option(metavar="REPO", help="Also upload it to this dataset repository.")
    ] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Make a new repository private.")
    ] = False,
) -> None:
    """Build a corpus into a folder that load_dataset reads."""
    from ...corpora.catalogue import builder_class
    from ...corpora.folder import check_output, save_corpus
    from ...corpora.loading import corpus_credit, make_corpus
    from ...corpora.publishing import push_corpus

    builder_class(name)
    folder = output or Path(name)
    check_output(name, folder)
    corpus = make_corpus(name, source)
    save_corpus(name, corpus, folder)
    sizes = ", ".join(f"{split} {len(rows)}" for split, rows in corpus.items())
    typer.echo(f"Built {name} in {folder} (documents: {sizes}).")
    if credit := corpus_credit(name):
        typer.echo(credit)
    if push_to_hub:
        typer.echo(f"Pushed to {push_corpus(folder, push_to_hub, private or None)}")
