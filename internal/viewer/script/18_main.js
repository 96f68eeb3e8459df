// The tabs, the list of documents, and start-up.

const cardBatchSize = 25, maxPrintedCards = 500;
// The cards that pass the filters. Only the first renderedCount have an element.
let entries = [], renderedCount = 0;

function renderMoreCards(count) {
  const cards = entries.slice(renderedCount, renderedCount + count).map(renderCard);
  updateElement(getElement("cards"), {}, cards);
  renderedCount += cards.length;
  getElement("more").hidden = renderedCount === entries.length;
  getElement("more").textContent = `Show more (${formatCount(entries.length - renderedCount, entries[0]?.contextRows ? "row" : "document")} left)`;
  return cards;
}

function renderDocuments() {
  const { matches } = applyFilters(state.selection);
  entries = (state.isReviewing && state.isUncertainFirst
    ? matches.flatMap(({ doc, rows }) => rows.filter(isReviewable).map((row) => ({ doc, rows: [row], contextRows: rows })))
      .sort((a, b) => (a.rows[0].score ?? 1) - (b.rows[0].score ?? 1))
    : matches).map((entry) => ({ ...entry, tableState: {} }));
  renderedCount = 0;
  replaceContent(getElement("cards"), !entries.length && html("p", { class: "empty" }, "No document passes these filters."));
  getElement("cards").classList.toggle("named", state.showsNames);
  renderMoreCards(cardBatchSize);
  return matches.length;
}

// Each function renders its tab, and returns the number of documents that it covers.
const tabs = new Map([["documents", renderDocuments], ["summary", renderSummary],
  ...(page.relations.length ? [["graph", renderGraph]] : []), ...(page.charts.length ? [["scores", renderScores]] : [])]);

function renderTab() {
  for (const button of document.querySelectorAll("nav button")) {
    button.hidden = !tabs.has(button.dataset.tab);
    button.setAttribute("aria-pressed", button.dataset.tab === state.tab);
    getElement(button.dataset.tab).hidden = button.dataset.tab !== state.tab;
  }
  document.body.dataset.tab = state.tab;
  const documentCount = tabs.get(state.tab)(), selection = state.tab === "documents" && state.selection;
  const isFiltered = Boolean(state.query || state.minScore || selection) || [...state.excludedValues.values()].some((excluded) => excluded.size);
  getElement("filter-status").hidden = !isFiltered || state.tab === "scores";
  replaceContent(getElement("filter-count"), isFiltered && renderInline(
    `Filtered: ${formatNumber(documentCount ?? 0)} of ${formatCount(page.documents.length, "document")}${selection ? ` with ${selection.name}` : ""}`));
}

function renderHeader() {
  getElement("totals").textContent = `${formatCount(page.documents.length, "document")} · ${describeCounts(listRows())}`;
  getElement("review-toggle").setAttribute("aria-pressed", state.isReviewing);
  renderReviewToolbar();
}

function renderPage() {
  hideTooltip();
  if (getElement("search").value !== state.query) getElement("search").value = state.query;
  getElement("score").value = state.minScore;
  getElement("score-value").value = formatScore(state.minScore);
  getElement("names").checked = state.showsNames;
  getElement("order").checked = state.isUncertainFirst;
  renderHeader();
  renderFacets();
  renderTab();
}

// A run of edits to the search or the slider makes one history entry.
let lastChangedKey = null;
function updateState(changes) {
  const changedKey = Object.keys(changes).join();
  Object.assign(state, changes);
  writeURL(changedKey === lastChangedKey && ["query", "minScore"].includes(changedKey) && location.hash.length > 1);
  lastChangedKey = changedKey;
  renderPage();
}

function restoreState() {
  Object.assign(state, decodeState(location.hash.slice(1)));
  lastChangedKey = null;
  renderPage();
}

// Past maxPrintedCards, the button that counts the rest is printed.
function expandForPrinting() {
  for (const entry of entries.slice(0, maxPrintedCards)) entry.tableState.isExpanded = true;
  for (const entry of entries.slice(0, renderedCount)) if (entry.element.querySelector(".expand")) entry.element.replaceWith(renderCard(entry));
  renderMoreCards(Math.max(0, maxPrintedCards - renderedCount));
  for (const button of document.querySelectorAll("#summary .expand, #scores .expand")) button.click();
}

function initializePage() {
  const listen = (id, type, listener) => getElement(id).addEventListener(type, listener);
  listen("search", "input", (event) => updateState({ query: event.target.value }));
  listen("score", "input", (event) => updateState({ minScore: Number(event.target.value) }));
  listen("names", "change", (event) => updateState({ showsNames: event.target.checked }));
  listen("more", "click", () => renderMoreCards(cardBatchSize)[0].focus({ preventScroll: true }));
  listen("reset", "click", () => {
    updateState(createFilterState());
    getElement("results").focus({ preventScroll: true });
  });
  listen("skip", "click", (event) => {
    event.preventDefault();
    getElement("results").focus();
  });
  listen("summary-search", "input", (event) => {
    summaryState.query = event.target.value;
    renderSummary();
  });
  for (const button of document.querySelectorAll("nav button")) button.addEventListener("click", () => updateState({ tab: button.dataset.tab }));
  addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
  addEventListener("scroll", positionTooltip);
  addEventListener("popstate", restoreState);
  addEventListener("beforeprint", expandForPrinting);

  // On a narrow screen the filters start collapsed, so that the results come first.
  const narrowScreen = matchMedia("screen and (max-width: 860px)");
  narrowScreen.addEventListener("change", () => {
    getElement("filters").open = !narrowScreen.matches;
    if (state.tab === "graph") renderGraph();
  });
  getElement("filters").open = !narrowScreen.matches;
  getElement("score-filter").hidden = getElement("order").parentElement.hidden = allRows.every((row) => row.score == null);
  facets.forEach(countFacetValues);
  initializeReview();
  restoreState();
}

// The documents are rendered first, and only what depends on ancestors is rendered again.
const ontologyLoaded = loadOntology().then(() => (location.hash.includes("select=") ? restoreState() : state.tab === "summary" && renderTab()));
initializePage();
