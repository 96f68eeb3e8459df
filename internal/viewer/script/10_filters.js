// The view's state, and the documents and rows that pass its filters.

const createFilterState = () => ({ query: "", minScore: 0, selection: null, excludedValues: new Map() });
const state = { tab: "documents", isReviewing: false, isUncertainFirst: false, showsNames: false, ...createFilterState() };

// A facet is a list of checkboxes. A row is hidden if one of its values is unchecked. `values` only grows, so the URL can hold indexes.
const facets = [
  { name: "outcome", title: "Against gold", getValue: (row) => row.outcome, render: formatOutcome },
  { name: "status", title: "Status", getValue: (row) => row.status, render: createStatusChip },
  { name: "label", title: "Label", getValue: (row) => row.label, getOtherValues: (row) => [row.subject_label, row.object_label], render: createChip },
  { name: "experiencer", title: "Whose", getValue: (row) => row.experiencer, render: (value) => (value === "other" ? "someone else’s" : value) },
  { name: "predicate", title: "Relation", getValue: (row) => row.predicate, selectsRelations: true },
  { name: "direction", title: "Direction", selectsRelations: true,
    getValue: (row) => (isRelation(row) && page.relationColumns.includes("direction") ? row.direction ?? "not stated" : null) },
  { name: "assertion", title: "Assertion", selectsRelations: true,
    getValue: (row) => (isRelation(row) ? (row.negated ? "negated" : row.speculative ? "speculative" : "asserted") : null) },
  { name: "review", title: "Review", getValue: (row) => (state.isReviewing && isReviewable(row) ? getReviewState(row) : null),
    values: ["open", "disputed", "accepted", "changed", "added", "rejected"] },
].map((facet) => ({ values: [], render: (value) => value, ...facet }));

// Returns the rows by value, and appends new values to facet.values, the most frequent first.
function countFacetValues(facet) {
  const rowsByValue = Map.groupBy(listRows(), facet.getValue), known = new Set([...facet.values, null, undefined]);
  facet.values = facet.values.concat([...rowsByValue.keys()].filter((value) => !known.has(value)).sort((a, b) => rowsByValue.get(b).length - rowsByValue.get(a).length));
  return rowsByValue;
}

function renderFacet(facet) {
  const rowsByValue = countFacetValues(facet), excluded = state.excludedValues.get(facet) ?? new Set();
  const values = facet.values.filter((value) => rowsByValue.has(value) || excluded.has(value));
  if (!values.some((value) => rowsByValue.has(value)) || facet.selectsRelations && facet.name !== "predicate" && values.length < 2) return null;
  const setExcluded = (list) => updateState({ excludedValues: new Map(state.excludedValues).set(facet, new Set(list)) });
  return html("fieldset", {}, html("legend", {}, facet.title), values.map((value) => {
    const id = `facet-${facet.name}-${facet.values.indexOf(value)}`;
    const toggle = (event) => setExcluded(event.target.checked ? [...excluded].filter((other) => other !== value) : [...excluded, value]);
    return html("div", { class: "choice" },
      html("label", {}, html("input", { id, type: "checkbox", checked: excluded.has(value) ? null : "", onchange: toggle }), facet.render(value)),
      createButton("only", () => setExcluded(facet.values.filter((other) => other !== value)), { id: `${id}-only`, class: "link", "aria-label": `only ${value}` }),
      html("span", { class: "count" }, formatNumber(rowsByValue.get(value)?.length ?? 0)));
  }));
}

function renderFacets() {
  const focusedId = getElement("facets").contains(document.activeElement) && document.activeElement.id;
  replaceContent(getElement("facets"), facets.map(renderFacet));
  if (focusedId) getElement(focusedId)?.focus();
}

const getRowSearchText = (row) =>
  [row.mention, row.concept_name, row.concept_id, row.subject, row.object, row.subject_concept_name, row.object_concept_name, row.subject_concept_id, row.object_concept_id].join("\n").toLowerCase();
const getFieldSearchText = (doc) => (doc.fieldSearchText ??= [doc.doc_id, ...Object.values(doc.fields ?? {}).map(formatField)].join("\n").toLowerCase());
const getLowercaseText = (doc) => (doc.lowercaseText ??= doc.text.toLowerCase());

// Returns {matches, isNarrowed}: the {doc, rows} that pass the filters and `selection`, and whether those hide any row.
function applyFilters(selection) {
  const activeFacets = [...state.excludedValues].filter(([facet, excluded]) => excluded.size && (facet.name !== "review" || state.isReviewing));
  // The score is compared as it is displayed.
  const passes = (row) => (row.score == null || Number(formatScore(row.score)) >= state.minScore) && (!selection || selection.test(row)) &&
    activeFacets.every(([facet, excluded]) => ![facet.getValue(row), ...(facet.getOtherValues?.(row) ?? [])].some((value) => excluded.has(value)));
  const selectsRelations = selection?.selectsRelations || activeFacets.some(([facet]) => facet.selectsRelations);
  const rows = listRows(), isNarrowed = selectsRelations || !rows.every(passes);

  // While rows are filtered, a word that occurs in any row must occur in a visible one: "seizure" with only `present` then skips "no seizures".
  const words = splitQuery(state.query).map((word) => ({ word, needsRow: isNarrowed && rows.some((row) => getRowSearchText(row).includes(word)) }));
  const matches = [];
  for (const doc of page.documents) {
    const documentRows = listRows(doc.rows), relations = groupRelations(documentRows.filter((row) => isRelation(row) && passes(row)));
    let mentions = documentRows.filter(isMention);
    if (selectsRelations) {
      const findArguments = indexArguments(mentions), ends = new Set(relations.flatMap((row) => roles.flatMap((role) => findArguments(row, role))));
      mentions = mentions.filter((row) => ends.has(row));
    } else mentions = mentions.filter(passes);
    const visible = [...mentions, ...relations];
    const hasWord = ({ word, needsRow }) => getFieldSearchText(doc).includes(word) || !needsRow && getLowercaseText(doc).includes(word) ||
      visible.some((row) => getRowSearchText(row).includes(word));
    if ((visible.length || !isNarrowed) && words.every(hasWord)) matches.push({ doc, rows: visible });
  }
  return { matches, isNarrowed };
}

// Returns the predicted rows that the summary and the graph count, and the number of their documents.
function listCountedRows() {
  const { matches } = applyFilters(null);
  return { rows: matches.flatMap((match) => match.rows).filter((row) => isPredicted(row) && !row.isRejected), documentCount: matches.length };
}

// A selection is the rows behind one number of the summary, the graph or the matrix. It is stored as a type and integers: the index of
// an example row, then the type's own. Each factory returns {name, test, selectsRelations}.
const selectionFactories = new Map();

function createSelection(type, rowIndex, ...parameters) {
  const selection = allRows[rowIndex] && selectionFactories.get(type)?.({ ...allRows[rowIndex] }, ...parameters);
  return selection ? { ...selection, code: [type, rowIndex, ...parameters].join(".") } : null;
}

function openSelection(type, row, ...parameters) {
  // The matrix counts every row, whatever the filters.
  updateState({ ...(type === "matrix" && createFilterState()), tab: "documents", selection: createSelection(type, row.index, ...parameters) });
  scrollTo(0, 0);
  getElement("results").focus({ preventScroll: true });
}
