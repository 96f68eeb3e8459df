// A document's text with its highlights. The text nodes of the result concatenate to exactly the text, so a selection maps to offsets.

// Returns a function from a UTF-16 index of text to a code point offset.
function createOffsetConverter(text) {
  if (!/[\uD800-\uDFFF]/.test(text)) return (index) => index;
  const offsets = new Uint32Array(text.length + 1);
  let index = 0, offset = 0;
  for (const character of text) offsets.fill(++offset, index + 1, (index += character.length) + 1);
  return (position) => offsets[position];
}

// Returns the ranges {start, stop, className} of text that have a style: search matches, and paired inline tags such as <i>…</i>,
// which PubMed leaves in abstracts. The tags themselves are hidden, not removed, since offsets count them.
function findStyledRanges(text, searchWords) {
  const toOffset = createOffsetConverter(text), ranges = [], openTags = new Map();
  const addRange = (start, stop, className) => ranges.push({ start: toOffset(start), stop: toOffset(stop), className });
  for (const { 0: tag, 1: slash, 2: name, index } of text.matchAll(/<(\/?)(i|b|u|em|strong|sub|sup)>/g)) {
    if (!slash) openTags.set(name, index);
    else if (openTags.has(name)) {
      const start = openTags.get(name);
      addRange(start, start + tag.length - 1, "markup");
      addRange(index, index + tag.length, "markup");
      addRange(start, index, `inline-${name}`);
      openTags.delete(name);
    }
  }
  for (const word of searchWords) for (const match of text.matchAll(new RegExp(escapeRegExp(word), "giu"))) addRange(match.index, match.index + match[0].length, "match");
  return ranges;
}

// Cuts [start, stop) at the edges of ranges, and yields each segment with the ranges that cover it, the shortest first.
function* splitIntoSegments(ranges, start, stop) {
  const clipped = ranges.filter((range) => range.start < range.stop && range.start < stop && range.stop > start);
  const opening = Map.groupBy(clipped, (range) => Math.max(range.start, start));
  const edges = [...new Set([start, stop, ...opening.keys(), ...clipped.map((range) => Math.min(range.stop, stop))])].sort((a, b) => a - b);
  let covering = [];
  for (let i = 0; i + 1 < edges.length; i++) {
    covering = covering.filter((range) => range.stop > edges[i]).concat(opening.get(edges[i]) ?? []).sort((a, b) => a.stop - a.start - (b.stop - b.start));
    yield { start: edges[i], stop: edges[i + 1], covering };
  }
}

function applyStyles(text, ranges) {
  const classes = joinClasses(...new Set(ranges.map((range) => range.className)));
  return classes ? html("span", { class: classes }, text) : text;
}

// Renders a short string, such as a mention or its evidence. It may hold one tag of a pair, which is dropped.
function renderInline(text, searchWords = []) {
  if (!text) return text;
  const codePoints = Array.from(text);
  return [...splitIntoSegments(findStyledRanges(text, searchWords), 0, codePoints.length)].map(({ start, stop, covering }) =>
    applyStyles(codePoints.slice(start, stop).join("").replace(/<\/?(i|em|strong)>/g, ""), covering));
}

function renderMentionTooltip(mention) {
  const category = getCategory(mention);
  const lines = [
    [mention.concept_name !== mention.mention && mention.concept_name, mention.concept_id],
    [[category, glossary.get(category)].filter(Boolean).join(": "), ...listAttributes(mention), mention.score != null && `score ${formatScore(mention.score)}`],
    [formatOutcome(mention.outcome), describeGold(mention), mention.isRejected && "rejected"],
  ];
  return html("div", {}, html("b", {}, renderInline(mention.mention)), lines.map((parts) => html("div", {}, renderInline(parts.filter(Boolean).join(" · ")))));
}

// A status or an error is always spelled out after its mention, so that no information depends on color alone.
function createTags(mention) {
  const createTag = (className, text) => text && html("span", { class: `tag ${className}`, "data-text": text });
  return mention.isRejected ? [] : [
    createTag("name", isFinding(mention) ? mention.concept_name ?? mention.concept_id : mention.label),
    createTag("status", mention.status !== "present" && mention.status),
    createTag("status", describeExperiencer(mention)),
    createTag("error", isError(mention) && formatOutcome(mention.outcome)),
  ];
}

const createFragmentMarker = (text) => html("span", { class: "fragment-marker", "data-text": text });

// The shortest fragment over a segment colors it. The fragments of one mention carry the same number from fragmentNumbers, and a
// dotted line joins them. `excerpt`, if given, is the {start, stop} to render.
function renderText(doc, mentions, { fragmentNumbers, emphasis, searchWords, excerpt }) {
  const length = getCodePoints(doc).length, { start: textStart, stop: textStop } = excerpt ?? { start: 0, stop: length };
  const ranges = [
    ...findStyledRanges(doc.text, searchWords), { start: 0, stop: doc.title_length ?? 0, className: "title" },
    ...mentions.flatMap((mention) => (mention.fragments ?? []).flatMap(({ start, stop }, index, fragments) => [
      { start, stop: Math.min(stop, length), mention, isLast: index === fragments.length - 1 },
      { start: stop, stop: fragments[index + 1]?.start ?? stop, className: "gap" }])),
  ];
  const container = html("div", { class: joinClasses("text", textStart > 0 && "clipped-start", textStop < length && "clipped-end"), dir: "auto", "data-start": textStart });
  for (const { start, stop, covering } of splitIntoSegments(ranges, textStart, textStop)) {
    const fragments = covering.filter((range) => range.mention), ending = fragments.filter((range) => range.stop === stop);
    let node = applyStyles(sliceText(doc, start, stop), covering.filter((range) => range.className && !(fragments.length && range.className === "gap")));
    if (fragments.length) {
      const covered = fragments.map((range) => range.mention), top = covered.find((mention) => !mention.isRejected) ?? covered[0];
      const isFirst = fragments.some((range) => range.start === start);
      const classes = joinClasses(isFirst && "first", ending.length && "last", covered.length > 1 && "shared", !isPredicted(top) && "missed", top.isRejected && "rejected");
      const mark = html("mark", { class: classes, style: getMentionColor(top), tabindex: isFirst ? 0 : null, onclick: () => focusReviewRow(top) }, node);
      node = emphasis.add(mark, covered, () => covered.map(renderMentionTooltip));
    }
    const numbers = ending.map((range) => fragmentNumbers.get(range.mention)).filter(Boolean).sort((a, b) => a - b).join(",");
    updateElement(container, {}, node, numbers && createFragmentMarker(numbers), ending.filter((range) => range.isLast).map((range) => createTags(range.mention)));
  }
  return container;
}
