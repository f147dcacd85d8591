import json
import random
from dataclasses import replace

import pytest
from notation import annotate

from hf_bioevents.formats.standoff import read_folder, read_predictions
from hf_bioevents.scoring.events import BREAKDOWNS, match_events, score_events
from hf_bioevents.text.document import Argument, Document, Equivalence
from hf_bioevents.text.errors import InputError

COUNTS = ("gold", "matched_gold", "predicted", "matched_predicted")
GOLD = {
    "mlee": ("MLEE-1.0.2-rev1.tar.gz", "*/standoff/development/test"),
    "cg13": ("bionlp-st-2013-cg-master.tar.gz", "*/original-data/devel"),
    "pc13": ("bionlp-st-2013-pc-master.tar.gz", "*/original-data/devel"),
    "ge11": ("bionlp-st-2011-ge-master.tar.gz", "*/original-data/devel"),
}


def counts(gold, predicted, part=None, **options):
    scores = score_events([gold], [predicted], **options)
    return tuple((scores[part] if part else scores)[key] for key in COUNTS)


@pytest.mark.parametrize("name", [*GOLD, "mlee-model"])
def test_counts_equal_those_of_the_organisers_scorers(name, data_folder, unpacked):
    archive, pattern = GOLD[name.removesuffix("-model")]
    [folder] = unpacked(f"corpora/{archive}").glob(pattern)
    gold = {document.id: document for document in read_folder(folder)}
    [folder] = unpacked("scoring/predictions.tar.xz").rglob(name)
    predicted = list(read_predictions(folder, gold))
    expected = json.loads((data_folder / "scoring/expected.json").read_text())[name]
    for rules, wanted in expected.items():
        scores = score_events(
            gold.values(), predicted, strict=rules == "strict", core=name == "ge11"
        )
        assert {key: scores[key] for key in wanted} == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize(
    ("marked", "matches"),
    [
        ("[A] is {very strongly induced} in, [B]", False),
        ("[A] is very {strongly induced in}, [B]", True),
        ("[A] is very strongly {induced in,} [B]", False),
        ("[A] is very strongly in{duce}d in, [B]", True),
        ("[A] is very {strongly} induced in, [B]", True),
    ],
)
def test_a_trigger_may_reach_one_word_further(marked, matches):
    gold = annotate("[A] is very strongly {induced} in, [B]", "+ induced Theme:A")
    trigger = marked[marked.index("{") + 1 : marked.index("}")].replace(" ", "_")
    predicted = annotate(marked, f"+ {trigger} Theme:A")
    assert counts(gold, predicted) == (1, matches, 1, matches)
    assert counts(gold, predicted, strict=True) == (1, 0, 1, 0)


def test_a_trigger_never_reaches_into_another_mention():
    gold = annotate("[A] [B] {rose}", "+ rose Theme:A")
    assert counts(gold, annotate("[A] {B rose}", "+ B_rose Theme:A")) == (1, 0, 1, 0)


def test_an_inner_event_needs_only_its_themes():
    text = "[A] {blocks} [B] {induced} [C]"
    gold = annotate(text, "+ induced Theme:C Cause:B", "- blocks Cause:A Theme:E1")
    predicted = annotate(text, "+ induced Theme:C", "- blocks Cause:A Theme:E1")
    assert counts(gold, predicted, "nested") == (1, 1, 1, 1)
    assert counts(gold, predicted, "flat") == (1, 0, 1, 0)
    assert counts(gold, predicted, "triggers") == (2, 2, 2, 2)
    assert counts(gold, predicted, "arguments") == (4, 3, 3, 3)
    assert counts(gold, predicted, strict=True) == (2, 0, 2, 0)
    matches = match_events(gold, predicted)
    assert matches.pairs == {"E1": set(), "E2": {"E2"}}
    assert matches.matched_gold == matches.matched_predicted == {"E2"}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("arguments", "matches"),
    [
        ("Theme:B Theme2:A Site2:x Site:y", True),
        ("Theme1:A Site:x Theme7:B Site7:y", True),
        ("Theme:B Theme2:A Site:x Site2:y", False),
        ("Theme:A Theme2:B Site:x", False),
    ],
)
def test_a_site_stays_with_its_theme(arguments, matches, strict):
    text = "[x] of [A] {binds} [y] of [B]"
    gold = annotate(text, "Binding binds Theme:A Site:x Theme2:B Site2:y")
    predicted = annotate(text, f"Binding binds {arguments}")
    assert counts(gold, predicted, strict=strict) == (1, matches, 1, matches)
    assert counts(gold, predicted, strict=strict, core=True) == (1, 1, 1, 1)


def test_overlapping_equivalences_match_and_remove_duplicates():
    text = "[A] [B] [C] [D] {rose}"
    sets = Equivalence(("A", "B")), Equivalence(("C", "B"))
    gold = replace(annotate(text, "+ rose Theme:A"), equivalences=sets)
    predicted = annotate(text, "+ rose Theme:C", "+ rose Theme:B", "+ rose Theme:D")
    predicted = replace(predicted, equivalences=(Equivalence(("A", "D")),))
    assert counts(gold, predicted) == (1, 1, 2, 1)


def test_gold_duplicates_stay_and_surplus_predictions_go():
    text = "[A] {was} {raised}"
    once, twice = (annotate(text, *["+ raised Theme:A"] * times) for times in (1, 2))
    assert counts(twice, twice) == (2, 2, 1, 1)
    assert counts(twice, once, core=True) == (1, 1, 1, 1)
    surplus = annotate(text, "+ raised Theme:A", "+ was Theme:A")
    assert counts(once, surplus) == (1, 1, 1, 1)
    assert match_events(once, surplus).pairs == {"E1": {"E1"}, "E2": {"E1"}}


