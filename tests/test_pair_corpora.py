import shutil
import zipfile

import pytest

from hf_bioevents import InputError, from_dict, load_corpus
from hf_bioevents.models.multitask.examples import mentions_by_sentence
from hf_bioevents.training import data
from hf_bioevents.training.recipe import parse_arguments

pytestmark = pytest.mark.filterwarnings("ignore:.*but the published")

RELATIONS = {
    "aimed": {"train": 800, "test": 191},
    "bioinfer": {"train": 2109, "test": 425},
    "chemprot": {"train": 4157, "validation": 2416, "test": 3458},
    "ddi2011": {"train": 2402, "test": 755},
}
XML = """<corpus><document id="d0" origId="1">
<sentence id="s0" text="We saw."/>
<sentence id="s1" text="actin &amp; myosin heavy and light chains">
<entity id="e0" charOffset="8-14,25-37" text="myosin light chains" type="Gene"/>
<entity id="e1" charOffset="0-6" text="Actin" type="Gene/protein/RNA"/>
<interaction e1="e0" e2="e1"/></sentence></document></corpus>"""


@pytest.fixture(scope="module")
def corpora(data_folder):
    return {name: load_corpus(name, data_folder / f"corpora/{name}.tar.xz") for name in RELATIONS}


def test_the_published_counts(corpora):
    for name, corpus in corpora.items():
        counts = {split: sum(map(len, rows["relations"])) for split, rows in corpus.items()}
        assert counts == RELATIONS[name]
    assert corpora["ddi2011"].num_rows == {"train": 435, "test": 144}
    entities = [e for rows in corpora["bioinfer"].values() for r in rows for e in r["entities"]]
    assert sum(bool(entity["fragments"]) for entity in entities) == 122
    assert {entity["type"] for entity in entities} == {"protein"}
    sentences = (
        s for row in corpora["aimed"]["test"] for s in mentions_by_sentence(from_dict(row))
    )
    assert sum(len(found) * (len(found) - 1) // 2 for _, found in sentences) == 1095


def test_no_test_document_of_any_task_is_in_the_training_data_of_any(corpora, monkeypatch):
    def marks(id_, text):
        return {id_, "".join(filter(str.isalnum, text)).lower()}

    monkeypatch.setattr(data, "load_corpus", corpora.get)
    gathered = data.gather(parse_arguments(["att-mam-aimed"])[0], print)
    assert list(gathered.corpora) == list(RELATIONS)
    tested = [row for corpus in corpora.values() for row in corpus["test"]]
    held_out = {mark for row in tested for mark in marks(row["id"], row["text"])}
    held_out |= {mark for d in gathered.validation for mark in marks(d.id, d.text)}
    # The corpora do overlap, so there is something to drop.
    assert any(row["id"] in held_out for row in corpora["bioinfer"]["train"])
    for documents in gathered.corpora.values():
        assert not [d.id for d in documents if marks(d.id, d.text) & held_out]


def test_offsets_fragments_and_faults_in_the_xml(tmp_path):
    for split in ("train", "test"):
        (tmp_path / f"BioInfer-{split}.xml").write_text(XML)
    document = from_dict(load_corpus("bioinfer", tmp_path)["test"][0])
    chains, actin = document.entities
    assert [document.text[f.start : f.end] for f in chains.fragments] == ["myosin", "light chains"]
    assert actin.text == "actin"
    assert [(r.head, r.tail) for r in document.relations] == [(actin.id, chains.id)]
    (tmp_path / "BioInfer-test.xml").write_text(XML.replace('e2="e1"', 'e2="e9"'))
    with pytest.raises(InputError, match=r"BioInfer-test\.xml:1: .*e9"):
        load_corpus("bioinfer", tmp_path)


def test_chemprot_with_one_archive_for_each_split(tmp_path):
    (tmp_path / "corpus").mkdir()
    for part in ("training", "development", "test"):
        files = {
            "abstracts": "1\tA title.\tAspirin blocks COX.\r\n",
            "entities": "1\tT1\tCHEMICAL\t9\t16\tAspirin\r\n1\tT2\tGENE-Y\t24\t27\tCOX\r\n",
            "gold_standard": "1\tCPR:4\tArg1:T1\tArg2:T2\r\n",
        }
        with zipfile.ZipFile(tmp_path / f"corpus/chemprot_{part}.zip", "w") as archive:
            for kind, content in files.items():
                archive.writestr(f"chemprot_{part}/chemprot_{part}_{kind}.tsv", content)
    source = shutil.make_archive(tmp_path / "ChemProt_Corpus", "zip", tmp_path / "corpus")
    document = from_dict(load_corpus("chemprot", source)["validation"][0])
    assert [entity.text for entity in document.entities] == ["Aspirin", "COX"]
    assert [(r.type, r.head, r.tail) for r in document.relations] == [("CPR:4", "T1", "T2")]
