import gzip
import shutil
import warnings

import pytest
from loopback import serve
from vocabularies import DRUGBANK, HGNC, MESH, NETWORK, OBO, RRF

from hf_bioevents.knowledge.importers.build import build_knowledge
from hf_bioevents.knowledge.store import Concept, SemanticType, Triple, read_knowledge
from hf_bioevents.text.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

DRUG = ("Pharmacologic Substance",)


def save(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in files]


@pytest.fixture
def build(tmp_path):
    def run(files):
        built = build_knowledge(save(tmp_path / "in", files), tmp_path / "out")
        assert read_knowledge(tmp_path / "out") == built
        return built

    return run


def test_obo_and_mesh_meet_through_cross_references(build):
    knowledge = build({"tiny.obo": OBO, "desc.xml": MESH})
    concepts = {concept.id: concept for concept in knowledge.concepts}
    assert concepts["DOID:2"] == Concept(
        "DOID:2", "fever", ("pyrexia",), ("Disease or Syndrome",), 'A "high" temperature ! or {so}.'
    )
    assert "DOID:3" not in concepts and concepts["HP:2"].types == ("Qualitative Concept",)
    assert concepts["MESH:D2"] == Concept(
        "MESH:D2", "Fever", ("Fevers",), ("Sign or Symptom",), "About Fever."
    )
    assert concepts["MESH:D3"].types == ("Chemical", *DRUG)
    assert set(knowledge.relations) == {
        Triple("DOID:2", "is_a", "DOID:1"),
        Triple("DOID:2", "xref", "MESH:D2"),
        Triple("HP:2", "is_a", "HP:0012823"),
        Triple("HP:2", "modifies", "DOID:2"),
        Triple("MESH:D2", "is_a", "MESH:D1"),
        Triple("MESH:D3", "has_pharmacological_action", "MESH:D4"),
    }
    assert knowledge.sources == ("OBO ontology tiny 2020-01-01", "MeSH") and not knowledge.licensed


def test_drugs_genes_and_the_semantic_network(build):
    own = "id,name,type\nDRUGBANK:DB1,Exa,pharmacologic substance\n"
    knowledge = build({"d.csv": DRUGBANK, "h.txt": HGNC, "own.csv": own, **NETWORK})
    drug, gene, group = knowledge.concepts
    assert drug == Concept("DRUGBANK:DB1", "Examplin", ("2,4-éxamplin", "Exa"), DRUG)
    assert (gene.name, gene.aliases) == ("EXA1", ("example 1", "EX", "p1", "sample, first"))
    assert gene.types == ("Gene or Genome", "Amino Acid, Peptide, or Protein")
    assert knowledge.relations == (Triple("HGNC:1", "member_of", group.id),)
    assert knowledge.types[0] == SemanticType(*DRUG, "A drug.")
    assert knowledge.type_relations == (Triple(*DRUG, "treats", "Disease or Syndrome"),)


def test_rrf_content_stays_licensed_when_added_to(build, tmp_path):
    knowledge = build(RRF)
    assert knowledge.concepts == (
        Concept("UMLS:C1", "Fever", ("Pyrexia",), ("Sign or Symptom",), "Hot."),
        Concept("UMLS:C2", '"Sign'),
    )
    assert knowledge.relations == (Triple("UMLS:C1", "is_a", "UMLS:C2"),) and knowledge.licensed
    more = build_knowledge([tmp_path / "out", *save(tmp_path, {"d": DRUGBANK})], tmp_path / "out")
    assert more.licensed and len(more.concepts) == 3
    assert str(tmp_path) not in (tmp_path / "out/knowledge.json").read_text()


