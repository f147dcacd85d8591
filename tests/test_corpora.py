import json
import shutil
import subprocess
import sys

import datasets
import pytest
from fake_hub import FakeHub
from loopback import serve

from hf_bioevents.corpora.catalogue import builder_class
from hf_bioevents.corpora.loading import corpus_credit, load_corpus
from hf_bioevents.formats.features import FEATURES
from hf_bioevents.formats.jsonl import to_line
from hf_bioevents.formats.standoff import read_folder
from hf_bioevents.text.dict_form import from_dict
from hf_bioevents.text.document import Document
from hf_bioevents.text.errors import InputError

# The stand-ins for MLEE have one document a split.
pytestmark = pytest.mark.filterwarnings("ignore:.*the published mlee has")

ANN = (
    "T1\tProtein 0 4\tVEGF\nT2\tGrowth 5 10\tgrows\nT3\tCell 11 14;19 24\tnew cells\n"
    "E1\tGrowth:T2 Theme:T3 Cause:T1\nA1\tNegation E1\nN1\tReference T1 UniProt:P15692\tVEGFA\n"
    "R1\tNear Arg1:T1 Arg2:T2\n*\tEquiv T1 T3\n"
)


def write(folder, name="doc"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.txt").write_text("VEGF grows new red cells.")
    (folder / f"{name}.ann").write_text(ANN)
    return folder


def ids(corpus):
    return {split: list(rows["id"]) for split, rows in corpus.items()}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """An empty working directory and cache, and an official address that is no address."""
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(builder_class("mlee"), "urls", (str(tmp_path / "official"),))


@pytest.fixture
def raw(tmp_path):
    """A folder laid out as MLEE's is."""
    for name, end in zip("abc", builder_class("mlee").folders.values(), strict=True):
        write(tmp_path / "raw" / "MLEE" / end, name)
    return tmp_path / "raw"


@pytest.fixture
def served(tmp_path, monkeypatch):
    with serve(tmp_path, monkeypatch) as address:
        yield address


SMALL = {"train": ["a"], "validation": ["b"], "test": ["c"]}


@pytest.mark.parametrize(
    ("name", "archive", "documents", "events"),
    [
        ("mlee", "MLEE-1.0.2-rev1", [131, 44, 87], [3297, 1175, 2206]),
        ("ge11", "bionlp-st-2011-ge-master", [908, 259, 347], [10310, 3250, 0]),
        ("cg13", "bionlp-st-2013-cg-master", [300, 100, 200], [8803, 2915, 0]),
        ("pc13", "bionlp-st-2013-pc-master", [260, 90, 175], [5992, 2129, 0]),
    ],
)
@pytest.mark.filterwarnings("error:.*the published")
def test_published_split_sizes(name, archive, documents, events, unpacked):
    corpus = load_corpus(name, unpacked(f"corpora/{archive}.tar.gz"))
    assert list(corpus) == ["train", "validation", "test"]
    assert [len(rows) for rows in corpus.values()] == documents
    assert [len(r.data["events"].combine_chunks().flatten()) for r in corpus.values()] == events


def test_download_then_stock_load_dataset(cli, raw, served, tmp_path, monkeypatch):
    shutil.make_archive(tmp_path / "mlee", "gztar", raw)
    monkeypatch.setattr(builder_class("mlee"), "urls", (f"{served}/mlee.tar.gz",))
    result = cli("data", "mlee")
    assert result.code == 0 and "Pyysalo" in result.out
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    corpus = datasets.load_dataset("mlee")
    assert ids(corpus) == SMALL and corpus["train"].features == FEATURES
    assert [from_dict(corpus["test"][0])] == list(read_folder(raw / "MLEE/standoff/test/test"))
    assert ids(load_corpus("mlee")) == ids(load_corpus(tmp_path / "cwd/mlee")) == SMALL
    card = (tmp_path / "cwd/mlee/README.md").read_text()
    assert "license: cc-by-nc-sa-3.0" in card and "Sampo Pyysalo" in card
    assert corpus_credit(tmp_path / "cwd/mlee") == corpus_credit("mlee")

    [row] = datasets.load_dataset("mlee", "bigbio_kb", split="train")
    assert row["entities"][0]["normalized"] == [{"db_name": "UniProt", "db_id": "P15692"}]
    assert row["entities"][1]["text"] == ["new", "cells"]
    assert row["entities"][1]["offsets"] == [[11, 14], [19, 24]]
    assert row["events"][0]["arguments"][0] == {"role": "Theme", "ref_id": "a_T3"}
    assert row["relations"][0]["arg2_id"] == "a_E1"
    assert row["coreferences"][0]["entity_ids"] == ["a_T1", "a_T3"]


def test_bad_sources_get_one_line(cli, raw, served, tmp_path):
    (tmp_path / "page.tar.gz").write_text("<html>Please log in</html>")
    shutil.make_archive(tmp_path / "cut", "gztar", raw)
    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / "cut.tar.gz").read_bytes()[:-150])
    (raw / "MLEE/standoff/test/test/c.ann").write_text("T1\tProtein 1 4\tVEGF\n")
    for source, cause in [
        (f"{served}/gone.tar.gz", "could not be downloaded"),
        (f"{served}/page.tar.gz", "has no folder standoff/development/train"),
        (tmp_path / "cut.tar.gz", "damaged archive"),
        (tmp_path / "nowhere", "does not exist"),
        (raw, "c.ann:1"),
    ]:
        result = cli("data", "mlee", "--source", source)
        assert result.code == 1 and cause in result.err.splitlines()[-1]
    assert not (tmp_path / "cwd/mlee").exists()
    assert "ge11, mlee, mlee-subjects" in cli("data", "mle").err
    assert "--source" in cli("data", "standoff").err


