import random

import pytest
import tiny
from transformers import AutoTokenizer

from hf_bioevents import InputError, from_dict, to_dict
from hf_bioevents.text.segmentation import split_sentences, split_words
from hf_bioevents.text.windows import WindowCutter, WordIndex


@pytest.mark.parametrize(
    "marked",
    [
        "VEGF binds.| TNF does not.",
        "It rose (P < 0.05).| p53 fell.| mRNA too.| β-catenin stayed.| c-Myc left.",
        "As Smith et al. Showed in E. coli, e.g. Fig. 2 vs. Fig. 3.",
        "A title without a stop|\nThe abstract follows.",
        "A title|\r\n\r\nand a paragraph",
        "One a line|\nTNF inhibits growth|\np53 does too",
        "A wrapped line names\nVEGF and then goes\non to its end.|\nThe next begins.",
        'He said "stop."| Then vitamin D.| We ended?| Yes!',
        "公司亏损。|股价下跌！|VEGF上升",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_sentences(text)]
    assert found == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("VEGF-induced (p53)", ["VEGF", "-", "induced", "(", "p53", ")"]),
        ("NF\u2011κB\u00a0cafe\u0301\t🧬", ["NF", "\u2011", "κB", "cafe\u0301", "🧬"]),
        ("\ufeffA\u200bB\x00\ud800", ["A", "B"]),
        ("VEGF诱导", ["VEGF", "诱", "导"]),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in split_words(text)] == words


@pytest.fixture(scope="module")
def cutter(tiny_encoder):
    return WindowCutter(AutoTokenizer.from_pretrained(tiny_encoder), max_words=12, max_pieces=30)


@pytest.mark.parametrize("seed", range(40))
def test_windows_hold_every_visible_character_once(cutter, seed):
    rng = random.Random(seed)
    parts = [
        "VEGF",
        "binds",
        ". ",
        ",",
        " ",
        "\r\n",
        "\t",
        "\u00a0",
        "α",
        "e\u0301",
        "🧬",
        "x" * 60,
    ]
    text = "".join(rng.choices(parts, k=rng.randrange(200)))
    starts = [rng.randrange(len(text) + 1) for _ in range(5)]
    windows = cutter.cut(text, [(start, start + 3) for start in starts])
    covered = "".join(text[start:end] for window in windows for start, end in window.words)
    assert covered == "".join(text.split())
    for window in windows:
        assert len(window.words) <= 12
        assert len(window.input_ids) <= 30
        assert set(window.word_ids) == {-1, *range(len(window.words))}


def test_a_mention_splits_a_word_and_joins_sentences(cutter):
    text = "antiVEGF in St. Louis B. Cells grow."
    windows = cutter.cut(text, [(4, 8), (22, 30)])
    assert len(windows) == 1
    assert WordIndex(windows).locate(4, 8) == (0, 1, 1)
    assert WordIndex(windows).locate(3 + 5, 9) is None


def test_the_dict_form_round_trips():
    for document in tiny.make_corpus(10):
        assert from_dict(to_dict(document)) == document


def test_no_entities_differs_from_entities_not_yet_sought():
    assert from_dict({"text": "a"}).raw
    assert to_dict(from_dict({"text": "a"}))["entities"] is None
    assert not from_dict({"text": "a", "entities": []}).raw


def entity(**changes):
    return {"id": "T1", "type": "P", "start": 0, "end": 4} | changes


def event(id_, ref):
    arguments = [{"role": "Theme", "ref": ref}]
    return {"id": id_, "type": "X", "trigger": {"start": 5, "end": 10}, "arguments": arguments}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": None}, '"text" is missing'),
        ({"text": 3}, "must be a string"),
        ({"entities": [entity(end=99)]}, r"entities\[0\]: offsets 0 to 99"),
        ({"entities": [entity(text="VEG")]}, "hold 'VEGF', not 'VEG'"),
        ({"entities": [entity(start="0")]}, "whole number"),
        ({"entities": [entity(), entity()]}, "T1 is used twice"),
        ({"events": [event("E1", "T9")]}, "T9, which does not exist"),
        ({"events": [event("E1", "E2"), event("E2", "E1")]}, "cycle"),
    ],
)
def test_a_bad_row_names_its_fault(row, cause):
    with pytest.raises(InputError, match=cause):
        from_dict({"text": "VEGF binds"} | row)


def test_offsets_may_be_whole_floats():
    assert from_dict({"text": "VEGF", "entities": [entity(end=4.0)]}).entities[0].end == 4


def test_a_callers_padding_does_not_reach_the_windows(tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    cutter = WindowCutter(tokenizer, max_words=12, max_pieces=30)
    expected = tokenizer("VEGF binds")["input_ids"]
    tokenizer("TNF", padding="max_length", max_length=9)
    assert cutter.cut("VEGF binds")[0].input_ids == expected
