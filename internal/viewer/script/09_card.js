// A card: a document's text with highlights, then tables of its findings, mentions and relations.

const foldedRowCount = 10, excerptMargin = 240;

const createTrailingColumns = () => [
  { name: "Against gold", render: renderOutcome, width: "22%" },
  { name: "Score", isNumeric: true, render: (row) => formatScore(row.score), width: "6%" },
  { name: "Review", class: "actions", render: renderReviewControls, width: "1%" },
];

function createMentionTables(mentions, { entry, fragmentNumbers, emphasis, searchWords }) {
  const textColumn = {
    name: "Words in the text", class: "quote",
    render: (row) => row.mention && [renderInline(row.mention, searchWords), fragmentNumbers.has(row) && createFragmentMarker(fragmentNumbers.get(row))],
  };
  const renderConcept = (row) => [renderInline(row.concept_name, searchWords), " ", createConceptLink(row.concept_id)];
  const decorate = (element, row) => decorateReviewRow(emphasis.add(element, [row]), row, entry);
  const findingTable = createTable([
    { name: "Finding", class: "primary", width: "34%", render: (row) => (row.concept_id ? renderConcept(row) : html("span", { class: "secondary" }, "not coded")) },
    { name: "Status", width: "21%", render: (row) => [createChip(row.status, row.status, getMentionColor(row)), createAttributeBadges(row)] },
    textColumn, ...createTrailingColumns(),
  ], mentions.filter(isFinding), { className: "results", decorate, limit: 5 * foldedRowCount, state: entry.tableState });
  // An entity is listed only if the table adds to its highlight.
  const entities = mentions.filter((row) => !isFinding(row) && (isError(row) || fragmentNumbers.has(row) || !row.fragments || state.isReviewing && isReviewable(row)));
  const entityTable = createTable([
    { ...textColumn, class: "primary" }, { name: "Label", width: "20%", render: (row) => createChip(row.label) },
    { name: "Concept", render: (row) => row.concept_id && renderConcept(row) }, ...createTrailingColumns(),
  ], entities, { className: "results", decorate, limit: (state.isReviewing ? 5 : 1) * foldedRowCount, state: entry.tableState });
  return [findingTable, entityTable];
}

// Lists each distinct concept of the entities once, as a link.
function createConceptList(mentions) {
  const concepts = [...Map.groupBy(mentions.filter((row) => !isFinding(row) && row.concept_id && !row.isRejected), (row) => row.concept_id).values()];
  return concepts.length > 0 && html("details", { class: "concepts" }, html("summary", {}, formatCount(concepts.length, "concept")),
    html("ul", {}, concepts.map(([row]) => html("li", {}, createChip(row.label, renderInline(getMentionName(row))), " ", createConceptLink(row.concept_id)))));
}

// Puts the relations that make one statement next to each other.
const groupRelations = (relations) =>
  [...Map.groupBy(relations, (row) => JSON.stringify([row.subject, row.subject_label, row.predicate, row.object, row.object_label])).values()].flat();

function createRelationTable(relations, mentions, { entry, emphasis, searchWords }) {
  const findArguments = indexArguments(mentions);
  const renderArgument = (role) => (row) => createChip(row[`${role}_label`], renderInline(row[role] ?? row[`${role}_label`], searchWords));
  const renderEvidence = (occurrence, showsAttributes) => html("blockquote", {}, renderInline(occurrence.evidence, searchWords), showsAttributes && createAttributeBadges(occurrence));
  const decorate = (element, row) => {
    emphasis.attach(updateElement(element, { tabindex: 0 }), roles.flatMap((role) => findArguments(row, role)));
    const evidence = row.occurrences?.map((occurrence) => renderEvidence(occurrence, true)) ?? (row.evidence ? renderEvidence(row) : null);
    return [decorateReviewRow(element, row, entry), evidence && html("tr", { class: "evidence" }, html("td", { colspan: element.childElementCount }, evidence))];
  };
  return createTable([
    { name: "Subject", render: renderArgument("subject") },
    { name: "Relation", width: "22%", render: (row) => [getPredicate(row), createAttributeBadges(row)] },
    { name: "Object", width: "24%", render: renderArgument("object") }, ...createTrailingColumns(),
  ], relations, { className: "results", decorate, limit: (state.isReviewing ? 5 : 1) * foldedRowCount, state: entry.tableState });
}

// Returns the part of the text around row, or null for the whole text.
function findExcerpt(row) {
  const offsets = [row.fragments?.[0].start, row.fragments?.at(-1).stop, row.subject_start, row.subject_stop, row.object_start, row.object_stop].filter((offset) => offset != null);
  if (!offsets.length) return null;
  const codePoints = getCodePoints(row.doc);
  const extend = (offset, step) => {
    const limit = offset + step * 30;
    while (offset !== limit && /\S/.test(codePoints[step < 0 ? offset - 1 : offset] ?? "")) offset += step;
    return offset;
  };
  return { start: extend(Math.max(0, Math.min(...offsets) - excerptMargin), -1), stop: extend(Math.min(codePoints.length, Math.max(...offsets) + excerptMargin), 1) };
}

// An entry is {doc, rows, contextRows, tableState}. `rows` are listed. If contextRows is set, the card is about rows[0], and
// highlights contextRows in an excerpt.
function renderCard(entry) {
  const { doc } = entry, rows = listRows(entry.rows), mentions = rows.filter(isMention), searchWords = splitQuery(state.query);
  const highlighted = listRows(entry.contextRows ?? rows).filter(isMention);
  const fragmentNumbers = new Map(highlighted.filter((row) => row.fragments?.length > 1).map((row, index) => [row, index + 1]));
  const context = { entry, fragmentNumbers, searchWords, emphasis: new EmphasisGroup(), excerpt: entry.contextRows && findExcerpt(entry.rows[0]) };
  entry.rowElements = new Map();
  entry.element = html("article", { class: "card", tabindex: -1 },
    html("div", { class: "card-header" },
      html("h2", {}, createArticleLink(doc, renderInline(doc.doc_id, searchWords))),
      Object.entries(doc.fields ?? {}).map(([name, value]) => html("span", { class: "field" }, `${name} `, html("b", {}, renderInline(formatField(value), searchWords)))),
      html("span", { class: "counts" }, describeCounts(listRows(entry.contextRows ?? rows)))),
    renderText(doc, highlighted, context), createMentionTables(mentions, context), !state.isReviewing && createConceptList(mentions),
    createRelationTable(rows.filter(isRelation), highlighted, context), renderCardActions(entry));
  return entry.element;
}

const formatField = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
