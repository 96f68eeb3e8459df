// The summary tab: document counts for the rows that pass the filters. A count opens its documents.

const summaryState = { query: "", findings: {}, relations: {}, mentions: {} };
const hasOwnStatus = (status) => (row) => row.status === status && !isAboutOther(row);
const getMentionKey = (row) => JSON.stringify([row.label, row.concept_id ?? getMentionName(row).toLowerCase()]);
const describeRelation = (row) => `${getArgumentName(row, "subject")} ${getPredicate(row)} ${getArgumentName(row, "object")}`;
const getArgumentKey = (row, role) => JSON.stringify([row[`${role}_label`], getArgumentName(row, role).toLowerCase()]);
const getRelationKey = (row) => JSON.stringify([getArgumentKey(row, "subject"), row.predicate, getArgumentKey(row, "object")]);
const isAsserted = (row) => !row.negated && !row.speculative;

const findingColumns = [
  ...["Present", "Uncertain", "Absent", "Normal"].map((name) => ({ name, test: hasOwnStatus(name.toLowerCase()) })),
  { name: "About someone else", test: isAboutOther },
];
const relationColumns = [
  { name: "Asserted", test: isAsserted }, { name: "Positive", test: (row) => isAsserted(row) && row.direction === "positive" },
  { name: "Negative", test: (row) => isAsserted(row) && row.direction === "negative" },
  { name: "Speculative", test: (row) => !row.negated && row.speculative }, { name: "Negated", test: (row) => row.negated },
];
const mentionColumns = [{ name: "Documents", test: () => true }];

// Returns the terms that a finding counts toward. "No febrile seizures" does not negate Seizure, so a negation counts toward its own term only.
function listImpliedTerms(row) {
  if (!row.concept_id) return [getMentionName(row).toLowerCase()];
  return row.status === "absent" || row.status === "normal" ? [row.concept_id] : listAncestors(row.concept_id);
}

function createCountSelection(name, column, test, selectsRelations = false) {
  return column && { name: `${name} (${column.name.toLowerCase()})`, test: (row) => test(row) && column.test(row) && isPredicted(row) && !row.isRejected, selectsRelations };
}
selectionFactories.set("term", (example, columnIndex, termIndex) => {
  const term = listImpliedTerms(example)[termIndex];
  return createCountSelection(termsById.get(term)?.name ?? getMentionName(example), findingColumns[columnIndex], (row) => isFinding(row) && listImpliedTerms(row).includes(term));
});
selectionFactories.set("relation", (example, columnIndex) =>
  createCountSelection(describeRelation(example), relationColumns[columnIndex], (row) => isRelation(row) && getRelationKey(row) === getRelationKey(example), true));
selectionFactories.set("mention", (example, columnIndex) =>
  createCountSelection(getMentionName(example), mentionColumns[columnIndex], (row) => isMention(row) && !isFinding(row) && getMentionKey(row) === getMentionKey(example)));

const findMostFrequent = (rows, getName) => [...Map.groupBy(rows, getName).values()].reduce((a, b) => (b.length > a.length ? b : a))[0];

// A group is {rows, example, name, id}, under its most frequent surface form.
const groupRows = (rows, getKey, getName) => [...Map.groupBy(rows, getKey).values()].map((members) => {
  const example = findMostFrequent(members, getName);
  return { rows: members, example, name: getName(example), id: example.concept_id };
});

// Returns a group for each recorded term and, if includesAncestors, for each of their ancestors too.
function groupFindings(findings, includesAncestors) {
  const recorded = new Map(groupRows(findings, (row) => listImpliedTerms(row)[0], getMentionName).map((group) => [listImpliedTerms(group.example)[0], group]));
  const groups = new Map();
  for (const row of findings) {
    for (const term of listImpliedTerms(row)) {
      if (!includesAncestors && !recorded.has(term)) continue;
      if (!groups.has(term)) groups.set(term, { name: termsById.get(term)?.name ?? term, id: term, example: row, ...recorded.get(term), term, rows: [] });
      groups.get(term).rows.push(row);
    }
  }
  return [...groups.values()];
}

