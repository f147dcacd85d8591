import os
import tarfile
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

_ASSETS = tempfile.TemporaryDirectory()

# Before any Hugging Face import: no test calls home.
os.environ.update(
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_XET="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_ASSETS_CACHE=_ASSETS.name,
)

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("BIOEVENTS_TEST_DATA", ROOT.parent / "shared"))


@pytest.fixture(scope="session")
def data_folder():
    """Corpora and samples that the project may not redistribute."""
    if not (DATA / "corpora").is_dir():
        pytest.skip("no corpora here: set BIOEVENTS_TEST_DATA")
    return DATA


@pytest.fixture(scope="session")
def unpacked(data_folder, tmp_path_factory):
    """unpacked("corpora/x.tar.gz") is the folder that the archive was extracted into, once."""
    folders = {}

    def unpack(name):
        if name not in folders:
            folders[name] = tmp_path_factory.mktemp("unpacked")
            with tarfile.open(data_folder / name) as archive:
                archive.extractall(folders[name], filter="data")
        return folders[name]

    return unpack


@pytest.fixture
def cli(capsys):
    """cli("evaluate", a, b) runs the command in this process, and gives .code, .out and .err."""
    from hf_bioevents.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import tiny

    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    """A brat folder without splits."""
    import tiny

    from hf_bioevents.formats.standoff import write_brat

    folder = tmp_path_factory.mktemp("corpus")
    for document in tiny.make_corpus(40):
        write_brat(document, folder)
    return folder


@pytest.fixture(scope="session")
def tiny_model(tiny_encoder, tiny_corpus, tmp_path_factory):
    """The folder of an event model that has learnt the sentences of tiny.py."""
    import tiny

    from hf_bioevents.training.run import train

    folder = tmp_path_factory.mktemp("run") / "model"
    train([*tiny.train_flags(tiny_corpus, tiny_encoder, folder, 9), "--save_strategy", "no"])
    return folder


@pytest.fixture(scope="session")
def tiny_keci(tiny_encoder, tmp_path_factory):
    """The folder of a relation model, trained on a brat folder with a small knowledge base."""
    import tiny

    from hf_bioevents.formats.standoff import write_brat
    from hf_bioevents.knowledge.store import write_knowledge
    from hf_bioevents.training.run import train

    folder = tmp_path_factory.mktemp("keci")
    for document in tiny.make_relation_corpus(40):
        write_brat(document, folder / "corpus")
    write_knowledge(tiny.KNOWLEDGE, folder / "kb")
    flags = tiny.train_flags(folder / "corpus", tiny_encoder, folder / "model", 20, tiny.SMALL_KECI)
    once = ["--save_strategy", "no", "--eval_strategy", "no"]
    train(["keci-ade", *flags, *once, "--knowledge", str(folder / "kb")])
    return folder / "model"


@pytest.fixture(scope="session")
def tiny_gmam(tiny_encoder, tmp_path_factory):
    """The folder of a subject model, trained on a CSV file of single sentences."""
    import tiny

    from hf_bioevents.training.run import train

    folder = tmp_path_factory.mktemp("gmam")
    table = tiny.write_subject_table(tiny.make_subject_corpus(150, sentences=1), folder / "a.csv")
    sizes = tiny.SMALL_GMAM | {"absent_type_rate": 1.0}
    flags = tiny.train_flags(table, tiny_encoder, folder / "model", 30, sizes)
    once = ["--save_strategy", "no", "--eval_strategy", "no"]
    train(["gmam-mlee", *flags, *once, "--per_device_train_batch_size", "8"])
    return folder / "model"


@pytest.fixture(scope="session")
def tiny_multitask(tmp_path_factory):
    """The folder of an Att-MAM with each corpus's own classes, on word vectors trained here."""
    import tiny

    from hf_bioevents.training.run import train

    folder = tmp_path_factory.mktemp("multitask")
    main, other = tiny.write_tasks(folder)
    flags = tiny.train_flags(
        main, "word2vec", folder / "model", 12, tiny.SMALL_MULTITASK, classes="own"
    )
    once = ["--save_strategy", "no", "--eval_strategy", "no", "--auxiliary", str(other)]
    train(["att-mam-aimed", *flags, *once, "--per_device_train_batch_size", "8"])
    return folder / "model"


@pytest.fixture(scope="session")
def extract(tiny_model):
    import hf_bioevents

    return hf_bioevents.load(tiny_model, device="cpu")


@pytest.fixture(scope="session")
def bundled():
    import hf_bioevents

    return hf_bioevents.load(device="cpu")


@pytest.fixture(scope="session")
def mlee(data_folder):
    """Lists of documents, by split."""
    from hf_bioevents import from_dict, load_corpus

    corpus = load_corpus("mlee", data_folder / "corpora/MLEE-1.0.2-rev1.tar.gz")
    return {split: [from_dict(row) for row in rows] for split, rows in corpus.items()}
