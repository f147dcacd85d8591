"""The complete set of the HUGO Gene Nomenclature Committee."""

from ...formats.strict import File
from .draft import Draft
from .semantic_types import GENE, NUCLEIC_ACID, PROTEIN

_ALIASES = ("alias_symbol", "alias_name", "prev_symbol", "prev_name")
NEEDED = ("hgnc_id", "symbol", "locus_group")
HEADINGS = {
    heading: (heading.replace("_", ""),)
    for heading in (*NEEDED, *_ALIASES, "name", "status", "gene_group", "gene_group_id")
}
# Text names a gene's product as it names the gene.
_PRODUCTS = {"protein-coding gene": PROTEIN, "non-coding RNA": NUCLEIC_ACID}


def import_hgnc(file: File, draft: Draft) -> None:
    for line, row in file.table(HEADINGS, NEEDED)[1]:
        if "withdrawn" in row["status"].lower():
            continue
        id_, locus = row["hgnc_id"], row["locus_group"]
        groups, group_ids = _items(row["gene_group"]), _items(row["gene_group_id"])
        if not (id_ and row["symbol"]) or len(groups) != len(group_ids):
            raise file.fault(line, "an id, the symbol or a group is missing; fetch the file again.")
        aliases = [row["name"], *(alias for field in _ALIASES for alias in _items(row[field]))]
        definition = "; ".join(filter(None, [row["name"], locus, *groups]))
        draft.add(id_, row["symbol"], aliases, [GENE, _PRODUCTS.get(locus, "")], definition)
        for group, group_id in zip(groups, group_ids, strict=True):
            draft.add(f"HGNC.GENEGROUP:{group_id}", group, types=[GENE])
            draft.relate(id_, "member_of", f"HGNC.GENEGROUP:{group_id}")
    draft.sources["HGNC"] = None


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()]
