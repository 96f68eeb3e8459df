// The graph tab: the strongest asserted relations, with subjects on the left and objects on the right, so that no labels overlap.

const maxEdgeCount = 25, nodeSpacing = 30, nodeHeight = 23, averageCharacterWidth = 6.9;
const edgeColors = ["#1c62a8", "#c2610a", "#1f7a4d", "#8a4fb8", "#b3261e", "#0d8590", "#7a6a00", "#5a6675"];

// Orders each side by the mean position of its neighbors (the barycenter heuristic), which reduces crossings.
function layOutNodes(edges) {
  const sides = roles.map((role) => [...Map.groupBy(edges, (edge) => getArgumentKey(edge.example, role)).values()].map((nodeEdges) => {
    const node = { role, edges: nodeEdges, name: getArgumentName(nodeEdges[0].example, role), label: nodeEdges[0].example[`${role}_label`] };
    for (const edge of nodeEdges) edge[role] = node;
    return node;
  }));
  const assignPositions = (nodes) => nodes.forEach((node, index) => (node.position = (index + 0.5) / nodes.length));
  sides.forEach(assignPositions);
  for (let pass = 1; pass <= 8; pass++) {
    const getBarycenter = (node) => node.edges.reduce((sum, edge) => sum + edge[roles[(pass + 1) % 2]].position, 0) / node.edges.length;
    assignPositions(sides[pass % 2].sort((a, b) => getBarycenter(a) - getBarycenter(b)));
  }
  return sides;
}

function drawGraph(edges, width, getColor) {
  const sides = layOutNodes(edges), emphasis = new EmphasisGroup();
  const height = nodeSpacing * Math.max(...sides.map((nodes) => nodes.length)), nodeWidth = Math.min(250, 0.38 * width);
  const maxNameLength = Math.floor((nodeWidth - 12) / averageCharacterWidth), maxCount = edges[0].documentCount;
  const drawEdge = (edge) => {
    const description = `${edge.name}: ${formatCount(edge.documentCount, "document")}`, open = () => openSelection("relation", edge.example, 0);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open();
    };
    const d = `M${nodeWidth},${height * edge.subject.position} C${width / 2},${height * edge.subject.position} ${width / 2},${height * edge.object.position} ${width - nodeWidth},${height * edge.object.position}`;
    const directions = relationColumns.slice(1, 3).map(({ name, test }) => [name, countDocuments(edge.rows.filter(test))]).filter(([, count]) => count);
    return emphasis.add(svg("g", { class: "edge", role: "button", tabindex: 0, "aria-label": description, onclick: open, onkeydown },
      svg("path", { d, class: "hit-area" }), svg("path", { d, stroke: getColor(getPredicate(edge.example)), "stroke-width": 1.5 + 5 * (edge.documentCount - 1) / Math.max(maxCount - 1, 3) })),
    [edge], () => [renderInline(description), directions.map(([name, count]) => html("div", {}, `${name} in ${formatNumber(count)}`))]);
  };
  const drawNode = (node) => {
    const x = node.role === "subject" ? 0 : width - nodeWidth, y = height * node.position, name = Array.from(node.name.replace(/<\/?(i|em|strong)>/g, ""));
    const element = svg("g", { class: "node", style: getLabelColor(node.label) }, svg("title", {}, `${name.join("")} (${node.label ?? "unlabelled"})`),
      svg("rect", { x, y: y - nodeHeight / 2, width: nodeWidth, height: nodeHeight, rx: 5 }),
      svg("text", { x: x + nodeWidth / 2, y: y + 4.5 }, name.length > maxNameLength ? `${name.slice(0, maxNameLength - 1).join("")}…` : name.join("")));
    return emphasis.add(element, node.edges);
  };
  return svg("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Graph of relations" }, edges.map(drawEdge), sides.flat().map(drawNode));
}

function renderGraph() {
  const { rows, documentCount } = listCountedRows();
  const allEdges = groupRows(rows.filter((row) => isRelation(row) && isAsserted(row)), getRelationKey, describeRelation)
    .map((group) => ({ ...group, documentCount: countDocuments(group.rows), score: group.rows.reduce((best, row) => Math.max(best, row.score ?? 0), 0) }))
    .sort((a, b) => b.documentCount - a.documentCount || b.score - a.score);
  const edges = allEdges.slice(0, maxEdgeCount), predicates = [...new Set(edges.map((edge) => getPredicate(edge.example)))];
  const getColor = (predicate) => edgeColors[predicates.indexOf(predicate) % edgeColors.length];
  const legend = html("p", { class: "legend" }, predicates.map((predicate) => html("span", { style: { "--color": getColor(predicate) } }, predicate)));
  const card = html("section", { class: "card" }, html("h2", {}, "Strongest relations"),
    createNote(`${formatNumber(edges.length)} of ${formatCount(allEdges.length, "asserted relation")}, by number of documents and then by score. Subjects are on the left. A thicker edge has more documents; click it to read them.`), legend);
  replaceContent(getElement("graph"), card);
  if (edges.length) card.append(drawGraph(edges, Math.max(legend.clientWidth, 300), getColor));
  return documentCount;
}
