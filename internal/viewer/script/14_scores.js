// The scores tab. Every metric is computed in SQL; this file only renders them.

const foldedClassCount = 15, maxMatrixSize = 30, otherCategories = "all other labels";

const formatInterval = (row, metric) => (row[`${metric}_low`] == null ? null : `${formatScore(row[`${metric}_low`])} to ${formatScore(row[`${metric}_high`])}`);

const createMetricTile = (name, row, metric) =>
  html("div", {}, html("span", { class: "secondary" }, name), html("b", {}, row[metric].toFixed(3)), html("span", { class: "secondary" }, formatInterval(row, metric)));

function createF1Bar(row) {
  const whiskers = row.f1_low != null && html("div", { class: "interval", style: { left: formatPercent(row.f1_low), width: formatPercent(row.f1_high - row.f1_low) } });
  return updateElement(createBar(row.f1, whiskers), { title: formatInterval(row, "f1") });
}

function createClassTable(rows) {
  const createMetricColumn = (name, metric) => ({ name, isNumeric: true, render: (row) => formatScore(row[metric]), getSortKey: (row) => row[metric] });
  const getSupport = (row) => row.tp + row.fn;
  return createTable([
    { name: "Class", render: (row) => row.name ?? row.class },
    { name: "In gold", isNumeric: true, render: (row) => formatNumber(getSupport(row)), getSortKey: getSupport },
    createMetricColumn("Precision", "precision"), createMetricColumn("Recall", "recall"), createMetricColumn("F1", "f1"),
    { name: "F1 and its interval", class: "wide-only", width: "25%", render: createF1Bar },
  ], rows.toSorted((a, b) => getSupport(b) - getSupport(a)), { caption: "By class", limit: foldedClassCount });
}

function createThresholdChart(points) {
  if (!points.length) return null;
  const toX = (threshold) => 34 + 370 * threshold, toY = (value) => 250 - 215 * value;
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1];
  const series = [["precision", "Precision", "#c2610a", "6 3"], ["recall", "Recall", "#1f7a4d", "2 3"], ["f1", "F1", "#1c62a8", null]];
  const definedPoints = points.filter((point) => point.tp + point.fp > 0);
  return html("figure", {}, html("figcaption", {}, "By score threshold"),
    svg("svg", { class: "chart", viewBox: "0 0 420 290", role: "img", "aria-label": "Precision, recall and F1 against the threshold" },
      ticks.map((tick) => [
        svg("line", { x1: toX(0), x2: toX(1), y1: toY(tick), y2: toY(tick) }),
        svg("text", { x: toX(0) - 6, y: toY(tick) + 4, "text-anchor": "end" }, tick.toFixed(1)),
        svg("text", { x: toX(tick), y: toY(0) + 16, "text-anchor": "middle" }, tick.toFixed(1))]),
      svg("text", { x: toX(0.5), y: toY(0) + 34, "text-anchor": "middle" }, "Minimum score"),
      series.map(([metric, name, stroke, dashes], index) => [
        svg("polyline", { stroke, "stroke-dasharray": dashes, points: definedPoints.map((point) => `${toX(point.threshold)},${toY(point[metric])}`).join(" ") }),
        svg("polyline", { stroke, "stroke-dasharray": dashes, points: `${toX(0) + 95 * index},16 ${toX(0) + 95 * index + 20},16` }),
        svg("text", { x: toX(0) + 95 * index + 25, y: 20 }, name)])));
}

function createScoreCard({ title, scores, sweep }) {
  const isAverage = (row) => row.class === "micro" || row.class === "macro";
  const [micro, macro] = scores.filter(isAverage);
  return html("section", { class: "card" }, html("h2", {}, title),
    createNote(`True positives: ${micro.tp}. False positives: ${micro.fp}. False negatives: ${micro.fn}. Ranges are 95% bootstrap intervals over documents.`),
    html("div", { class: "tiles" }, createMetricTile("Precision", micro, "precision"), createMetricTile("Recall", micro, "recall"),
      createMetricTile("Micro F1", micro, "f1"), createMetricTile("Macro F1", macro, "f1")),
    html("div", { class: "panels" }, createClassTable(scores.filter((row) => !isAverage(row))), createThresholdChart(sweep)));
}

// Returns the scored mentions, the categories on the matrix's axes, and a function from a mention to the name of its cell.
function buildMatrix() {
  const mentions = page.mentions.filter((row) => row.outcome != null);
  const counts = Map.groupBy(mentions.flatMap((row) => [row.gold_category, getCategory(row)]).filter((category) => category != null), (category) => category);
  const categories = [...counts.keys()].sort((a, b) => counts.get(b).length - counts.get(a).length).slice(0, maxMatrixSize).sort((a, b) => a.localeCompare(b));
  const listed = new Set(categories), toAxis = (category) => (category == null || listed.has(category) ? category : otherCategories);
  if (counts.size > maxMatrixSize) categories.push(otherCategories);
  return { mentions, categories, getCellName: (row) => formatCellName(toAxis(row.gold_category), isPredicted(row) ? toAxis(getCategory(row)) : null) };
}

const formatCellName = (gold, predicted) => `gold ${gold ?? "nothing"}, predicted ${predicted ?? "nothing"}`;

selectionFactories.set("matrix", (example) => {
  const { getCellName } = buildMatrix(), name = getCellName(example);
  return { name, test: (row) => isMention(row) && getCellName(row) === name };
});

function createConfusionCard() {
  const { mentions, categories, getCellName } = buildMatrix();
  if (!mentions.length) return null;
  const rowsByCell = Map.groupBy(mentions, getCellName), axis = [...categories, null];
  const renderCell = (gold, predicted) => {
    const title = formatCellName(gold, predicted), rows = rowsByCell.get(title);
    return html("td", {}, rows && createButton(String(rows.length), () => openSelection("matrix", rows[0]), {
      title, style: { "--hue": gold === predicted ? 210 : 8, "--lightness": formatPercent(0.96 - 0.34 * Math.log(rows.length) / Math.log(mentions.length + 1)) },
    }));
  };
  return html("section", { class: "card" }, html("h2", {}, "Confusion matrix"),
    createNote(`Rows are gold and columns are predicted. Overlapping spans are paired, so the diagonal includes wrong ${page.hasFindings ? "terms and " : ""}boundaries. Click a cell to read its mentions.`),
    html("div", { class: "matrix" }, html("table", {},
      html("thead", {}, html("tr", {}, html("td"), axis.map((category) => html("th", { scope: "col" }, html("span", {}, category ?? html("i", {}, "missed")))))),
      html("tbody", {}, axis.map((gold) => html("tr", {}, html("th", { scope: "row" }, gold ?? html("i", {}, "spurious")), axis.map((predicted) => renderCell(gold, predicted))))))));
}

function renderScores() {
  if (!getElement("scores").hasChildNodes()) replaceContent(getElement("scores"), page.charts.map(createScoreCard), createConfusionCard());
}