@pytest.mark.parametrize(
    ("event", "approximate", "strict"),
    [
        ("Cause:A Theme:B negated", (1, 1, 1, 1), (1, 1, 1, 1)),
        ("Theme:B negated", (1, 1, 1, 1), (1, 0, 1, 0)),
        ("Theme:A negated", (1, 0, 1, 0), (1, 0, 1, 0)),
        ("Cause:A Theme:B speculated", (1, 0, 1, 0), (1, 0, 1, 0)),
        ("Cause:A Theme:B negated speculated", (1, 1, 2, 1), (1, 1, 2, 1)),
        ("Cause:A Theme:B", (1, 0, 0, 0), (1, 0, 0, 0)),
    ],
)
def test_modifiers_are_scored_apart(event, approximate, strict):
    text = "[A] does not {induce} [B]"
    gold = annotate(text, "+ induce Cause:A Theme:B negated")
    predicted = annotate(text, f"+ induce {event}")
    assert counts(gold, predicted, "modifiers") == approximate
    assert counts(gold, predicted, "modifiers", strict=True) == strict
    assert counts(gold, predicted)[1] == ("Cause" in event)


def test_entities_match_by_type_and_span():
    gold = annotate("[A] {rose} [B]", "+ rose Theme:A")
    predicted = annotate("[A|Cell] {rose} [B]", "+ rose Theme:A")
    assert counts(gold, predicted) == (1, 0, 1, 0)
    assert counts(gold, predicted, "entities") == (2, 1, 2, 1)


def random_document(generator, id_="1"):
    events = []
    for number in range(generator.randrange(12)):
        fillers = ["A", "B", "C", *(f"E{inner + 1}" for inner in range(number))]
        roles = generator.sample(["Theme", "Theme2", "Cause", "Site"], generator.randrange(3))
        words = [generator.choice("+-"), generator.choice(["up", "down", "on"])]
        words += [f"{role}:{generator.choice(fillers)}" for role in roles]
        events.append(" ".join([*words, generator.choice(["", "negated", "speculated"])]))
    return annotate("[A] {up} {down} [B] and {on} [C]", *events, id=id_)


def disguise(document, generator):
    """The same annotations in another order, and with their ids swapped about."""

    def shuffled(items):
        return tuple(generator.sample(list(items), len(items)))

    ids = [item.id for item in document.entities + document.events]
    new = dict(zip(ids, shuffled(ids), strict=True))
    events = [
        replace(
            e, id=new[e.id], arguments=shuffled([Argument(a.role, new[a.ref]) for a in e.arguments])
        )
        for e in document.events
    ]
    entities = [replace(entity, id=new[entity.id]) for entity in document.entities]
    return replace(document, entities=shuffled(entities), events=shuffled(events))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("core", [False, True])
def test_properties_of_random_documents(strict, core):
    generator, options = random.Random(0), {"strict": strict, "core": core}
    for _ in range(100):
        gold, predicted = random_document(generator), random_document(generator)
        same = score_events([gold], [disguise(gold, generator)], **options)
        for part in (same, *(same[name] for name in BREAKDOWNS)):
            assert part["f1"] == (1 if part["gold"] else 0)

        scores = score_events([gold], [predicted], **options)
        disguised = [disguise(gold, generator)], [disguise(predicted, generator)]
        assert score_events(*disguised, **options) == scores
        twins = tuple(replace(event, id=f"twin of {event.id}") for event in predicted.events)
        doubled = replace(predicted, events=predicted.events + twins)
        assert score_events([gold], [doubled], **options) == scores
        for key in COUNTS:
            assert scores[key] == scores["nested"][key] + scores["flat"][key]
            assert scores[key] == sum(part[key] for part in scores["by_type"].values())
        exact = match_events(gold, predicted, strict=True, core=core)
        assert exact.matched_gold <= match_events(gold, predicted, **options).matched_gold


def test_the_bootstrap_is_seeded_and_narrows_with_more_documents():
    right = annotate("[A] {rose}", "+ rose Theme:A", id=None)
    wrong = annotate("[A] {rose}", "- rose Theme:A", id=None)

    def interval(size, seed=0):
        scores = score_events(
            [right, right] * size, [right, wrong] * size, bootstrap=300, seed=seed
        )
        return scores["f1_interval"]["low"], scores["f1_interval"]["high"]

    assert interval(50) == interval(50) != interval(50, seed=1)
    assert interval(5)[0] < interval(50)[0] < 0.5 < interval(50)[1] < interval(5)[1]
    assert interval(50) == pytest.approx((0.4, 0.6), abs=0.03)


def test_documents_pair_by_id_or_else_by_position():
    a, b = (annotate(f"[{n}] {{rose}}", f"+ rose Theme:{n}", id=n) for n in "AB")
    assert score_events([a, b], [b, a])["f1"] == 1
    assert score_events([a, b], [replace(d, id=None) for d in (a, b)])["f1"] == 1
    assert score_events([], [])["f1"] == 0
    with pytest.warns(UserWarning, match=r"No prediction for 1 of 2 gold documents \(B\)"):
        assert score_events([a, b], [a])["recall"] == 0.5
    with pytest.warns(UserWarning, match="No gold for 1 of 2"):
        assert score_events([a], [a, b])["precision"] == 1
    for predicted, message in [
        ([a, a, b], "Two predicted documents have the id A"),
        ([Document("x", "C")], "same split"),
        ([replace(a, id=None)], "not all have ids"),
        ([a, Document("other", "B")], "Document B: the gold and the predicted text differ"),
    ]:
        with pytest.raises(InputError, match=message):
            score_events([a, b], predicted)
