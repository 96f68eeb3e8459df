// Links to public pages. A URL is a fixed prefix and an id that matched a strict pattern, and nothing is requested before a click.

const conceptURLs = [
  [/^(HP:\d{7})$/, "https://hpo.jax.org/browse/term/$1"],
  [/^MESH:([CD]\d+)$/i, "https://meshb.nlm.nih.gov/record/ui?ui=$1"],
  [/^NCBITaxon:(\d+)$/i, "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id=$1"],
  [/^NCBIGene:(\d+)$/i, "https://www.ncbi.nlm.nih.gov/gene/$1"],
  [/^(HGNC:\d+)$/, "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/$1"],
  [/^OMIM:(\d{6})$/, "https://omim.org/entry/$1"],
  [/^(CHEBI|CL|DOID|FOODON|GO|MONDO|NCIT|OMIT|PR|UBERON):(C?\d+)$/, "https://purl.obolibrary.org/obo/$1_$2"],
];
const articleURLs = [
  [/^PMID:? ?(\d{1,9})$/i, "https://pubmed.ncbi.nlm.nih.gov/$1/"],
  [/^(PMC\d{1,9})$/, "https://pmc.ncbi.nlm.nih.gov/articles/$1/"],
];

function createLink(text, id, templates) {
  const [pattern, template] = templates.find(([candidate]) => candidate.test(id)) ?? [];
  return pattern ? html("a", { href: id.replace(pattern, template), target: "_blank", rel: "noopener noreferrer" }, text) : text;
}

const createConceptLink = (id) => id && html("span", { class: "secondary concept" }, createLink(id, id, conceptURLs));
// A bare number may be a patient's id, so it is linked only if its source says that it is a PMID.
const createArticleLink = (doc, text) => createLink(text, doc.has_pmid ? `PMID:${doc.doc_id}` : doc.doc_id, articleURLs);