@pytest.mark.parametrize(
    "content",
    [
        "id,name,aliases,parents\nX:1,TNF,TNF-α|cachectin,X:2\nX:2,NA,,\n",
        '\ufeffMy terms\r\n\r\n ID ;Name;Synonyms;Parent\r\nX:1;TNF ;"TNF-α; cachectin";X:2\r\n'
        ";;;\r\nX:2;NA;NA;NA\r\n",
        "Parent\tTerm\tConcept ID\tAlias\nX:2\tTNF\tX:1\tTNF-α\n\t\tX:1\tcachectin\n\tNA\tX:2\t",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(build, content):
    knowledge = build({"own.csv": content, "r.csv": "head,relation,tail\nX:2,binds,X:1\n"})
    assert knowledge.concepts == (
        Concept("X:1", "TNF", ("TNF-α", "cachectin")),
        Concept("X:2", "NA"),
    )
    assert knowledge.relations == (Triple("X:1", "is_a", "X:2"), Triple("X:2", "binds", "X:1"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('name,aliases\nTNF,"TNFA, cachectin"\n', "f:2: a comma does not separate"),
        ("name,other names\nTNF,cachectin\n", "f:1: .* not read: other names"),
        ("name,aliases,type\nTNF,TNFA\n", "f:2: 1 rows end early"),
        (OBO + "\n[Term]\nid: X:9\n", "left out 1 terms that have no name"),
        (OBO.replace("is_a: DOID:1", "is_a: X:1"), "Left out 1 relations .* DOID:2 is_a X:1"),
    ],
)
def test_nothing_is_left_out_in_silence(build, content, message):
    with pytest.warns(UserWarning, match=message):
        build({"f": content})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"f": "id,name\nX:1,\n"}, "f:2: the concept has no name"),
        ({"f": "id,name\n,TNF\n"}, "f:2: the concept has no id"),
        ({"f": "name\n2-Sep\n"}, "f:2: a spreadsheet has turned"),
        ({"f": "id,name\nX:1,2,4-D\n"}, "f:2: the row has more cells"),
        ({"f": "name,parent\nTNF,cytokine\n"}, "f:2: no concept has the id 'USER:cytokine'"),
        ({"f": b"name\nfi\xe8vre\n"}, "f:2: this is not UTF-8"),
        ({"f": "name\nTNF\n".encode("utf-16")}, "f: this is not UTF-8"),
        ({"f": "TNF\nIL6\n"}, 'f: .* head a column "name"'),
        ({"f": "name\n"}, "f:1: there is no row"),
        ({"f": ""}, "f: the file is empty"),
        ({"f.xlsx": "PK"}, "f.xlsx: this is a spreadsheet"),
        ({"f": "<html>Log in</html>"}, "f: this is a web page"),
        ({"f.gz": gzip.compress(OBO.encode())[:-30]}, "f.gz is a damaged archive"),
        ({"f": OBO.replace("name: disease", "disease")}, 'f:7: this is no "tag: value"'),
        ({"f": OBO[: OBO.index("temperature")]}, "f:11: the def is not in quotation"),
        ({"f": MESH[:-60]}, r"f:\d+: the XML is broken"),
        ({"MRCONSO.RRF": RRF["MRCONSO.RRF"][:70]}, "RRF:2: expected 18 fields"),
        ({"MRSTY.RRF": RRF["MRSTY.RRF"]}, "needs the MRCONSO.RRF"),
        (NETWORK | {"SRSTRE1": "T1|T9|T2|\n"}, "SRSTRE1:1: SRDEF does not define T9"),
        (NETWORK, "there are no concepts"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(build, tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        build(files)
    assert not (tmp_path / "out").exists()


def test_mesh_loads_no_external_entity(build, tmp_path):
    (tmp_path / "private").write_text("private")
    subset = f'[<!ENTITY outside SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    xml = MESH.replace('SYSTEM "absent.dtd">', subset).replace("About Fever", "&outside;")
    with pytest.raises(InputError, match="&outside; is not expanded"):
        build({"desc.xml": xml})


def test_the_command_takes_folders_archives_and_urls(cli, tmp_path, monkeypatch):
    warnings.simplefilter("always", UserWarning)
    save(tmp_path / "drugs", {"vocabulary.csv": DRUGBANK})
    shutil.make_archive(tmp_path / "drugs", "zip", tmp_path / "drugs")
    save(tmp_path, {"tiny.obo.gz": gzip.compress(OBO.encode())})
    save(tmp_path / "cwd", {"README": "Read me.", "genes.txt": HGNC, **NETWORK})
    monkeypatch.chdir(tmp_path / "cwd")
    with serve(tmp_path, monkeypatch) as address:
        result = cli("kb", f"{address}/drugs.zip", f"{address}/tiny.obo.gz?v=1", ".")
        assert result.code == 0 and "concepts: 7," in result.out
        assert "Passed over ./README" in result.err
        gone = cli("kb", f"{address}/gone.obo")
    assert gone.code == 1 and "gone.obo could not be downloaded" in gone.err
    assert len(read_knowledge("knowledge").concepts) == 7
    assert "concepts: 2," in cli("kb", ".").out

    refused = cli("kb", "genes.txt", "--output", tmp_path / "drugs")
    assert refused.code == 1 and "is not a knowledge base" in refused.err
    assert [path.name for path in (tmp_path / "drugs").iterdir()] == ["vocabulary.csv"]
