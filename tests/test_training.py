import json
import os
import shutil
import socket
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from conftest import ROOT
from fake_hub import FakeHub
from safetensors.torch import load_file

import hf_bioevents
from hf_bioevents.formats.standoff import write_brat
from hf_bioevents.training.data import gather, identities
from hf_bioevents.training.recipe import Recipe, parse_arguments
from hf_bioevents.training.run import train
from hf_bioevents.training.sampler import MixingSampler


def write(folder, documents):
    folder.mkdir(parents=True)
    for document in documents:
        write_brat(document, folder)
    return str(folder)


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.mark.parametrize("path", sorted((ROOT / "recipes").glob("*.yaml")), ids=lambda p: p.stem)
def test_every_recipe_parses_and_has_a_card(path):
    assert parse_arguments([path.stem])[0] == parse_arguments([str(path)])[0]
    assert (ROOT / "model_cards" / f"{path.stem}.md").is_file()


def test_flags_go_on_top_of_the_file(tmp_path):
    path = tmp_path / "mine.yaml"
    lines = [
        "learning_rate: 2e-4",
        "save_strategy: no",
        "config:",
        "  dropout: 0.5",
        "  loss: dice",
    ]
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    recipe, args = parse_arguments([str(path), "--seed", "3", "--config", "dropout=0.1"])
    assert (args.learning_rate, args.seed, args.save_strategy) == (2e-4, 3, "no")
    assert recipe.config == ["dropout=0.5", "loss=dice", "dropout=0.1"]


