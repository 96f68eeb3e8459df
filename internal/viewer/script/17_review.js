// The review's controls: the buttons of a row, the toolbar, text selection and the keyboard.

// The row that keys act on, and its entry.
let cursor = null;
// The last text selection in a card: {entry, start, stop}.
let selectedSpan = null;

const announce = (message) => (getElement("review-message").textContent = message);
const canAddMention = () => page.mentionColumns.length > 0;

function renderReviewControls(row) {
  if (!state.isReviewing || !isReviewable(row)) return null;
  const reviewState = getReviewState(row);
  const createAction = (text, className, isPressed, onclick) => createButton(text, onclick, { class: className, tabindex: -1, "aria-pressed": String(isPressed) });
  return html("div", { class: "segmented" },
    createAction(row.isAdded ? "Added" : "Accept", "accept", ["accepted", "added"].includes(reviewState), () => decide(row, "accept")),
    createAction(row.isAdded ? "Remove" : "Reject", "reject", reviewState === "rejected", () => decide(row, "reject")),
    createAction("Change", "change", reviewState === "changed", () => editRow(row)));
}

function describeCorrection({ action, new_values: values, reviewer }) {
  const summary = Object.entries(pickColumns(values ?? {}, ["concept_name", "label", "status", "experiencer", "predicate", ...attributeColumns])).map((pair) => pair.join(" ")).join(", ");
  return `${reviewer || "unnamed"}: ${action}${summary && ` (${summary})`}`;
}

function decorateReviewRow(element, row, entry) {
  element.classList.toggle("rejected", Boolean(row.isRejected));
  if (!state.isReviewing || !isReviewable(row)) return element;
  entry.rowElements.set(row, element);
  const reviewState = getReviewState(row);
  updateElement(element, { tabindex: 0, "data-review": reviewState, onfocusin: () => (cursor = { entry, row }) });
  if (reviewState !== "disputed") return element;
  const opinions = correctionsById.get(row.id)?.map(describeCorrection).join("; ");
  return [element, html("tr", { class: "evidence" }, html("td", { colspan: element.childElementCount, class: "error" }, "Reviewers disagree. ", opinions))];
}

function renderCardActions(entry) {
  if (!state.isReviewing) return null;
  const createAction = (text, onclick) => createButton(text, onclick, { class: "link" });
  return html("div", { class: "card-actions" },
    canAddMention() && createAction(`Add ${page.hasFindings ? "finding" : "mention"}`, () => addRow(entry, "mention")),
    page.relationColumns.length > 0 && createAction("Add relation", () => addRow(entry, "relation")),
    !entry.contextRows && entry.rows.some(isOpen) && createAction("Accept the rest", () => acceptRemaining(entry)));
}

function renderReviewToolbar() {
  getElement("review-toolbar").hidden = !state.isReviewing;
  if (!state.isReviewing) return;
  const rows = listRows().filter(isReviewable), decidedCount = rows.length - rows.filter(isOpen).length;
  Object.assign(getElement("progress"), { max: rows.length || 1, value: decidedCount });
  getElement("progress-text").textContent = `${formatNumber(decidedCount)} of ${formatNumber(rows.length)} reviewed${hasUnsavedCorrections() ? " · unsaved" : ""}`;
  getElement("undo").disabled = !undoStack.length;
}

// Rerenders the cards of the rows' documents. The filters are not applied again, so that a decided row stays in view.
function refreshAfterDecision(rows, targetEntry = cursor?.entry) {
  const docs = new Set(rows.map((row) => row.doc));
  for (const row of rows.filter((candidate) => candidate.isAdded && !candidate.isRemoved)) {
    const siblings = entries.filter((entry) => entry.doc === row.doc);
    for (const entry of siblings) if (entry.contextRows && !entry.contextRows.includes(row)) entry.contextRows.push(row);
    if (!siblings.some((entry) => entry.rows.includes(row))) (siblings.includes(targetEntry) ? targetEntry : siblings[0])?.rows.push(row);
  }
  hideTooltip();
  for (const entry of entries) if (entry.element && docs.has(entry.doc)) entry.element.replaceWith(renderCard(entry));
  announce("");
  renderFacets();
  renderHeader();
  if (state.tab !== "documents") renderTab();
}

