"""Types of the UMLS Semantic Network for vocabularies that give their concepts none."""

from collections.abc import Iterable

DRUG = "Pharmacologic Substance"
GENE = "Gene or Genome"
PROTEIN = "Amino Acid, Peptide, or Protein"
NUCLEIC_ACID = "Nucleic Acid, Nucleoside, or Nucleotide"
_DISEASE = "Disease or Syndrome"
_ANATOMY = "Anatomical Structure"

# The longest start of a tree number decides.
MESH_BRANCHES = {
    "A": _ANATOMY,
    "A10": "Tissue",
    "A11": "Cell",
    "A11.284": "Cell Component",
    "A12": "Body Substance",
    "B": "Organism",
    "B03": "Bacterium",
    "B04": "Virus",
    "C": _DISEASE,
    "C04": "Neoplastic Process",
    "C23": "Pathologic Function",
    "C23.888": "Sign or Symptom",
    "C26": "Injury or Poisoning",
    "D": "Chemical",
    "D01": "Inorganic Chemical",
    "D02": "Organic Chemical",
    "D08": "Enzyme",
    "D12": PROTEIN,
    "D13": NUCLEIC_ACID,
    "D27.505": DRUG,
    "E": "Health Care Activity",
    "E01": "Diagnostic Procedure",
    "E02": "Therapeutic or Preventive Procedure",
    "E04": "Therapeutic or Preventive Procedure",
    "E07": "Medical Device",
    "F": "Mental Process",
    "F03": "Mental or Behavioral Dysfunction",
    "G": "Natural Phenomenon or Process",
    "H": "Occupation or Discipline",
    "I": "Social Behavior",
    "J": "Manufactured Object",
    "J02": "Food",
    "K": "Idea or Concept",
    "L": "Intellectual Product",
    "M": "Group",
    "N": "Health Care Activity",
    "V": "Intellectual Product",
    "Z": "Geographic Area",
}
OBO_NAMESPACES = {
    "anatomy": MESH_BRANCHES["A"],
    "organism": MESH_BRANCHES["B"],
    "disease": MESH_BRANCHES["C"],
    "chemical": MESH_BRANCHES["D"],
    "technique": MESH_BRANCHES["E"],
    "psychology": MESH_BRANCHES["F"],
    "process": MESH_BRANCHES["G"],
    "biological_process": "Biologic Function",
    "molecular_function": "Molecular Function",
    "cellular_component": "Cell Component",
}
OBO_PREFIXES = {
    "CHEBI": "Chemical",
    "CL": "Cell",
    "DOID": _DISEASE,
    "HP": "Sign or Symptom",
    "MONDO": _DISEASE,
    "MP": "Finding",
    "NCBITaxon": "Organism",
    "PR": PROTEIN,
    "SO": "Molecular Sequence",
    "SYMP": "Sign or Symptom",
    "UBERON": _ANATOMY,
}
# Terms under these are unlike the rest of their ontology: "Severe" is no symptom.
OBO_SUBTREES = {
    "HP:0000005": "Genetic Function",
    "HP:0012823": "Qualitative Concept",
    "HP:0032223": "Clinical Attribute",
    "HP:0032443": "Finding",
    "HP:0040279": "Temporal Concept",
}


def mesh_types(tree_numbers: Iterable[str]) -> list[str]:
    starts = (next(filter(MESH_BRANCHES.get, (n[:7], n[:3], n[:1])), "") for n in tree_numbers)
    return [MESH_BRANCHES[start] for start in starts if start]


def obo_type(id_: str, namespace: str) -> str:
    """An ontology that is not listed has its namespace, or else its prefix, as its own type."""
    prefix = id_.partition(":")[0]
    return OBO_NAMESPACES.get(namespace) or OBO_PREFIXES.get(prefix) or namespace or prefix
