from dataclasses import replace

import pytest
from notation import annotate

from hf_bioevents.knowledge.store import Concept, KnowledgeBase
from hf_bioevents.network.graph import build_network
from hf_bioevents.network.signs import read_signs
from hf_bioevents.text.document import Link
from hf_bioevents.text.errors import InputError

SYMBOLS = {"positive": "+", "negative": "-", "unknown": "?"}

# A sentence, its events, and its edges.
# fmt: off
CASES = [
    ("[A] {inhibits} [B]-{induced} {expression} of [C]",
     ["Gene_expression expression Theme:C", "+ induced Cause:B Theme:E1",
      "- inhibits Cause:A Theme:E2"],
     ["A - C", "B + C"]),
    ("{Inhibition} of [A] by [X] {reduced} [B]",
     ["- Inhibition Theme:A Cause:X", "- reduced Cause:E1 Theme:B"], ["A + B", "X - A"]),
    ("[A] {promotes} {degradation} of [B]",
     ["Catabolism degradation Theme:B", "+ promotes Cause:A Theme:E1"], ["A - B"]),
    ("[A] {affects} [B]", ["? affects Cause:A Theme:B"], ["A ? B"]),
    ("[A] {phosphorylates} [B]", ["Phosphorylation phosphorylates Cause:A Theme:B"], ["A + B"]),
    ("[A] does not {induce} [B]", ["+ induce Cause:A Theme:B negated"], ["A + B against"]),
    ("[A] {induces} possible {loss} of [B]",
     ["- loss Theme:B speculated", "+ induces Cause:A Theme:E1"], ["A - B speculating"]),
    ("[A] {blocks} [Endothelial cells|Cell] {migrating}",
     ["Localization migrating Theme:Endothelial_cells", "- blocks Cause:A Theme:E1"],
     ["A - endothelial cell migration"]),
    ("[A] {induces} [tumour|Cancer] {apoptosis}",
     ["Death apoptosis Theme:tumour", "+ induces Cause:A Theme:E1"], ["A + tumor apoptosis"]),
    ("[A] {aids} [neuron|Cell] {survival}",
     ["Death survival Theme:neuron negated", "+ aids Cause:A Theme:E1"], ["A + neuron survival"]),
    ("[A] {raises} [vascular|Tissue] permeability",
     ["+ raises Cause:A Theme:vascular"], ["A + vascular permeability"]),
    ("[A] {drives} {angiogenic} {neovascularization}",
     ["Blood_vessel_development angiogenic", "Blood_vessel_development neovascularization",
      "+ drives Cause:A Theme:E1", "+ drives Cause:A Theme:E2"], ["A + blood vessel development"]),
    ("[A] {blocks} [PI3K]/[Akt] {signaling} and other {pathways}",
     ["Pathway signaling Participant:PI3K Participant2:Akt", "Pathway pathways",
      "- blocks Cause:A Theme:E1", "- blocks Cause:A Theme:E2"], ["A - Akt/PI3K pathway"]),
    ("[A] {treatment} of [mice|Organism] {reduced} [B]",
     ["Planned_process treatment Instrument:A Theme:mice", "- reduced Cause:E1 Theme:B"],
     ["A - B"]),
    ("{Treatment} {reduced} [B]", ["Planned_process Treatment", "- reduced Cause:E1 Theme:B"], []),
    ("{Knockdown} of [A] {reduced} [B]",
     ["Planned_process Knockdown Theme:A", "- reduced Cause:E1 Theme:B"], ["A + B"]),
    ("{Silencing} with [A] siRNA {reduced} [B]",
     ["Planned_process Silencing Instrument:A", "- reduced Cause:E1 Theme:B"], ["A + B"]),
    ("{Silencing} with [A siRNA] {reduced} [B]",
     ["Planned_process Silencing Instrument:A_siRNA", "- reduced Cause:E1 Theme:B"],
     ["A siRNA - B"]),
    ("[A] {inhibitors} {reduced} [B]",
     ["- inhibitors Theme:A", "- reduced Cause:E1 Theme:B"], ["A + B"]),
    ("[A] {deficiency} {raised} [B]",
     ["Gene_expression deficiency Theme:A negated", "+ raised Cause:E1 Theme:B"], ["A - B"]),
    ("[A] {blocks} [B] {binding} to [C]",
     ["Binding binding Theme:B Theme2:C", "- blocks Cause:A Theme:E1"], ["A - B", "A - C"]),
    ("[A] {raised} [MMP-2] and [-9]", ["+ raised Cause:A Theme:-9"], ["A + MMP-9"]),
    ("[A] {alters} [vascular|Tissue] physiology",
     ["? alters Cause:A Theme:vascular"], ["A ? vascular physiology"]),
    ("[A] {causes} [membrane|Cell] {ruffling}",
     ["Localization ruffling Theme:membrane", "+ causes Cause:A Theme:E1"],
     ["A + membrane ruffling"]),
    ("[A] {dysregulates} [B]", ["- dysregulates Cause:A Theme:B"], ["A ? B"]),
    ("[B] is {independent} of [A]", ["? independent Cause:A Theme:B"], ["A ? B against"]),
    ("[IL-2] {induces} [il2]", ["+ induces Cause:IL-2 Theme:il2"], []),
]
# fmt: on