// Lists the reviewable rows in display order, as {entry, row}.
const listQueue = () => entries.flatMap((entry) => {
  const rows = listRows(entry.rows).filter(isReviewable);
  return [...rows.filter(isFinding), ...rows.filter((row) => isMention(row) && !isFinding(row)), ...rows.filter(isRelation)].map((row) => ({ entry, row }));
});

function focusQueueItem(item) {
  if (!item || state.tab !== "documents") return;
  const { entry, row } = item;
  while (!entry.element) renderMoreCards(cardBatchSize);
  if (!entry.rowElements.has(row)) {
    entry.tableState.isExpanded = true;
    entry.element.replaceWith(renderCard(entry));
  }
  if (entry !== cursor?.entry) entry.element.scrollIntoView({ block: "nearest" });
  const element = entry.rowElements.get(row) ?? entry.element;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
}

const focusRow = (row) => focusQueueItem(listQueue().find((item) => item.row === row));

// Handles a click on a highlight, unless the click ended a text selection.
function focusReviewRow(row) {
  if (state.isReviewing && getSelection().isCollapsed) focusRow(row);
}

function moveCursor(step) {
  const queue = listQueue(), index = queue.findIndex((item) => item.row === cursor?.row);
  focusQueueItem(index < 0 ? queue.find((item) => isOpen(item.row)) ?? queue[0] : queue[index + step] ?? queue[index]);
}

// Focuses the next open row after `row`, wrapping around, or `row` itself if none is left.
function focusNextOpenRow(row, wraps) {
  const queue = listQueue(), index = queue.findIndex((item) => item.row === row), isItemOpen = (item) => isOpen(item.row);
  focusQueueItem(queue.slice(index + 1).find(isItemOpen) ?? (wraps ? queue.find(isItemOpen) : null) ?? queue[index]);
}

function decide(row, action, advances = false) {
  const entry = cursor?.entry;
  // Accepting an added row keeps its values, which resolves a dispute about them.
  const changes = !row.isAdded ? [createChange(row, action)]
    : action === "reject" ? [[row.id, undefined]] : [createChange(row, "add", correctionsById.get(row.id)[0].new_values)];
  refreshAfterDecision(commitCorrections(changes));
  if (row.isRemoved) entry?.element.focus({ preventScroll: true });
  else if (advances) focusNextOpenRow(row, true);
  else focusRow(row);
}

function acceptRemaining(entry) {
  const rows = listRows(entry.rows).filter((row) => isReviewable(row) && getReviewState(row) === "open");
  if (!rows.length) return;
  refreshAfterDecision(commitCorrections(rows.map((row) => createChange(row, "accept"))));
  focusNextOpenRow(rows.at(-1), false);
}

function editRow(target, entry = cursor?.entry) {
  hideSelectionButton();
  ontologyLoaded.then(() => openEditor(target, (rows) => {
    refreshAfterDecision(rows, entry);
    focusRow(rows.at(-1));
  }));
}

function addRow(entry, type) {
  const span = type === "mention" && selectedSpan?.entry === entry && describeSpan(entry.doc, selectedSpan);
  editRow({ doc: entry.doc, type, isNew: true, ...span }, entry);
}

function undoDecision() {
  const rows = undoCorrections();
  refreshAfterDecision(rows);
  focusRow(rows.find((row) => !row.isRemoved) ?? listQueue().find((item) => item.entry === cursor?.entry)?.row);
}

function saveCorrections() {
  const url = URL.createObjectURL(new Blob([serializeCorrections(getElement("reviewer").value.trim())], { type: "application/jsonl" }));
  html("a", { href: url, download: "corrections.jsonl" }).click();
  URL.revokeObjectURL(url);
  markCorrectionsSaved();
  renderReviewToolbar();
  announce(`Saved ${formatCount(correctionsById.size, "decision")} as corrections.jsonl.`);
}