@pytest.mark.parametrize(
    ("recipe", "flags", "cause"),
    [
        ("learning_rat: 1", [], "did you mean `learning_rate`"),
        ("learning_rate: 0,1", [], "invalid float value"),
        ("seed: 1\nseed: 2", [], "r.yaml:2: `seed` is given twice"),
        ("a: [", [], "not valid YAML"),
        ("", [], "is no recipe"),
        ("seed: 1", ["--config", "use_gnc=true"], "did you mean `use_gcn`"),
        ("seed: 1", ["--config", "dropout=high"], "give a value like 0.2"),
        ("seed: 1", ["--no_such_flag"], "unrecognized arguments"),
        ("seed: 1", ["--dataset", "absent"], "absent is no file"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, recipe, flags, cause):
    (tmp_path / "r.yaml").write_text(recipe)
    result = cli("train", tmp_path / "r.yaml", "--output_dir", tmp_path / "out", *flags)
    assert result.code == 1
    assert cause in result.err
    assert len(result.err.splitlines()) == 1


def test_no_held_out_document_is_trained_on(tmp_path):
    a, b, c, d, e, f = tiny.make_corpus(6)
    write(tmp_path / "main/train", [a, f])
    write(tmp_path / "main/dev", [replace(b, id="PMID-12345678")])
    write(tmp_path / "main/test", [c])
    write(
        tmp_path / "more/train",
        [a, replace(d, id="12345678"), replace(c, id="x", text=c.text + "\n"), e],
    )
    write(tmp_path / "more/test", [f])
    said = []
    recipe = Recipe(dataset=str(tmp_path / "main"), auxiliary=[str(tmp_path / "more")])
    data = gather(recipe, said.append)
    assert [[doc.id for doc in part] for part in data.corpora.values()] == [[a.id], [e.id]]
    assert "dropped 2 that are in a held-out split and 1 that an earlier corpus has" in said[1]


def test_cg13_loses_mlees_abstracts(cli, data_folder, mlee, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, archive in [("mlee", "MLEE-1.0.2-rev1"), ("cg13", "bionlp-st-2013-cg-master")]:
        assert cli("data", name, "--source", data_folder / f"corpora/{archive}.tar.gz").code == 0
    data = gather(Recipe(auxiliary=["cg13@train+validation"]), print)
    held_out = {key for doc in mlee["validation"] + mlee["test"] for key in identities(doc)}
    assert len(data.corpora["cg13"]) == 233
    assert not any(identities(doc) & held_out for part in data.corpora.values() for doc in part)


def test_the_sampler_caps_rotates_and_ends_on_the_main_corpus():
    def epoch(number):
        return list(MixingSampler([[5] * 10, [7] * 10], [0.5], 2, 4, 0, lambda: number))

    assert epoch(0) == epoch(0) != epoch(1)
    assert Counter(epoch(0) + epoch(1)) == {index: 2 if index < 10 else 1 for index in range(20)}
    assert len(epoch(2)) == 15
    assert set(epoch(2)) == set(range(10))


def test_a_users_folder_trains_with_its_own_labels(tiny_model):
    config = json.loads((tiny_model / "config.json").read_text())
    assert config["schema"]["corpora"][0]["entity_types"] == ["Protein"]
    assert config["provenance"]["scores"]["Validation event F1, raw text"] > 0.9
    card = (tiny_model / "README.md").read_text()
    assert "34 documents" in card
    assert "No dependency trees" in card


def test_resuming_gives_the_same_weights_and_the_best_is_kept(
    cli, tiny_corpus, tiny_encoder, tmp_path
):
    def flags(name):
        common = tiny.train_flags(tiny_corpus, tiny_encoder, tmp_path / name, 3, dropout=0.1)
        return [*common, "--save_total_limit", "3"]

    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    train(flags("whole"))
    state = json.loads((whole / "checkpoint-39/trainer_state.json").read_text())
    assert state["best_metric"] == max(row.get("eval_f1", 0) for row in state["log_history"]) > 0
    best = whole / f"checkpoint-{state['best_global_step']}"
    torch.testing.assert_close(weights(whole), weights(best))

    shutil.copytree(whole / "checkpoint-13", resumed / "checkpoint-13")
    (resumed / "checkpoint-26").mkdir()  # killed while saving
    assert "holds an earlier run" in cli("train", *flags("resumed")).err
    assert cli("train", *flags("resumed"), "--resume_from_checkpoint", "last").code == 0
    torch.testing.assert_close(*(weights(run / "checkpoint-39") for run in (resumed, whole)))


def test_mixing_averaging_and_half_precision(tiny_corpus, tiny_encoder, tmp_path):
    renamed = [
        replace(doc, entities=tuple(replace(entity, type="Gene") for entity in doc.entities))
        for doc in tiny.make_corpus(20, seed=5)
    ]
    output = tmp_path / "out"
    flags = ["--auxiliary", write(tmp_path / "more", renamed), "--final_epochs", "1"]
    flags += ["--average_last", "2", "--save_half"]
    train([*tiny.train_flags(tiny_corpus, tiny_encoder, output, 2), *flags])
    name = "triggers.own.1.weight"
    mean = sum(weights(folder)[name] for folder in output.glob("checkpoint-*")) / 2
    assert mean.any()
    torch.testing.assert_close(weights(output)[name], mean.half())
    extract = hf_bioevents.load(output)
    assert {parameter.dtype for parameter in extract.model.parameters()} == {torch.float32}
    assert {entity["type"] for entity in extract(tiny.NESTED)["entities"]} == {"Protein"}


def launch_two(recipe, flags, env, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = (
        f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port}"
    )
    interface = "lo" if sys.platform == "linux" else "lo0"
    run = subprocess.run(
        [
            sys.executable,
            *launch.split(),
            ROOT / "train.py",
            ROOT / f"recipes/{recipe}.yaml",
            *flags,
        ],
        env=env | {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": interface},
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr


def test_two_processes_train_several_tasks(tmp_path):
    main, other = tiny.write_tasks(tmp_path)
    flags = tiny.train_flags(main, "word2vec", tmp_path / "out", 12, tiny.SMALL_MULTITASK)
    flags += ["--auxiliary", other, "--per_device_train_batch_size", "4"]
    launch_two("att-mam-aimed", flags, os.environ, tmp_path)
    assert list(tmp_path.glob("out/checkpoint-*/rng_state_1.pth"))
    config = json.loads((tmp_path / "out/config.json").read_text())
    assert config["provenance"]["scores"]["Validation relation F1"] > 0.9


def test_two_processes_train_and_push(tiny_corpus, tiny_encoder, tmp_path):
    flags = tiny.train_flags(tiny_corpus, tiny_encoder, tmp_path / "out", 2)
    flags += ["--push_to_hub", "--hub_model_id", "user/trained"]
    with FakeHub() as hub:
        launch_two("cpje-mlee", flags, hub.env, tmp_path)
        files = hub.files("user/trained")
    # Each process took half of the 13 batches of an epoch.
    assert (tmp_path / "out/checkpoint-14/rng_state_1.pth").is_file()
    assert files["model.safetensors"] == (tmp_path / "out/model.safetensors").read_bytes()
    assert "Validation event F1" in files["README.md"].decode()
    assert {"modeling_cpje.py", "tokenizer.json"} <= files.keys()
    assert not [name for name in files if name.endswith((".bin", ".pt", ".pth"))]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_mixed_precision_on_a_gpu(tiny_corpus, tiny_encoder, tmp_path):
    flags = [
        *tiny.train_flags(tiny_corpus, tiny_encoder, tmp_path / "out", 9),
        "--use_cpu",
        "false",
    ]
    args = parse_arguments(flags)[1]
    assert args.bf16 or args.fp16
    assert train(flags)["Validation event F1, given entities"] > 0.9


def test_check_gives_statistics_and_every_fault(cli, tiny_corpus, tiny_model, tmp_path):
    result = cli("check", tiny_corpus, "--model", tiny_model)
    assert "train: 40 documents" in result.out
    assert "Best event F1 that the encoding allows: 100.0" in result.out
    (tmp_path / "a.txt").write_text("VEGF binds")
    (tmp_path / "a.ann").write_text("T1\tP 0 3\tVEGF\nT2\tB 5 10\tbinds\nE1\tB:T2 Theme:T7\n")
    result = cli("check", tmp_path)
    assert result.code == 1
    assert "a.ann:1" in result.out
    assert "a.ann:3" in result.out
