// Tables that fold their last rows and can be sorted.

// Returns a table of items, or null if there are none. A column is {name, render, isNumeric, width, getSortKey, class}; one that
// is empty in every row is omitted. `decorate` maps a <tr> to the nodes to insert. `state` keeps isExpanded and the sort order
// between renderings.
function createTable(columns, items, { caption, className, decorate = (element) => element, limit = Infinity, state = {} } = {}) {
  if (!items.length) return null;
  const usedColumns = columns.filter((column) => items.some((item) => (column.render(item) ?? "") !== ""));
  const getClass = (column) => joinClasses(column.isNumeric && "number", column.class);
  const renderRow = (item) => decorate(html("tr", {}, usedColumns.map((column) => html("td", { class: getClass(column) }, column.render(item)))), item);
  const container = html("div", { class: joinClasses("table", className) });

  function renderHeader(column) {
    const isSorted = state.sortColumn === column.name;
    const sort = () => {
      Object.assign(state, { sortColumn: column.name, isDescending: isSorted ? !state.isDescending : Boolean(column.isNumeric) });
      render();
      container.querySelector("[aria-sort] button").focus();
    };
    return html("th", { scope: "col", class: getClass(column), style: column.width && { width: column.width },
      "aria-sort": isSorted ? (state.isDescending ? "descending" : "ascending") : null },
    column.getSortKey ? createButton(column.name, sort, { class: "sort" }) : column.name);
  }

  function sortItems() {
    const getKey = usedColumns.find((column) => column.name === state.sortColumn)?.getSortKey;
    if (!getKey) return items;
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b) * (state.isDescending ? -1 : 1);
    return items.map((item) => [getKey(item), item]).sort((a, b) => compare(a[0], b[0])).map(([, item]) => item);
  }

  function render() {
    const visibleCount = state.isExpanded || items.length <= limit + 3 ? items.length : limit;
    const body = html("tbody", {}, sortItems().slice(0, visibleCount).map(renderRow));
    const expand = () => {
      const firstNewIndex = body.childElementCount;
      state.isExpanded = true;
      render();
      const firstNewRow = container.querySelector("tbody").children[firstNewIndex];
      if (!firstNewRow.hasAttribute("tabindex")) firstNewRow.tabIndex = -1;
      firstNewRow.focus({ preventScroll: true });
    };
    replaceContent(container,
      html("table", {}, caption && html("caption", {}, caption), html("thead", {}, html("tr", {}, usedColumns.map(renderHeader))), body),
      visibleCount < items.length && createButton(`Show the other ${formatNumber(items.length - visibleCount)}`, expand, { class: "link expand" }));
  }

  render();
  return container;
}