async function loadCorrectionFiles(input) {
  const messages = [];
  for (const file of input.files) {
    try {
      messages.push(`Loaded ${formatCount(loadCorrections(await file.text()).length, "decision")} from ${file.name}.`);
    } catch (error) {
      messages.push(`${file.name} was not loaded: ${error.message}.`);
    }
  }
  input.value = "";
  renderPage();
  const disputedCount = [...correctionsById.values()].filter(isDisputed).length;
  announce([...messages, disputedCount ? `Reviewers disagree on ${formatCount(disputedCount, "row")}.` : ""].join(" "));
}

function hideSelectionButton() {
  getElement("add-selection").hidden = true;
  selectedSpan = null;
}

// Maps the browser's selection to offsets, without the white space at its ends, and shows a button below it.
function trackSelection() {
  hideSelectionButton();
  const selection = getSelection();
  if (!state.isReviewing || !canAddMention() || selection.isCollapsed || getElement("editor").open) return;
  const range = selection.getRangeAt(0), container = range.startContainer.parentElement?.closest(".text") ?? range.startContainer.closest?.(".text");
  const entry = container && entries.find((candidate) => candidate.element?.contains(container));
  if (!entry) return;
  const measure = (node, offset) => {
    const prefix = document.createRange();
    prefix.selectNodeContents(container);
    if (container.contains(node)) prefix.setEnd(node, offset);
    return Number(container.dataset.start) + countCodePoints(prefix.toString());
  };
  let start = measure(range.startContainer, range.startOffset), stop = measure(range.endContainer, range.endOffset);
  const isSpace = (offset) => /\s/.test(getCodePoints(entry.doc)[offset]);
  while (start < stop && isSpace(start)) start++;
  while (start < stop && isSpace(stop - 1)) stop--;
  if (start === stop) return;
  selectedSpan = { entry, start, stop };
  const box = range.getBoundingClientRect(), button = getElement("add-selection");
  button.hidden = false;
  updateElement(button, { style: { left: `${scrollX + Math.max(4, Math.min(box.left, innerWidth - button.offsetWidth - 20))}px`, top: `${scrollY + box.bottom + 6}px` } });
}

function handleReviewKey(event) {
  const isTyping = event.target.matches?.("select, input:not([type=checkbox], [type=range])");
  if (!state.isReviewing || getElement("editor").open || isTyping || event.altKey) return;
  // A decision needs the focus on its row, so that a stray key cannot decide a row that is out of view.
  const focused = cursor?.entry.rowElements.get(cursor.row)?.contains(document.activeElement) ? cursor : null;
  const entry = selectedSpan?.entry ?? entries.find((candidate) => candidate.element?.contains(document.activeElement));
  const action = (event.ctrlKey || event.metaKey ? { z: undoDecision, s: saveCorrections } : {
    j: () => moveCursor(1), k: () => moveCursor(-1), u: undoDecision, s: saveCorrections,
    ...(focused && { a: () => decide(focused.row, "accept", true), r: () => decide(focused.row, "reject", true), c: () => editRow(focused.row),
      Enter: event.target.tagName === "TR" && (() => editRow(focused.row)), ArrowDown: () => moveCursor(1), ArrowUp: () => moveCursor(-1) }),
    ...(entry && { A: () => acceptRemaining(entry), n: () => addRow(entry, canAddMention() ? "mention" : "relation") }),
  })[event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function initializeReview() {
  getElement("review-toggle").hidden = !page.isReviewable;
  getElement("review-toggle").addEventListener("click", () => updateState({ isReviewing: !state.isReviewing, tab: "documents" }));
  getElement("order").addEventListener("change", (event) => updateState({ isUncertainFirst: event.target.checked }));
  getElement("undo").addEventListener("click", undoDecision);
  getElement("save").addEventListener("click", saveCorrections);
  getElement("load").addEventListener("click", () => getElement("corrections-file").click());
  getElement("corrections-file").addEventListener("change", (event) => loadCorrectionFiles(event.target));
  // Pressing the button must not clear the selection.
  updateElement(getElement("add-selection"), { onpointerdown: (event) => event.preventDefault(), onmousedown: (event) => event.preventDefault(),
    onclick: () => addRow(selectedSpan.entry, "mention") });
  document.addEventListener("selectionchange", trackSelection);
  addEventListener("keydown", handleReviewKey);
  addEventListener("beforeunload", (event) => hasUnsavedCorrections() && event.preventDefault());
}
