// The review's data: corrections, their effect on the rows, undo, and corrections.jsonl. They are held in memory only.
// sql/review.sql defines the format and applies it to results.

const correctionsVersion = 1;
const keyColumns = ["fragments", "mention", "label", "concept_id", "status", "experiencer", "predicate",
  ...roles.flatMap((role) => [role, `${role}_label`, `${role}_start`, `${role}_stop`, `${role}_concept_id`])];
const argumentSuffixes = ["", "_label", "_start", "_stop", "_concept_id", "_concept_name"];
const attributeColumns = ["onset", "resolved", "severity", "laterality", "relative", "negated", "direction", "speculative"];
const mutableColumns = [...keyColumns, ...attributeColumns, "concept_name", "subject_concept_name", "object_concept_name", "evidence"];
const allowedValues = { status: [...statusColors.keys()], experiencer: ["patient", "other"], direction: ["", "positive", "negative"] };

// Maps a row's id to its corrections. There are several only if several files were loaded.
const correctionsById = new Map();
const undoStack = [];
let savedContent = "";

const pickColumns = (source, names) => Object.fromEntries(names.filter((name) => (source[name] ?? "") !== "").map((name) => [name, source[name]]));
const computeId = (docId, type, values) =>
  JSON.stringify([docId, type, pickColumns(values, keyColumns)], (name, value) => (name === "fragments" ? value.map(({ start, stop }) => [start, stop]) : value));
const getCorrectionId = (correction) => computeId(correction.doc_id, correction.type, correction.action === "add" ? correction.new_values : correction.key);

const rowsById = Map.groupBy(allRows.filter((row) => row.key), (row) => (row.id = computeId(row.doc_id, row.type, row.key)));
const isReviewable = (row) => row.id != null;

function describeDecision({ action, new_values: values = {} }) {
  return JSON.stringify([action, mutableColumns.filter((name) => !/concept_name$|^evidence$|^fragments$/.test(name)).map((name) => values?.[name])]);
}
const isDisputed = (corrections) => new Set(corrections.map(describeDecision)).size > 1;

function getReviewState(row) {
  const corrections = correctionsById.get(row.id);
  if (!corrections) return row.isRejected ? "rejected" : row.disputed ? "disputed" : row.reviewed ? "accepted" : "open";
  return isDisputed(corrections) ? "disputed" : { accept: "accepted", reject: "rejected", change: "changed", add: "added" }[corrections[0].action];
}
const isOpen = (row) => isReviewable(row) && ["open", "disputed"].includes(getReviewState(row));

// Sets the values of a document's rows to their originals with the corrections applied.
function applyCorrections(doc) {
  const rows = doc.rows.filter(isReviewable);
  for (const row of rows) {
    row.original ??= pickColumns(row, mutableColumns);
    const corrections = correctionsById.get(row.id), correction = corrections && (row.isAdded || !isDisputed(corrections)) ? corrections[0] : null;
    const values = { ...row.original, ...correction?.new_values };
    for (const name of mutableColumns) row[name] = values[name] === "" ? undefined : values[name];
    Object.assign(row, { isRejected: correction?.action === "reject", isRemoved: row.isAdded && !correction });
  }
  // A relation follows the decisions on its subject and object.
  const decided = Map.groupBy(rows.filter((row) => row.fragments && ["rejected", "changed"].includes(getReviewState(row))),
    (row) => `${row.fragments[0].start} ${row.fragments.at(-1).stop} ${row.original.label}`);
  for (const relation of rows.filter(isRelation)) {
    for (const role of roles) {
      const [mention] = decided.get(`${relation[`${role}_start`]} ${relation[`${role}_stop`]} ${relation[`${role}_label`]}`) ?? [];
      if (mention?.isRejected) relation.isRejected ||= !correctionsById.has(relation.id);
      else if (mention) for (const name of ["label", "concept_id", "concept_name"]) relation[`${role}_${name}`] = mention[name];
    }
  }
}

