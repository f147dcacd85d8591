"use strict";
// Text from papers enters the page only as text nodes.
const PAGE = 100;
const GREEK = { α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", ζ: "zeta", θ: "theta", κ: "kappa" };
const byId = (id) => document.getElementById(id);
const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[α-ω]/g, (c) => GREEK[c] ?? c).replace(/[ _\p{Pd}]/gu, "");

const edges = JSON.parse(byId("data").textContent);
for (const edge of edges) {
  edge.key = fold([edge.regulator, edge.target, edge.mechanisms, ...edge.keywords].join("\n"));
}
let found = [];
let shown = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function paperLink(paper) {
  if (!/^\d{5,9}$/.test(paper)) return paper;
  const link = element("a", "", paper);
  link.href = `https://pubmed.ncbi.nlm.nih.gov/${paper}/`;
  link.target = "_blank";
  link.rel = "noreferrer";
  return link;
}

function evidenceRow(edge) {
  const cell = element("td", "");
  cell.colSpan = 7;
  for (const [paper, stance, score, pieces] of edge.evidence) {
    const words = pieces.map(([text, part]) => (part ? element("mark", part, text) : text));
    const source = element("span", "source", paperLink(paper), " ", element("b", stance, stance));
    if (score !== null) source.append(` ${score.toFixed(2)}`);
    cell.append(element("p", "", source, element("span", "sentence", ...words)));
  }
  if (edge.more) cell.append(element("p", "rest", `${edge.more.toLocaleString("en")} more in evidence.csv`));
  return element("tr", "evidence", cell);
}

function edgeRow(edge) {
  const button = element("button", "", edge.regulator);
  button.ariaExpanded = "false";
  const row = element(
    "tr",
    "row",
    element("td", "", button),
    element("td", edge.sign, edge.sign),
    element("td", "", edge.target),
    element("td", "rest", edge.mechanisms),
    ...edge.counts.map((count) => element("td", count ? "number" : "number zero", count.toLocaleString("en"))),
  );
  row.addEventListener("click", () => {
    const open = button.ariaExpanded === "true";
    button.ariaExpanded = String(!open);
    if (open) row.nextSibling.remove();
    else row.after(evidenceRow(edge));
  });
  return row;
}

function showMore() {
  byId("rows").append(...found.slice(shown, shown + PAGE).map(edgeRow));
  shown = Math.min(found.length, shown + PAGE);
  byId("more").hidden = shown === found.length;
  const total = `${found.length.toLocaleString("en")} ${found.length === 1 ? "edge" : "edges"}`;
  byId("count").textContent = shown < found.length ? `${shown} of ${total}` : total;
}

function list(chosen) {
  found = chosen;
  shown = 0;
  byId("rows").replaceChildren();
  showMore();
}

function search() {
  const words = byId("search").value.split(/\s+/).map(fold);
  const sign = byId("sign").value;
  list(edges.filter((edge) => (!sign || edge.sign === sign) && words.every((word) => edge.key.includes(word))));
}

function pick(query, chosen) {
  byId("search").value = query;
  byId("sign").value = "";
  list(chosen);
  if (chosen.length === 1) byId("rows").firstChild.click();
  byId("search").scrollIntoView({ block: "center" });
}

byId("search").addEventListener("input", search);
byId("sign").addEventListener("change", search);
byId("more").addEventListener("click", showMore);
for (const shape of document.querySelectorAll(".edge")) {
  const edge = edges[shape.dataset.row];
  shape.addEventListener("click", () => pick(`${edge.regulator} ${edge.target}`, [edge]));
}
for (const shape of document.querySelectorAll(".node")) {
  const label = shape.dataset.label;
  shape.addEventListener("click", () => pick(label, edges.filter((e) => e.regulator === label || e.target === label)));
}
search();
