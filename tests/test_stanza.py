"""The real `stanza.Pipeline`, with models trained here on a few sentences."""

import json
import random
import sys

import pytest
import tiny

import hf_bioevents
from hf_bioevents import InputError
from hf_bioevents.text.segmentation import split_words
from hf_bioevents.text.syntax import UNIVERSAL_TAGS, Parser
from hf_bioevents.training.run import train

TREE = [
    ("{}", "PROPN", 2, "nsubj"),
    ("inhibits", "VERB", 0, "root"),
    ("{}-induced", "ADJ", 4, "amod"),
    ("expression", "NOUN", 2, "obj"),
    ("of", "ADP", 6, "case"),
    ("{}", "PROPN", 4, "nmod"),
    (".", "PUNCT", 2, "punct"),
]


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    pytest.importorskip("stanza")
    from benchmarks import train_parser

    folder, rng, rows = tmp_path_factory.mktemp("stanza"), random.Random(0), []
    for _ in range(20):
        for number, (form, tag, head, relation) in enumerate(TREE, 1):
            word, gap = form.format(rng.choice(tiny.PROTEINS)), "SpaceAfter=No" * (number == 6)
            columns = [number, word, word, tag, tag, "_", head, relation, "_", gap or "_"]
            rows.append("\t".join(map(str, columns)))
        rows.append("")
    treebank = folder / "tiny.conllu"
    treebank.write_text("\n".join(rows) + "\n")
    quick = "--dropout 0 --word_dropout 0 --num_layers 1 --no_char --optim adam --lr 0.02"
    for processor, steps, width in [("tokenize", 200, 48), ("pos", 100, 16), ("depparse", 150, 16)]:
        train_parser.train(processor, treebank, treebank, folder, steps, width, quick)
    train_entity_tagger(folder)
    return folder


def train_entity_tagger(folder):
    from stanza.models import ner_tagger

    sentences = [
        [{"text": form.format(name), "ner": "B-GENE" if form == "{}" else "O"} for form, *_ in TREE]
        for name in tiny.PROTEINS
    ]
    (data := folder / "ner.json").write_text(json.dumps(sentences))
    flags = """--shorthand en_local --cpu --no_pretrain --no_char --hidden_dim 16 --word_emb_dim 16
        --dropout 0 --word_dropout 0 --locked_dropout 0 --optim adam --lr 0.02 --max_steps 60
        --eval_interval 20 --save_name genes.pt"""
    files = ["--train_file", data, "--eval_file", data, "--save_dir", folder / "en/ner"]
    ner_tagger.main([*flags.split(), *map(str, files)])
    listed = json.loads((folder / "resources.json").read_text())
    listed["en"]["ner"] = {"genes": {}}
    (folder / "resources.json").write_text(json.dumps(listed))


def test_tags_and_trees_are_laid_over_our_words(resources, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(resources))
    text = "Before.\n\n" + tiny.NESTED.replace(" of", "\nof")
    (parse,) = Parser("en", "local").parse(text, [split_words(text, 9)])
    tags = "PROPN VERB ADJ ADJ ADJ NOUN ADP PROPN PUNCT"
    assert " ".join(UNIVERSAL_TAGS[tag] for tag in parse.tags) == tags
    assert parse.heads == [1, -1, 4, 4, 5, 1, 7, 5, 1]


def test_the_papers_recipe_trains_and_then_needs_stanza(
    resources, tiny_corpus, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(resources))
    flags = tiny.train_flags(tiny_corpus, tiny_encoder, tmp_path / "out", 1, stanza_package="local")
    train(["cpje-mlee-paper", *flags])
    processor = hf_bioevents.load(tmp_path / "out").processor
    batch = processor.collate(processor.encode(hf_bioevents.Document(tiny.NESTED)))
    assert batch["heads"].tolist() == [[1, -1, 4, 4, 5, 1, 7, 5, 1]]
    assert str(resources) not in (tmp_path / "out/config.json").read_text()

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(InputError, match=r"stanza.download\('en', package='local'\)"):
        hf_bioevents.load(tmp_path / "out")(tiny.NESTED)


def test_gmam_reads_parts_of_speech_and_named_entities(
    resources, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(resources))
    table = tiny.write_subject_table(tiny.make_subject_corpus(8), tmp_path / "rows.csv")
    stanza = {"stanza_package": "local", "stanza_ner_package": "genes"}
    settings = tiny.SMALL_GMAM | stanza | {"use_pos_tags": True, "use_entity_tags": True}
    train(["gmam-mlee", *tiny.train_flags(table, tiny_encoder, tmp_path / "out", 1, settings)])
    ask = hf_bioevents.load(tmp_path / "out")
    batch = ask.processor.collate(ask.processor.encode(hf_bioevents.Document(tiny.NESTED)))
    assert ask.model.config.entity_tags == ["GENE"]
    assert batch["entity_ids"].tolist() == [[1, 0, 0, 0, 0, 0, 0, 1, 0]]
    assert [UNIVERSAL_TAGS[tag] for tag in batch["pos_ids"][0, :3]] == ["PROPN", "VERB", "ADJ"]
    for name in ("pos_ids", "entity_ids"):
        assert not ask.model(**batch).tags.equal(ask.model(**batch | {name: batch[name] * 0}).tags)


def test_without_stanza_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(InputError, match="pip install stanza"):
        Parser("en", "genia")