@pytest.mark.parametrize(("text", "events", "expected"), CASES, ids=[case[0] for case in CASES])
def test_flattening(text, events, expected):
    edges = [
        f"{e.regulator.label} {SYMBOLS[e.sign]} {e.target.label}"
        + " against" * e.against
        + " speculating" * e.speculating
        for e in build_network([annotate(text, *events)]).edges
        if e.papers + e.against + e.speculating == 1
    ]
    assert sorted(edges) == expected


def paper(id_, name, before="", flags="", link=None, score=None):
    event = f"+ induces Cause:{name.replace(' ', '_')} Theme:B {flags}"
    document = annotate(f"{before}[{name}] {{induces}} [B].", event, id=id_, score=score)
    linked = replace(document.entities[0], links=(Link("Gene", link),) if link else ())
    return replace(document, entities=(linked, document.entities[1]))


def regulators(*documents, **options):
    return {e.regulator.label: e.papers for e in build_network(documents, **options).edges}


def test_papers_are_counted_once_for_each_stance():
    stances = [("1", ""), ("PMID-1", ""), (None, ""), ("3", "negated"), ("4", "speculated")]
    [edge] = build_network(paper(id_, "A", flags=flags) for id_, flags in stances).edges
    assert (edge.papers, edge.against, edge.speculating) == (2, 1, 1)


def test_names_merge_by_spelling_and_by_abbreviations_defined_anywhere():
    assert regulators(
        paper("1", "TNF-α"),
        paper("2", "tnf alpha", before="It is tumor necrosis factor alpha (TNF-alpha). "),
        paper("3", "TNF-α"),
        paper("4", "Tumor necrosis factor-α"),
    ) == {"TNF-α": 4}


def test_an_abbreviation_with_two_meanings_stays_apart():
    assert regulators(
        paper("1", "ER", before="The estrogen receptor (ER). "),
        paper("2", "ER", before="The endoplasmic reticulum (ER). "),
        paper("3", "ER"),
    ) == {"ER": 1, "ER (estrogen receptor)": 1, "ER (endoplasmic reticulum)": 1}


def test_given_ids_merge_and_separate():
    human = paper("1", "p53", link="7157"), paper("2", "TP53", link="7157"), paper("3", "p53")
    assert regulators(*human) == {"p53": 3}
    assert regulators(human[0], paper("4", "p53", link="22059")) == {
        "p53 (Gene:7157)": 1,
        "p53 (Gene:22059)": 1,
    }


def test_a_knowledge_base_merges_all_but_ambiguous_aliases():
    knowledge = KnowledgeBase(
        (Concept("Gene:1", "KDR", ("VEGFR-2", "p150")), Concept("Gene:2", "ABL1", ("p150", "KDR")))
    )
    papers = [paper(name, name) for name in ("VEGFR2", "kdr", "p150")] + [paper("4", "x", link="1")]
    assert regulators(*papers, knowledge=knowledge) == {"KDR": 3, "p150": 1}


def test_the_weakest_event_on_the_chain_is_the_score():
    document = annotate(*CASES[0][:1], *CASES[0][1], score=0.9)
    events = *document.events[:2], replace(document.events[2], score=0.99)
    assert [edge.score for edge in build_network([replace(document, events=events)]).edges] == [
        0.9
    ] * 2
    network = build_network([document, paper("2", "X")], min_score=0.95)
    assert (len(network.edges), network.left_out) == (1, {"scored below 0.95": 2})


def test_unfamiliar_types_have_no_sign_until_the_user_gives_one():
    documents = [annotate("[A] {blocks} [B]", "Blockade blocks Cause:A Theme:B")]
    with pytest.warns(UserWarning, match="unknown: 'Blockade'"):
        assert build_network(documents).edges[0].sign == "unknown"
    with pytest.warns(UserWarning, match="No event has these types of the sign table: 'blokade'"):
        network = build_network(documents, signs={"Blockade": -1, "Blokade": -1})
    assert network.edges[0].sign == "negative"


@pytest.mark.parametrize(
    "table",
    [
        "type,sign\nRegulation,positive\nGene_expression,negative\n",
        "Regulation\t+\ngene expression\t−",
        "\ufeffMy signs;;\r\n\r\nSign;Note;Event type\r\n"
        "1;a, b;Regulation\r\n'-;;Gene_expression\r\n;;",
    ],
)
def test_sign_tables_as_people_save_them(tmp_path, table):
    (tmp_path / "signs.csv").write_bytes(table.encode())
    assert read_signs(tmp_path / "signs.csv") == {"regulation": 1, "geneexpression": -1}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"type,sign\nBinding,up", "signs.csv:2: .* the sign 'up'"),
        (b"Binding,1\n\nbinding,-1", "signs.csv:3: .* another sign"),
        (b"Binding,0.5", "signs.csv:1: "),
        (b"type,sign\n", "has no signs"),
        ("Binding,1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_faulty_sign_tables(tmp_path, table, message):
    (tmp_path / "signs.csv").write_bytes(table)
    with pytest.raises(InputError, match=message):
        read_signs(tmp_path / "signs.csv")
