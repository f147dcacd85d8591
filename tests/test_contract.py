"""What every model owes its users, run over each of them."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import tiny
import torch
from datasets import Dataset
from fake_hub import FakeHub
from results import assert_same
from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline

import hf_bioevents
from hf_bioevents import FEATURES, InputError, from_dict, to_dict
from hf_bioevents.registry import MODELS

pytestmark = pytest.mark.filterwarnings("ignore:This model finds no entities")

FIXTURES = {
    "cpje": "tiny_model",
    "keci": "tiny_keci",
    "gmam": "tiny_gmam",
    "multitask_relation": "tiny_multitask",
}
INPUTS = [
    *(document.text for document in tiny.make_corpus(6, seed=1)),
    "",
    "Myc binds Ras.",
    "🧬 cafe\u0301\tα\u00a0β.\r\n\r\n" + tiny.NESTED,
    *(to_dict(document) for document in tiny.make_corpus(3, seed=2)),
]


@pytest.fixture(scope="module", params=list(MODELS))
def folder(request):
    return request.getfixturevalue(FIXTURES[request.param])


@pytest.fixture(scope="module")
def pipe(folder):
    return hf_bioevents.load(folder, device="cpu")


@pytest.fixture(scope="module")
def expected(pipe):
    results = pipe(INPUTS)
    assert any(result[key] for result in results for key in ("events", "relations", "subjects"))
    return results


def test_results_are_whole_valid_rows(expected):
    assert json.loads(json.dumps(expected)) == expected
    assert [to_dict(from_dict(result)) for result in expected] == expected
    assert [list(result) for result in expected] == [list(FEATURES)] * len(INPUTS)
    assert_same(Dataset.from_list(expected, FEATURES).to_list(), expected)


@pytest.mark.parametrize("backend", ["torch", "onnx"])
def test_a_batch_equals_its_documents_one_by_one(folder, backend):
    pipe = hf_bioevents.load(folder, device="cpu", backend=backend)
    alone = [pipe(item, batch_size=1) for item in INPUTS]
    assert_same(pipe(INPUTS), alone)
    assert_same(pipe(INPUTS[::-1], batch_size=5), alone[::-1])


def test_every_kind_of_collection(pipe, expected):
    assert pipe([]) == []
    assert list(pipe(iter(()))) == []
    assert_same(list(pipe(item for item in INPUTS)), expected)
    assert_same(list(pipe(Dataset.from_list(INPUTS[-3:], FEATURES))), expected[-3:])
    assert_same(list(pipe(Dataset.from_dict({"text": INPUTS[:3]})["text"])), expected[:3])
    assert_same(pipe.run_single(INPUTS[0], {}, {}, {}), expected[0])


def test_blank_documents_keep_their_places(pipe):
    results = pipe(["", " \n\t", {"text": "", "id": 7}])
    assert [(r["id"], r["text"]) for r in results] == [(None, ""), (None, " \n\t"), ("7", "")]
    assert all(r[key] == [] for r in results for key in r.keys() - {"id", "text"})


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (None, "not NoneType"),
        (b"bytes", "not bytes"),
        ({"abstract": "x"}, '"text" is missing'),
        (Dataset.from_dict({"text": ["x"]}).to_pandas(), "pass its column of texts"),
        (["fine", "x" * 5_000_001], "the limit is 5,000,000"),
    ],
    ids=["none", "bytes", "no text", "data frame", "too long"],
)
def test_bad_input_is_refused(pipe, item, cause):
    with pytest.raises(InputError, match=cause):
        pipe(item)


def test_the_stock_loaders(folder, pipe, expected):
    model = AutoModel.from_pretrained(folder)
    assert type(model) is type(pipe.model)
    assert type(AutoConfig.from_pretrained(folder)) is model.config_class
    assert type(AutoProcessor.from_pretrained(folder)) is model.processor_class
    stock = pipeline(model=str(folder), trust_remote_code=True, device="cpu")
    assert stock.task == model.pipeline_task
    assert_same(stock(INPUTS), expected)


def test_a_bare_model_saves_everything_and_no_path_or_pickle(folder, expected, tmp_path):
    AutoModel.from_pretrained(folder).save_pretrained(tmp_path)
    assert_same(hf_bioevents.load(tmp_path, device="cpu")(INPUTS), expected)
    for saved in (folder, tmp_path):
        assert {p.suffix for p in saved.iterdir() if p.is_file()} <= {
            ".json",
            ".jsonl",
            ".py",
            ".md",
            ".safetensors",
        }
        for path in [*saved.glob("*.json"), saved / "README.md"]:
            assert str(tmp_path.parent) not in path.read_text(encoding="utf-8")


def test_load_runs_no_code_from_the_folder(folder, expected, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.glob("*.py"):
        path.write_text("raise SystemExit('ran')")
    assert_same(hf_bioevents.load(tmp_path, device="cpu")(INPUTS), expected)


def test_a_newer_or_damaged_model_gets_a_message(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="Cannot load the model"):
        hf_bioevents.load(tmp_path)
    config = tmp_path / "config.json"
    config.write_text(re.sub(r'"format_version": \d+', '"format_version": 99', config.read_text()))
    with pytest.raises(InputError, match=r"format version 99.*upgrade"):
        hf_bioevents.load(tmp_path)


WITHOUT_THE_PACKAGE = """
import json, sys
for name in ("hf_bioevents", "datasets", "evaluate", "accelerate", "stanza", "onnx", "onnxruntime"):
    sys.modules[name] = None
from transformers import AutoModel, pipeline

source, inputs = sys.argv[1], json.load(sys.stdin)
pipeline(model=source, trust_remote_code=True, device="cpu").push_to_hub("user/first")
AutoModel.from_pretrained("user/first", trust_remote_code=True).push_to_hub("user/second")
print(json.dumps(pipeline(model="user/second", trust_remote_code=True, device="cpu")(inputs)))
"""


def test_a_model_travels_through_the_hub_without_the_package(folder, expected, tmp_path):
    with FakeHub() as hub:
        run = subprocess.run(
            [sys.executable, "-c", WITHOUT_THE_PACKAGE, str(folder)],
            input=json.dumps(INPUTS),
            env=hub.env,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stderr
        files = hub.files("user/second")
    assert_same(json.loads(run.stdout), expected)
    assert 'model="user/second"' in files["README.md"].decode()
    assert {name: files[name] for name in files if name.endswith(".py")} == {
        path.name: path.read_bytes() for path in folder.glob("*.py")
    }


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_agrees_with_the_cpu(folder, expected):
    assert_same(hf_bioevents.load(folder, device="cuda")(INPUTS), expected, tolerance=0.05)
