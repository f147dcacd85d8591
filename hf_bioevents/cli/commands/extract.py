"""`bioevents extract`"""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ...text.errors import InputError

_MODEL, _RUNS = "Model", "Long runs"
_OTHER_FORMATS = (".gz", ".csv", ".tsv", ".xlsx", ".xml", ".ann", ".a1", ".a2")


def command(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            metavar="[INPUT]...",
            help="Files or folders, plain or gzipped: text, PubMed or PMC XML, MEDLINE, PubTator, "
            "BioC, CSV, TSV, JSONL or standoff. With none, or -, standard input.",
            show_default=False,
        ),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A text to annotate; may be repeated.")] = None,
    given_entities: Annotated[
        bool, Option("--given-entities", help="Use the input's entities, and predict none.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A file, or a folder for brat and bionlp.")
    ] = None,
    format_: Annotated[
        Literal["jsonl", "brat", "bionlp", "html"] | None,
        Option("--format", help="By default a tree on the screen, and JSONL in a file."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an output that exists already.")
    ] = False,
    model: Annotated[
        str | None,
        Option(help="A folder or Hub id; by default the bundled model.", rich_help_panel=_MODEL),
    ] = None,
    event_type: Annotated[
        str | None,
        Option(help="For a subject model: the event type to ask about.", rich_help_panel=_MODEL),
    ] = None,
    task: Annotated[
        str | None,
        Option(help="For a multi-task model: a task but its main one.", rich_help_panel=_MODEL),
    ] = None,
    device: Annotated[
        str | None, Option(help="Such as cpu, cuda or cuda:1.", rich_help_panel=_MODEL)
    ] = None,
    backend: Annotated[
        Literal["auto", "torch", "onnx"],
        Option(help="What runs the encoder.", rich_help_panel=_MODEL),
    ] = "auto",
    batch_size: Annotated[
        int | None, Option(min=1, help="Sentences in one forward pass.", rich_help_panel=_MODEL)
    ] = None,
    shard_size: Annotated[
        int, Option(min=1, help="Documents that are saved together.", rich_help_panel=_RUNS)
    ] = 64,
    workers: Annotated[
        int | None, Option(min=1, help="Dask workers to start here.", rich_help_panel=_RUNS)
    ] = None,
    scheduler: Annotated[
        str | None, Option(help="The address of a Dask scheduler to use.", rich_help_panel=_RUNS)
    ] = None,
) -> None:
    """Find the nested events in texts. After an interruption, the same command goes on."""
    from ...formats.inputs import STANDARD_INPUT
    from ...runs.engines import ModelChoice
    from ...runs.extraction import Extraction

    if not inputs and not text and sys.stdin.isatty():
        raise InputError('There is no input; name a file or a folder, or use --text "...".')
    if workers and scheduler:
        raise InputError("--workers starts a cluster and --scheduler joins one; give only one.")
    if any("\ud800" <= character <= "\udfff" for item in text or () for character in item):
        raise InputError("--text is not UTF-8; put it in a file saved as UTF-8.")
    chosen = _choose_format(output, format_)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    extraction = Extraction(
        paths=inputs or ([] if text else [STANDARD_INPUT]),
        texts=text or [],
        choice=ModelChoice(model, device, backend, batch_size, event_type, task),
        given_entities=given_entities,
        output=None if output == Path("-") else output,
        format=chosen,
        overwrite=overwrite,
        shard_size=shard_size,
        workers=workers,
        scheduler=scheduler,
    )
    if extraction.run():
        raise Exit(1)


def _choose_format(output: Path | None, asked: str | None) -> str:
    if asked in ("brat", "bionlp") and output in (None, Path("-")):
        raise InputError(f"--format {asked} writes a folder; name it with --output.")
    if output is None:
        return asked or "tree"
    suffix = output.suffix.lower()
    if suffix == ".gz" or (asked is None and suffix in _OTHER_FORMATS):
        raise InputError(
            f"{output}: results are not written as {suffix}; name a .jsonl or .html file, "
            "or a folder with --format brat or bionlp."
        )
    return asked or ("html" if suffix in (".html", ".htm") else "jsonl")
