"""Killed processes and lost workers change nothing in the results."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import tiny
import torch
from distributed import LocalCluster

from hf_bioevents import load
from hf_bioevents.formats.jsonl import to_line
from hf_bioevents.formats.standoff import read_folder
from hf_bioevents.runs.journal import Journal

CORPUS = [document.as_input(given_entities=False) for document in tiny.make_corpus(240, seed=5)]


def rows(lines):
    """Scores may differ in their last digits with the batch."""
    return [
        json.loads(line, parse_float=lambda x: pytest.approx(float(x), abs=2e-4)) for line in lines
    ]


@pytest.fixture(scope="module")
def expected(tiny_model):
    documents = list(load(tiny_model).annotate(CORPUS))
    assert sum(len(document.events) for document in documents) > len(CORPUS)
    return rows(map(to_line, documents))


@pytest.fixture
def command(tiny_model, tmp_path):
    """The input has a bad first line, so a run that loses track of it shows."""
    source = tmp_path / "in.jsonl"
    source.write_text("\n".join(["not JSON", *map(to_line, CORPUS)]))
    return ["extract", source, "--model", tiny_model, "--backend=torch", "--shard-size=2"]


def written(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_for_lines(path, count, is_running):
    while not (path.exists() and path.read_bytes().count(b"\n") >= count):
        assert is_running()
        time.sleep(0.002)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_killed_run_goes_on_where_it_stopped(cli, command, expected, tmp_path):
    output = tmp_path / "out.jsonl"
    command += ["--output", output]
    with subprocess.Popen([sys.executable, "-m", "hf_bioevents", *command]) as process:
        try:
            wait_for_lines(output, 10, lambda: process.poll() is None)
            process.send_signal(signal.SIGSTOP)
            assert "Another run is writing" in cli(*command).err
        finally:
            process.kill()
    assert output.read_bytes().count(b"\n") < len(CORPUS)
    for path, torn in ((output, '{"id": "do'), (tmp_path / ".out.jsonl.run/ledger.jsonl", '{"d')):
        with path.open("a") as file:
            file.write(torn)
    result = cli(*command, "--shard-size=50")
    assert result.code == 1
    assert "Resuming after" in result.err and result.err.count("in.jsonl:1: not JSON") == 1
    assert written(output) == expected
    assert f"already complete, with {len(CORPUS)} documents" in cli(*command).err


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_an_interrupted_run_into_a_folder_goes_on(cli, command, tmp_path, flags):
    command += ["--output", tmp_path / "out", "--format=brat", "--shard-size=100", *flags]
    add = Journal.add

    def add_and_interrupt(journal, shard):
        add(journal, shard)
        raise KeyboardInterrupt

    with mock.patch.object(Journal, "add", add_and_interrupt):
        assert cli(*command).code == 130
    assert "Resuming after 99 documents" in cli(*command).err
    assert {d.id: d.text for d in read_folder(tmp_path / "out")} == {d.id: d.text for d in CORPUS}


@mock.patch.dict(os.environ)  # Dask sets variables for the processes that it starts.
def test_a_cluster_outlives_a_worker(cli, command, expected, tmp_path):
    output, others, results = tmp_path / "out.jsonl", set(multiprocessing.active_children()), []

    def kill_a_worker():
        wait_for_lines(output, 20, lambda: not results)
        workers = list(set(multiprocessing.active_children()) - others)
        workers[0].kill()
        return len(workers), output.read_bytes().count(b"\n")

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill_a_worker)
        try:
            result = cli(*command, "--output", output, "--workers=2")
        finally:
            results.append("ended")
    workers, lines_at_the_kill = killing.result()
    assert workers == 2 and lines_at_the_kill < len(CORPUS)
    assert result.code == 1 and "in.jsonl:1: not JSON" in result.err
    assert written(output) == expected


def test_a_running_cluster_is_joined_by_its_address(cli, command, expected):
    with LocalCluster(
        n_workers=1,
        threads_per_worker=torch.get_num_threads(),
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        command += ["--scheduler", cluster.scheduler_address, "--format=jsonl", "--shard-size=100"]
        assert [json.loads(line) for line in cli(*command).out.splitlines()] == expected
        refused = cli(*command, "--event-type=Recall")
    assert refused.code == 1 and "error: This model takes no event_type" in refused.err
