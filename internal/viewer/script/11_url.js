// The state in the URL's fragment. Browsers store and synchronize URLs, so it holds only fixed names and numbers: a search word is
// written as the position of an occurrence in the page.

const getSearchText = (doc) => [getLowercaseText(doc), getFieldSearchText(doc), ...doc.rows.map(getRowSearchText)].join("\n");

function encodeWord(word) {
  for (const [documentIndex, doc] of page.documents.entries()) {
    const offset = getSearchText(doc).indexOf(word);
    if (offset >= 0) return [`${documentIndex}.${offset}.${word.length}`];
  }
  return [];
}

function decodeWord(code) {
  const [documentIndex, offset, length] = code.split(".").map(Number), doc = page.documents[documentIndex];
  return doc ? getSearchText(doc).slice(offset, offset + length) : "";
}

function encodeState() {
  const entries = [
    ["tab", state.tab !== "documents" && state.tab], ["review", state.isReviewing && 1], ["order", state.isUncertainFirst && "score"],
    ["names", state.showsNames && 1], ["score", state.minScore], ["select", state.selection?.code],
    ["search", splitQuery(state.query).flatMap(encodeWord).join("_")],
    ...[...state.excludedValues].map(([facet, excluded]) => [`hide-${facet.name}`, [...excluded].map((value) => facet.values.indexOf(value)).join(".")]),
  ];
  return new URLSearchParams(entries.filter(([, value]) => value)).toString();
}

function decodeState(fragment) {
  const parameters = new URLSearchParams(fragment), getList = (name, separator) => parameters.get(name)?.split(separator) ?? [];
  const [selectionType, ...selectionParameters] = getList("select", ".");
  return {
    tab: tabs.has(parameters.get("tab")) ? parameters.get("tab") : "documents",
    isReviewing: page.isReviewable && parameters.has("review"), isUncertainFirst: parameters.has("order"), showsNames: parameters.has("names"),
    minScore: Number(parameters.get("score")) || 0, selection: createSelection(selectionType, ...selectionParameters.map(Number)),
    query: getList("search", "_").map(decodeWord).join(" "),
    excludedValues: new Map(facets.map((facet) => [facet, new Set(getList(`hide-${facet.name}`, ".").flatMap((index) => facet.values[Number(index)] ?? []))])),
  };
}

function writeURL(replacesEntry) {
  const fragment = encodeState();
  // A notebook embeds the page with srcdoc, where it has no URL of its own.
  if (location.protocol === "about:" || fragment === location.hash.slice(1)) return;
  history[replacesEntry ? "replaceState" : "pushState"](null, "", `#${fragment}`);
}
