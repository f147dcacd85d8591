"""The model that ships in the package."""

import json
import re
import shlex

import pytest
from conftest import ROOT
from results import assert_same, outermost
from transformers import pipeline

import hf_bioevents
from hf_bioevents import from_dict, to_dict
from hf_bioevents.resources import BUNDLED_MODEL
from hf_bioevents.scoring.events import score_events
from hf_bioevents.training.recipe import parse_arguments, parse_settings

README = (ROOT / "README.md").read_text(encoding="utf-8")
SCORE = re.compile(r"\d\.\d\d")


@pytest.fixture(scope="module")
def fast():
    return pipeline("bio-event-extraction", backend="onnx", device="cpu")


def test_the_readmes_command_prints_what_it_shows(cli):
    command, shown = re.search(r"&& bioevents (.+)\n```\n\n```text\n([^`]+)```", README).groups()
    printed = cli(*shlex.split(command), "--device", "cpu").out
    assert SCORE.sub("", printed) == SCORE.sub("", shown)
    scores = [[float(score) for score in SCORE.findall(text)] for text in (printed, shown)]
    assert_same(*scores, tolerance=0.03)


def test_the_readmes_python_prints_what_it_shows(capsys):
    code, shown = re.search(r"```python\n([^`]+)```\n\n```text\n([^`]+)```", README).groups()
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_it_is_small_holds_no_code_and_follows_its_recipe(bundled):
    assert (BUNDLED_MODEL / "model.safetensors").stat().st_size < 50 * 2**20
    assert not list(BUNDLED_MODEL.glob("*.py"))
    assert str(bundled.model.dtype) == "torch.float32"
    config = json.loads((BUNDLED_MODEL / "config.json").read_text(encoding="utf-8"))
    assert [corpus["name"] for corpus in config["schema"]["corpora"]] == ["mlee", "cg13", "pc13"]
    assert parse_settings(parse_arguments(["cpje-bundled"])[0].config).items() <= config.items()


def test_negation(bundled):
    result = bundled("Endostatin did not inhibit angiogenesis.")
    assert outermost(result) == ["not inhibit(Cause=Endostatin, Theme=angiogenesis())"]


def test_offsets_in_awkward_text(bundled):
    text = "🧬 Cafe\u0301\tnotes.\r\n\r\nTNF-α\u00a0induces angiogenesis.\r\n"
    result = bundled(text)
    from_dict(result)  # It checks each mention against its offsets.
    assert outermost(result) == ["induces(Cause=TNF-α, Theme=angiogenesis())"]


def test_a_sentence_of_2000_words_is_covered_to_its_end(fast):
    text = " and ".join(["TNF inhibits the expression of VEGF in endothelial cells"] * 200)
    assert fast(text)["entities"][-1]["end"] == len(text)


def test_a_hundred_proteins_do_not_explode(fast):
    names = ", ".join(f"IL{number}" for number in range(1, 101))
    for text in (f"TNF induces the expression of {names}.", f"Binding of {names} regulates them."):
        result = fast(text)
        assert len(result["entities"]) > 50
        assert len(result["events"]) < 300


@pytest.mark.parametrize("backend", ["bundled", "fast"])
def test_real_abstracts_give_the_same_in_any_batch(request, mlee, backend):
    extract = request.getfixturevalue(backend)
    inputs = [to_dict(doc.as_input(n % 2 == 0)) for n, doc in enumerate(mlee["validation"][:8])]
    assert_same(extract(inputs), [extract(item, batch_size=1) for item in inputs])


@pytest.mark.parametrize(("given", "floor"), [(True, 0.62), (False, 0.54)])
def test_accuracy_on_mlee_test(bundled, mlee, given, floor):
    predicted = bundled.annotate(document.as_input(given) for document in mlee["test"])
    assert score_events(mlee["test"], predicted)["f1"] >= floor


def test_saving_it_gives_a_whole_model(bundled, tmp_path):
    bundled.save_pretrained(tmp_path)
    text = "VEGF induces angiogenesis."
    assert hf_bioevents.load(tmp_path, device="cpu")(text) == bundled(text)
    assert "cc-by-nc-sa-4.0" in (tmp_path / "README.md").read_text(encoding="utf-8")
