"""What a run tells the user on standard error: progress, bad records and a closing count."""

import re
import sys
import time
from collections.abc import Generator, Iterable
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from .shards import Shard

_LOG_SECONDS = 30


class Report:
    """Progress is the share of the input's bytes, so that no pass is spent on counting records."""

    def __init__(self, total_bytes: int) -> None:
        self.total = max(total_bytes, 1)
        self.documents = self.faults = self.position = 0

    def say(self, line: str) -> None:
        visible = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], line)
        print(visible, file=sys.stderr, flush=True)

    def report_faults(self, faults: Iterable[str]) -> None:
        for fault in faults:
            self.faults += 1
            self.say(f"error: {fault}")

    def follow(self, shards: Iterable[Shard], show_progress: bool) -> Generator[Shard, None, None]:
        """Show a bar on a terminal, and a line now and then in a log."""
        console = Console(stderr=True)
        bar = Progress(
            BarColumn(),
            TextColumn("{task.description}"),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not (show_progress and console.is_terminal),
        )
        task = bar.add_task("Starting", total=self.total, completed=self.position)
        began = logged = time.monotonic()
        first_position = self.position
        with bar:
            for shard in shards:
                self.report_faults(shard.faults)
                yield shard
                self.documents += len(shard.documents)
                self.position = shard.position
                now = time.monotonic()
                status = self.status(self.position - first_position, now - began)
                bar.update(task, completed=self.position, description=status)
                if show_progress and bar.disable and now - logged >= _LOG_SECONDS:
                    self.say(status)
                    logged = now

    def status(self, bytes_done: int, seconds: float) -> str:
        status = f"{counted(self.documents, 'document')}, {self.position / self.total:.0%}"
        if bytes_done <= 0:
            return status
        left = seconds * max(self.total - self.position, 0) / bytes_done
        return f"{status}, about {timedelta(seconds=round(left))} left"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
