"""`bioevents kb`: builds a knowledge base from vocabularies."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    sources: Annotated[
        list[str],
        typer.Argument(
            help="Files, folders, archives or URLs: OBO, DrugBank's vocabulary, HGNC, MeSH XML, "
            "the UMLS Semantic Network, UMLS RRF files, or a table of your own."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")] = Path(
        "knowledge"
    ),
) -> None:
    """Build a knowledge base from vocabularies and ontologies."""
    from ...knowledge.importers.build import build_knowledge

    built = build_knowledge(sources, output)
    print(
        f"Built a knowledge base in {output} (concepts: {len(built.concepts):,}, relations: "
        f"{len(built.relations):,}, defined types: {len(built.types):,}, relations between types: "
        f"{len(built.type_relations):,})."
    )
    print(f"Sources: {'; '.join(built.sources)}")
    if built.licensed:
        print("It holds UMLS content: share it, or a model with it, only as your licence allows.")
