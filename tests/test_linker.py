import pytest
import tiny

from hf_bioevents.knowledge.embedding import KnowledgeGraph, train_transe
from hf_bioevents.knowledge.linker import Linker, link_key
from hf_bioevents.knowledge.store import Concept, KnowledgeBase
from hf_bioevents.text.segmentation import split_words

CONCEPTS = [
    Concept("1", "NF-kappa B"),
    Concept("2", "acute renal failure", ("ARF",)),
    Concept("3", "ARF"),
    Concept("4", "methotrexate"),
    Concept("5", "L-DOPA"),
    Concept("6", "seizure"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nfκb and NF Kappa-B", {"nfκb": "1", "NF Kappa-B": "1"}),
        ("after l - dopa", {"l - dopa": "5"}),
        ("ARF", {"ARF": "32"}),
        ("acute renal failure (ARF)", {"acute renal failure": "2", "ARF": "23"}),
        ("MTX after methotrexate (MTX)", {"methotrexate": "4", "MTX": "4"}),
        ("Seizures.", {"Seizures": "6"}),
        ("nothing known", {}),
    ],
)
def test_candidates(text, expected):
    linker, words = Linker(CONCEPTS), split_words(text)
    found = linker.link(text, words, 5, linker.abbreviations(text))
    assert expected == {
        text[words[first][0] : words[last][1]]: "".join(CONCEPTS[c].id for c in concepts)
        for (first, last), concepts in found.items()
    }


def test_the_background_graph_has_types_and_the_edges_within():
    graph = KnowledgeGraph(tiny.KNOWLEDGE)
    nodes, edges = graph.around([0, 9, 0])
    names = [graph.describe(node).partition(":")[0] for node in nodes]
    relations = ["is", *graph.relations]
    assert {f"{names[head]} {relations[kind]} {names[tail]}" for head, tail, kind in edges} == {
        "VEGF is Gene",
        "VEGF induces angiogenesis",
        "angiogenesis is Process",
        "Gene affects Process",
    }
    assert len(graph.around([0])[1]) == 1


def test_graph_vectors_gather_concepts_of_one_type():
    typed = [Concept(str(n), "name", (), ("AB"[n % 2],)) for n in range(40)]
    graph = KnowledgeGraph(KnowledgeBase((*typed, Concept("alone", "name"))))
    vectors = train_transe(graph, 8, epochs=60)
    nearest = (vectors[:40] @ vectors[:40].T).fill_diagonal_(-1).argmax(1)
    assert [int(other) % 2 for other in nearest] == [n % 2 for n in range(40)]
    assert not vectors[40].any()
    assert vectors.equal(train_transe(graph, 8, epochs=60))


def test_a_key_drops_every_sign_whether_or_not_the_name_is_ascii():
    name = "".join(map(chr, range(128)))
    assert link_key(name) == "0123456789" + "abcdefghijklmnopqrstuvwxyz" * 2
    assert link_key(name + "β") == link_key(name) + "beta"