function createSummaryCard({ title, note, type, nameColumns, countColumns, extraColumns = [], groups, tableState, documentCount }) {
  const words = splitQuery(summaryState.query);
  const matching = groups.filter((group) => words.every((word) => `${group.name} ${group.id ?? ""}`.toLowerCase().includes(word)));
  if (!matching.length) return null;
  for (const group of matching) group.counts = countColumns.map((column) => countDocuments(group.rows.filter(column.test)));
  matching.sort((a, b) => b.counts[0] - a.counts[0] || b.rows.length - a.rows.length);
  const columns = countColumns.map(({ name }, index) => ({
    name, isNumeric: true, getSortKey: (group) => group.counts[index],
    render: (group) => (group.counts[index] ? createButton(formatNumber(group.counts[index]),
      () => openSelection(type, group.example, index, ...(group.term ? [listImpliedTerms(group.example).indexOf(group.term)] : [])), { class: "link" }) : null),
  }));
  const fractionColumn = { name: "Fraction of documents", class: "wide-only", width: "16%", render: (group) => createBar(group.counts[0] / documentCount) };
  return html("section", { class: "card" }, html("h2", {}, title), createNote(note),
    createTable([...nameColumns, ...columns, ...extraColumns, fractionColumn], matching, { limit: 25, state: tableState }));
}

function renderSummary() {
  const { rows, documentCount } = listCountedRows();
  const createNameColumn = (name) => ({ name, getSortKey: (group) => group.name, render: (group) => [renderInline(group.name), " ", createConceptLink(group.id)] });
  const createArgumentColumn = (name, role) => ({ name, getSortKey: (group) => getArgumentName(group.example, role),
    render: ({ example }) => [createChip(example[`${role}_label`], renderInline(getArgumentName(example, role))), " ", createConceptLink(example[`${role}_concept_id`])] });
  const getPatient = (row) => Object.entries(row.doc.fields ?? {}).find(([name]) => /^patient[ _]?id$/i.test(name))?.[1];
  const countPatients = (group) => new Set(group.rows.filter(hasOwnStatus("present")).map(getPatient).filter((id) => id != null)).size;
  const cards = [
    { title: "Findings by term", type: "term", countColumns: findingColumns, tableState: summaryState.findings,
      note: "Documents per term. The counts include narrower terms (descendants), except for absent and normal findings, which do not negate a broader term. A search also lists broader terms that no document records.",
      groups: groupFindings(rows.filter(isFinding), summaryState.query.trim() !== ""), nameColumns: [createNameColumn("Term")],
      extraColumns: [{ name: "Patients with it", isNumeric: true, getSortKey: countPatients, render: (group) => (countPatients(group) ? formatNumber(countPatients(group)) : null) }] },
    { title: "Relations", type: "relation", countColumns: relationColumns, tableState: summaryState.relations, note: "Documents per relation.",
      groups: groupRows(rows.filter(isRelation), getRelationKey, describeRelation),
      nameColumns: [createArgumentColumn("Subject", "subject"),
        { name: "Relation", getSortKey: (group) => getPredicate(group.example), render: (group) => getPredicate(group.example) }, createArgumentColumn("Object", "object")] },
    { title: "Mentions", type: "mention", countColumns: mentionColumns, tableState: summaryState.mentions, note: "Documents per name, negated mentions included.",
      groups: groupRows(rows.filter((row) => isMention(row) && !isFinding(row)), getMentionKey, getMentionName),
      nameColumns: [createNameColumn("Name"), { name: "Label", width: "20%", getSortKey: (group) => group.example.label, render: (group) => createChip(group.example.label) }] },
  ].map((card) => createSummaryCard({ ...card, documentCount })).filter(Boolean);
  replaceContent(getElement("summary-cards"), cards.length ? cards : html("p", { class: "empty" }, "No row matches."));
  return documentCount;
}