def test_an_incomplete_source_is_noticed(raw, tmp_path):
    with pytest.warns(UserWarning, match="the published mlee has"):
        corpus = load_corpus("mlee", shutil.make_archive(tmp_path / "mlee", "zip", raw))
    assert ids(corpus) == SMALL


def test_rebuilding_serves_new_rows_and_keeps_other_files(cli, raw, tmp_path):
    cli("data", "mlee", "--source", raw)
    before = load_corpus("mlee", raw)["train"]
    assert ids(datasets.load_dataset("mlee")) == SMALL
    (tmp_path / "cwd/mlee/notes.md").write_text("mine")
    write(raw / "MLEE/standoff/development/train", "d")

    assert cli("data", "mlee", "--source", raw).code == 0
    for corpus in (datasets.load_dataset("mlee"), load_corpus("mlee"), load_corpus("mlee", raw)):
        assert ids(corpus)["train"] == ["a", "d"]
        assert corpus["train"]._fingerprint != before._fingerprint
    assert len(list(tmp_path.glob("cwd/mlee/*/*.parquet"))) == 6
    assert (tmp_path / "cwd/mlee/notes.md").read_text() == "mine"

    next(tmp_path.glob("cwd/mlee/data/*")).unlink()
    with pytest.raises(InputError, match="build it again"):
        load_corpus("mlee")


def test_an_unrelated_folder_is_never_overwritten(cli, raw, tmp_path):
    mine = tmp_path / "cwd/mlee"
    mine.mkdir()
    (mine / "README.md").write_text("mine")
    result = cli("data", "mlee", "--source", raw)
    assert result.code == 1 and "--output" in result.err
    assert [path.read_text() for path in mine.iterdir()] == ["mine"]

    assert cli("data", "mlee", "--source", raw, "--output", "built").code == 0
    assert cli("data", "standoff", "--source", write(tmp_path / "x"), "--output", "built").code == 1


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        (["."], {"train": ["0"]}),
        (["batch1", "batch2"], {"train": ["0", "1"]}),
        (["Train", "dev"], {"train": ["0"], "validation": ["1"]}),
        (["x/test", "x/devel", "x/train"], {"train": ["2"], "validation": ["1"], "test": ["0"]}),
    ],
)
def test_any_standoff_folder(folders, expected, tmp_path):
    for number, folder in enumerate(folders):
        write(tmp_path / "own [v2]" / folder, str(number))
    assert ids(load_corpus(str(tmp_path / "own [v2]"))) == expected


def test_what_a_standoff_corpus_leaves_out_is_reported(tmp_path):
    write(tmp_path / "own/extra")
    (write(tmp_path / "own/train") / "todo.txt").write_text("Not annotated yet.")
    with pytest.warns(UserWarning) as caught:
        assert ids(load_corpus(tmp_path / "own")) == {"train": ["doc"]}
    said = " ".join(str(warning.message) for warning in caught)
    assert "todo.txt" in said and "extra" in said
    write(tmp_path / "own/training")
    with pytest.raises(InputError, match="both the train split"):
        load_corpus(tmp_path / "own")


def test_jsonl_keeps_raw_apart_from_empty(tmp_path):
    documents = [Document("One.", "1", raw=True), Document("Two.", "2")]
    (tmp_path / "own.jsonl").write_text("\n".join(map(to_line, documents)))
    assert list(map(from_dict, load_corpus(tmp_path / "own.jsonl")["train"])) == documents


def test_unknown_names():
    with pytest.raises(InputError, match="mle is no file, folder or corpus"):
        load_corpus("mle")
    assert corpus_credit("user/name") is None and corpus_credit("standoff") is None
    assert "non-profit" in corpus_credit("ge11")


HUB_SCRIPT = """
import json, shutil, sys
from hf_bioevents.cli.main import main
from hf_bioevents.corpora.loading import load_corpus
from hf_bioevents.text.errors import InputError

def push(source, repo):
    try:
        main(["data", "standoff", "--source", source, "--push-to-hub", repo, "--private"])
    except SystemExit as stop:
        return stop.code

codes = [push(sys.argv[1], "user/own"), push(sys.argv[2], "user/own"), push(sys.argv[2], "a/b/c")]
shutil.rmtree("standoff")
try:
    load_corpus("user/missing")
except InputError as error:
    missing = str(error)
bigbio = datasets.load_dataset("user/own", "bigbio_kb", split="train")
print(json.dumps([codes, load_corpus("user/own")["train"][0], bigbio[0]["document_id"], missing]))
"""


def test_push_to_the_hub_and_load_from_it(tmp_path):
    old, new = write(tmp_path / "old", "old"), write(tmp_path / "new", "new")
    with FakeHub() as hub:
        command = [sys.executable, "-c", hub.NO_VIEWER + HUB_SCRIPT, old, new]
        run = subprocess.run(command, env=hub.env, capture_output=True, text=True, timeout=300)
        assert run.returncode == 0, run.stderr
        assert len(hub.files("user/own")) == 3 and hub.private == {"user/own"}
    codes, row, bigbio_id, missing = json.loads(run.stdout.splitlines()[-1])
    assert codes == [0, 0, 1] and "was not pushed to a/b/c" in run.stderr
    assert [from_dict(row)] == list(read_folder(new)) and bigbio_id == "new"
    assert "did not load from the Hub" in missing
