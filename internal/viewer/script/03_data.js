// The page's data. A row is a mention or a relation, and a finding is a mention with a status. Offsets are code points.

const page = JSON.parse(getElement("data").textContent);
const documentsById = new Map(page.documents.map((doc) => [doc.doc_id, Object.assign(doc, { rows: [] })]));
// A row's index never changes, so the URL can refer to it. A row that is added and then removed stays, with isRemoved set.
const allRows = [];

function registerRow(row, type) {
  const doc = documentsById.get(row.doc_id);
  Object.assign(row, { type, doc, index: allRows.length });
  allRows.push(row);
  doc.rows.push(row);
  return row;
}

const getCodePoints = (doc) => (doc.codePoints ??= Array.from(doc.text));
const sliceText = (doc, start, stop) => getCodePoints(doc).slice(start, stop).join("");

for (const row of page.mentions) {
  registerRow(row, "mention");
  row.mention ??= row.fragments?.map((fragment) => sliceText(row.doc, fragment.start, fragment.stop)).join(" ");
}
for (const row of page.relations) registerRow(row, "relation");

const isMention = (row) => row.type === "mention";
const isRelation = (row) => row.type === "relation";
const isFinding = (row) => row.status != null;
const isError = (row) => row.outcome != null && row.outcome !== "correct";
const isPredicted = (row) => row.outcome !== "missed";
const isAboutOther = (row) => row.experiencer === "other";
const listRows = (rows = allRows) => rows.filter((row) => !row.isRemoved);
const countDocuments = (rows) => new Set(rows.map((row) => row.doc)).size;

const getCategory = (mention) => mention.status ?? mention.label;
const getMentionName = (mention) => mention.concept_name ?? mention.mention ?? mention.concept_id ?? getCategory(mention);
const getPredicate = (relation) => relation.predicate ?? "related to";
const getArgumentName = (relation, role) => relation[`${role}_concept_name`] ?? relation[role] ?? relation[`${role}_label`] ?? "";
const roles = ["subject", "object"];

// Returns a function from a relation and a role to those of the mentions that are this argument.
function indexArguments(mentions) {
  const byStart = Map.groupBy(mentions, (mention) => mention.fragments?.[0]?.start), byText = Map.groupBy(mentions, (mention) => mention.mention);
  return (relation, role) => {
    const start = relation[`${role}_start`];
    if (start == null) return byText.get(relation[role]) ?? [];
    const candidates = byStart.get(start) ?? [], exact = candidates.filter((mention) => mention.fragments.at(-1).stop === relation[`${role}_stop`]);
    return exact.length ? exact : candidates;
  };
}

function describeCounts(rows) {
  const predicted = rows.filter((row) => isPredicted(row) && !row.isRejected), findingCount = predicted.filter(isFinding).length;
  const counts = [[findingCount, "finding"], [predicted.filter(isMention).length - findingCount, "mention"],
    [predicted.filter(isRelation).length, "relation"], [rows.filter(isError).length, "error"]];
  return counts.filter(([count]) => count).map(([count, noun]) => formatCount(count, noun)).join(" · ") || "nothing marked";
}