// Applies changes, a list of [id, corrections or undefined]. Returns the inverse list and the rows that it affects.
function writeCorrections(changes) {
  const inverse = changes.map(([id]) => [id, correctionsById.get(id)]);
  for (const [id, corrections] of changes) {
    if (corrections) correctionsById.set(id, corrections);
    else correctionsById.delete(id);
    if (!rowsById.has(id)) rowsById.set(id, [registerRow({ id, doc_id: corrections[0].doc_id, isAdded: true }, corrections[0].type)]);
  }
  const rows = changes.flatMap(([id]) => rowsById.get(id));
  new Set(rows.map((row) => row.doc)).forEach(applyCorrections);
  return { inverse, rows };
}

function commitCorrections(changes) {
  const { inverse, rows } = writeCorrections(changes);
  undoStack.push(inverse);
  return rows;
}

const undoCorrections = () => (undoStack.length ? writeCorrections(undoStack.pop()).rows : []);

// Returns the change that records a decision. `target` is a row, or {doc, type} for an addition.
function createChange(target, action, newValues) {
  const isAddition = action === "add";
  const correction = {
    version: correctionsVersion, doc_id: target.doc.doc_id, text_digest: target.doc.text_digest, evidence_digest: isAddition ? undefined : target.evidence_digest,
    type: target.type, action, key: isAddition ? undefined : target.key, new_values: newValues,
  };
  return [getCorrectionId(correction), [correction]];
}

// Decisions from a file keep their reviewer, and the others get `reviewer`.
const serializeCorrections = (reviewer) => [...correctionsById.keys()].sort().flatMap((id) => correctionsById.get(id))
  .map((correction) => `${JSON.stringify({ ...correction, reviewer: correction.reviewer || reviewer || undefined })}\n`).join("");
const hasUnsavedCorrections = () => serializeCorrections() !== savedContent;
const markCorrectionsSaved = () => (savedContent = serializeCorrections());

// Returns why a correction cannot be loaded into this page, or null.
function findCorrectionError(correction) {
  const { version, action, type, key, new_values: values } = correction ?? {};
  if (version > correctionsVersion) return `has format version ${Number(version)}, and this page reads version ${correctionsVersion}`;
  const isSpan = (fragment) => Number.isInteger(fragment?.start) && Number.isInteger(fragment.stop);
  const isValid = (object) => object != null && Object.entries(pickColumns(object, mutableColumns)).every(([name, value]) =>
    (name === "fragments" ? Array.isArray(value) && value.length > 0 && value.every(isSpan)
      : allowedValues[name]?.includes(value) ?? typeof value === (/_(start|stop)$/.test(name) ? "number" : /^(resolved|negated|speculative)$/.test(name) ? "boolean" : "string")));
  const hasParts = { accept: key && !values, reject: key && !values, change: key && isValid(values), add: isValid(values) }[action];
  if (version !== correctionsVersion || !["mention", "relation"].includes(type) || hasParts !== true || key?.fragments && !Array.isArray(key.fragments)) return "is not a correction";
  const doc = documentsById.get(correction.doc_id);
  if (!doc) return "is for a document that is not on this page";
  if (doc.text_digest !== correction.text_digest) return "is for a document whose text has changed since the review";
  return action === "add" || rowsById.has(getCorrectionId(correction)) ? null : "is for a row that is not on this page";
}

// Merges a file's corrections into the review, all or none. Returns the affected rows, and throws an Error that names an invalid line.
function loadCorrections(content) {
  const wasEmpty = correctionsById.size === 0, merged = new Map();
  content.split("\n").forEach((line, index) => {
    if (!line.trim()) return;
    let correction;
    try {
      correction = JSON.parse(line);
    } catch {
      throw new Error(`line ${index + 1} is not JSON`);
    }
    const error = findCorrectionError(correction);
    if (error) throw new Error(`line ${index + 1} ${error}`);
    const id = getCorrectionId(correction), earlier = merged.get(id) ?? correctionsById.get(id) ?? [];
    merged.set(id, earlier.some((other) => describeDecision(other) === describeDecision(correction)) ? earlier : [...earlier, correction]);
  });
  const rows = commitCorrections([...merged]);
  if (wasEmpty) markCorrectionsSaved();
  return rows;
}
