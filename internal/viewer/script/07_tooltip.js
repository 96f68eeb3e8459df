// The tooltip, and the emphasis of related elements under the pointer or the focus.

let tooltipAnchor = null;

function showTooltip(anchor, content) {
  hideTooltip();
  tooltipAnchor = updateElement(anchor, { "aria-describedby": "tooltip" });
  replaceContent(getElement("tooltip"), content).hidden = false;
  positionTooltip();
}

function hideTooltip() {
  tooltipAnchor?.removeAttribute("aria-describedby");
  tooltipAnchor = null;
  getElement("tooltip").hidden = true;
}

// The position is relative to the page, so the tooltip scrolls with its anchor.
function positionTooltip() {
  if (!tooltipAnchor) return;
  const tooltip = getElement("tooltip"), box = tooltipAnchor.getBoundingClientRect();
  tooltip.style.left = "0";
  const fitsBelow = box.bottom + tooltip.offsetHeight + 8 < innerHeight;
  tooltip.style.left = `${scrollX + Math.max(4, Math.min(box.left, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - tooltip.offsetHeight - 6)}px`;
}

class EmphasisGroup {
  #elementsByRow = new Map();

  // Registers element as a rendering of rows, and attaches it.
  add(element, rows, renderTooltip) {
    for (const row of rows) {
      if (!this.#elementsByRow.has(row)) this.#elementsByRow.set(row, []);
      this.#elementsByRow.get(row).push(element);
    }
    return this.attach(element, rows, renderTooltip);
  }

  // Emphasizes element and every rendering of rows while element has the pointer or the focus.
  attach(element, rows, renderTooltip) {
    const setActive = (isActive) => () => {
      if (!isActive && element === document.activeElement) return;
      for (const other of [element, ...rows.flatMap((row) => this.#elementsByRow.get(row) ?? [])]) other.classList.toggle("active", isActive);
      if (isActive && renderTooltip) showTooltip(element, renderTooltip());
      else if (element === tooltipAnchor) hideTooltip();
    };
    // mousemove, unlike mouseenter, does not fire when the page scrolls under a resting pointer.
    const onmousemove = () => element.classList.contains("active") && (!renderTooltip || element === tooltipAnchor) || setActive(true)();
    return updateElement(element, { onmousemove, onfocus: setActive(true), onmouseleave: setActive(false), onblur: setActive(false) });
  }
}
