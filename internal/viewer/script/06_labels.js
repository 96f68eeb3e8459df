// How labels, statuses, attributes and evaluation outcomes are named and colored.

const glossary = new Map([
  ...Object.entries(page.glossary),
  ["present", "recorded as present"], ["uncertain", "suspected, not confirmed"],
  ["absent", "negated in the text"], ["normal", "the body part is described as normal"],
]);

// Statuses keep their colors from page to page. Labels take theirs in order of frequency.
const statusColors = new Map([
  ["present", { "--hue": 28, "--saturation": "95%", "--lightness": "87%" }],
  ["uncertain", { "--hue": 275 }],
  ["absent", { "--hue": 212 }],
  ["normal", { "--hue": 140, "--saturation": "48%" }],
]);
const otherExperiencerColor = { "--hue": 215, "--saturation": "10%" };
const hues = [28, 212, 135, 280, 180, 335, 68, 245];
const labelColors = new Map();

function getLabelColor(label) {
  if (!labelColors.has(label)) {
    const cycle = Math.floor(labelColors.size / hues.length), isMuted = cycle % 2 === 1;
    labelColors.set(label, { "--hue": hues[labelColors.size % hues.length] + 14 * cycle, "--saturation": isMuted ? "36%" : "78%", "--lightness": isMuted ? "80%" : "90%" });
  }
  return labelColors.get(label);
}
const getMentionColor = (mention) => (isAboutOther(mention) ? otherExperiencerColor : statusColors.get(mention.status) ?? getLabelColor(mention.label));

const createChip = (label, content = label, style = getLabelColor(label)) =>
  html("span", { class: "chip", style, title: [content !== label && label, glossary.get(label)].filter(Boolean).join(": ") || null }, content);
const createStatusChip = (status) => createChip(status, status, statusColors.get(status));

const durationUnits = { Y: "year", M: "month", W: "week", D: "day" };
const formatOnset = (duration) => (duration === "P0D" ? "at birth"
  : /^P(\d+[YMWD])+$/.test(duration) ? `at ${duration.match(/\d+./g).map((part) => formatCount(parseInt(part), durationUnits[part.at(-1)])).join(" ")}` : duration);

const describeExperiencer = (row) => isAboutOther(row) && (row.relative ?? "someone else’s");
const listAttributes = (row) => [
  describeExperiencer(row), row.severity, row.laterality, row.onset && `onset ${formatOnset(row.onset)}`, row.resolved && "resolved",
  row.negated && "negated", row.direction && `${row.direction === "positive" ? "↑" : "↓"} ${row.direction}`, row.speculative && "speculative",
].filter(Boolean);
const createAttributeBadges = (row) => listAttributes(row).map((text) => [" ", html("span", { class: "badge" }, text)]);

const outcomeNames = new Map([["parent", "broader term"], ["child", "narrower term"], ["unrelated", "unrelated term"]]);
const formatOutcome = (outcome) => outcomeNames.get(outcome) ?? outcome;

// Returns the gold value, for an error that pairs a prediction with a gold row.
function describeGold(row) {
  if (!isError(row) || row.outcome === "missed" || row.outcome === "spurious") return null;
  if (row.outcome === "wrong boundary") return `gold: “${row.gold_mention}”`;
  return `gold: ${row.outcome === "wrong status" ? row.gold_category : row.gold_name ?? row.gold_category}`;
}

const renderOutcome = (row) => row.outcome && [
  html("span", { class: isError(row) ? "outcome" : "outcome correct" }, formatOutcome(row.outcome)), " ", html("span", { class: "secondary" }, describeGold(row))];
