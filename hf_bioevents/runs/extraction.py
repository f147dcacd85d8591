"""One run from end to end: files, shards, an engine, and the output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ..formats.inputs import InputFile, find_inputs
from ..formats.jsonl import to_line
from ..formats.tree import write_trees
from ..text.document import Document
from ..text.errors import InputError
from .engines import Engine, InProcess, ModelChoice
from .output import Output, input_digest
from .report import Report, counted
from .shards import Item, Shard, cut_shards, read_items

_LOOK_AHEAD = 20  # records


@dataclass(frozen=True)
class Extraction:
    """`format` is one of the command's, or "tree"."""

    paths: Sequence[Path]
    texts: Sequence[str]
    choice: ModelChoice
    given_entities: bool
    output: Path | None
    format: str
    overwrite: bool
    shard_size: int
    workers: int | None
    scheduler: str | None

    def run(self) -> int:
        """Return the number of bad records."""
        with TemporaryDirectory(prefix="bioevents-") as scratch:
            files = find_inputs(self.paths, Path(scratch), self.output)
            output = Output(self.output, self.format, self.overwrite) if self.output else None
            report = Report(sum(file.path.stat().st_size for file in files))
            items = chain(
                (Item(Document(text, raw=True), "--text", 0) for text in self.texts),
                read_items(files, self.given_entities),
            )
            # Input with nothing to annotate is refused before the model or the output is opened.
            first = list(islice(items, _LOOK_AHEAD))
            faults = [str(item.record) for item in first if isinstance(item.record, InputError)]
            if 0 < len(faults) == len(first) < _LOOK_AHEAD:
                report.report_faults(faults)
                return report.faults
            if not first:
                report.say("warning: the input holds no documents.")
            with self._engine(report) as engine:
                if output:
                    self._save(chain(first, items), engine, report, output, files)
                else:
                    self._print(chain(first, items), engine, report)
        return report.faults

    def _engine(self, report: Report) -> AbstractContextManager[Engine]:
        if self.workers is None and self.scheduler is None:
            return nullcontext(InProcess(self.choice))
        if find_spec("distributed") is None:
            raise InputError('Workers need Dask; run pip install "dask[distributed]".')
        from .cluster import on_cluster

        return on_cluster(self.choice, self.workers, self.scheduler, report.say)

    def _print(self, items: Iterable[Item], engine: Engine, report: Report) -> None:
        shards = engine.annotate(cut_shards(items, self.shard_size))
        # On a terminal, the results themselves show the progress.
        with closing(report.follow(shards, not sys.stdout.isatty())) as followed:
            if self.format == "tree":
                write_trees(_documents(followed), sys.stdout)
            elif self.format == "html":
                from ..view.page import write_html

                write_html(_documents(followed), sys.stdout)
            else:
                for document in _documents(followed):
                    print(to_line(document), flush=True)
        if report.faults and report.documents:
            report.say(f"Annotated {_totals(report)}.")

    def _save(
        self,
        items: Iterable[Item],
        engine: Engine,
        report: Report,
        output: Output,
        files: Sequence[InputFile],
    ) -> None:
        identity = {
            "input": [input_digest(files, self.given_entities), list(self.texts)],
            "model or backend": engine.fingerprint,
            "--given-entities": self.given_entities,
            "--event-type": self.choice.event_type,
            "--task": self.choice.task,
        }
        with output.claimed(identity):
            journal = output.journal
            report.documents, report.position = journal.documents, journal.position
            report.report_faults(journal.faults())
            if output.complete:
                report.say(f"{output.path} is already complete, with {_totals(report)}.")
                return
            if journal.records:
                report.say(f"Resuming after {counted(journal.documents, 'document')}.")
            shards = cut_shards(islice(items, journal.records, None), self.shard_size)
            with closing(report.follow(engine.annotate(shards), True)) as followed:
                for shard in followed:
                    journal.add(shard)
            output.finish()
        report.say(f"{output.path} holds {_totals(report)}.")


def _documents(shards: Iterable[Shard]) -> Iterator[Document]:
    return chain.from_iterable(shard.documents for shard in shards)


def _totals(report: Report) -> str:
    documents = counted(report.documents, "document")
    return f"{documents}; {counted(report.faults, 'fault')} above" if report.faults else documents
