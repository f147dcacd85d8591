"""Small made-up vocabularies in the official layouts."""

OBO = r"""format-version: 1.2
data-version: 2020-01-01
ontology: tiny.obo

[Term]
id: DOID:1
name: disease
[Term]
id: DOID:2
name: fever ! a comment
def: "A \"high\" temperature ! or {so}." [url:x]
synonym: "pyrexia " EXACT []
synonym: "fever" EXACT []
xref: MSH:D2 "Fever"
xref: ICD9CM:780
is_a: DOID:1 {source="x"} ! disease

[Term]
id: DOID:3
name: ague
is_obsolete: true

[Term]
id: HP:0012823
name: Clinical modifier

[Term]
id: HP:2
name: Severe
is_a: HP:0012823
relationship: modifies DOID:2 ! fever

[Typedef]
id: modifies
name: modifies
"""
DRUGBANK = """DrugBank ID,Accession Numbers,Common name,CAS,UNII,Synonyms,Standard InChI Key
DB1,X1 | X2,Examplin,1-2-3,U,"Examplin | 2,4-éxamplin",
"""
HGNC = """hgnc_id|symbol|name|locus_group|status|alias_symbol|prev_name|gene_group|gene_group_id
HGNC:1|EXA1|example 1|protein-coding gene|Approved|"EX/p1"|sample, first|Examples|7
HGNC:2|OLD|entry withdrawn|withdrawn|Entry Withdrawn||||
""".replace("|", "\t").replace("/", "|")


def _descriptor(id_, name, tree_number, more=""):
    return f"""<DescriptorRecord DescriptorClass="1">
 <DescriptorUI>{id_}</DescriptorUI>
 <DescriptorName><String>{name}</String></DescriptorName>{more}
 <TreeNumberList><TreeNumber>{tree_number}</TreeNumber></TreeNumberList>
 <ConceptList><Concept PreferredConceptYN="Y">
  <ScopeNote>About {name}.
  </ScopeNote>
  <TermList><Term><String>{name}</String></Term><Term><String>{name}s</String></Term></TermList>
 </Concept><Concept PreferredConceptYN="N"><ScopeNote>Other.</ScopeNote></Concept></ConceptList>
</DescriptorRecord>
"""


_ACTION = """<PharmacologicalActionList><PharmacologicalAction><DescriptorReferredTo>
<DescriptorUI>D4</DescriptorUI><DescriptorName><String>Cooler</String></DescriptorName>
</DescriptorReferredTo></PharmacologicalAction></PharmacologicalActionList>"""
MESH = (
    '<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">\n'
    '<DescriptorRecordSet LanguageCode="eng">\n'
    + _descriptor("D1", "Condition", "C23")
    + _descriptor("D2", "Fever", "C23.888")
    + _descriptor("D3", "Examplin", "D03.1", _ACTION)
    + _descriptor("D4", "Cooler", "D27.505.1")
    + "</DescriptorRecordSet>\n"
)
NETWORK = {
    "SRDEF": "STY|T1|Pharmacologic Substance|A1|A drug.||NULL||phsu||\n"
    "STY|T2|Disease or Syndrome|B1|An illness.||NULL||dsyn||\n"
    "RL|T3|treats|R1|Heals.||||TS|treated_by|\nRL|T4|isa|H|Is a.||||IS|inverse_isa|\n",
    "SRSTRE1": "T1|T3|T2|\nT3|T4|T3|\n",
}
RRF = {
    "MRCONSO.RRF": "C1|ENG|S|L2|PF|S2|Y|A2||||MSH|ET|D2|Pyrexia|0|N||\n"
    "C1|ENG|P|L1|PF|S1|Y|A1||||MSH|MH|D2|Fever|0|N|256|\n"
    "C1|FRE|P|L3|PF|S3|Y|A3||||MSHFRE|MH|D2|Fièvre|3|N||\n"
    "C1|ENG|S|L4|PF|S4|Y|A4||||MSH|ET|D2|Ague|0|O||\n"
    'C2|ENG|P|L5|PF|S5|Y|A5||||MSH|MH|D1|"Sign|0|N||\n'
    "C3|FRE|P|L6|PF|S6|Y|A6||||MSHFRE|MH|D9|Rien|3|N||\n",
    "MRSTY.RRF": "C1|T184|A2.2.2|Sign or Symptom|AT1|256|\n",
    "MRDEF.RRF": "C1|A3|AT2||MSHFRE|Chaud.|N||\nC1|A1|AT3||MSH|Hot.|N||\n",
    "MRREL.RRF": "C2|A5|AUI|CHD|C1|A1|AUI||R1||MSH|MSH|||N||\n"
    "C1|A1|AUI|PAR|C2|A5|AUI||R2||MSH|MSH|||N||\n"
    "C1|A1|AUI|RO|C3|A6|AUI|related_to|R3||MSH|MSH|||N||\n",
}
