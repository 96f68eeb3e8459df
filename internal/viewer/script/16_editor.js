// The dialog that changes or adds a row. A control is {element, read}; read returns the values of its columns, "" for NULL.

const maxTermOptions = 8, maxOccurrenceOptions = 200;
const listDistinct = (values) => [...new Set(values)].filter((value) => value != null).sort();
const listLabels = () => listDistinct([...page.labels, ...allRows.flatMap((row) => [row.label, row.subject_label, row.object_label])]);
const listPredicates = () => listDistinct([...page.predicates, ...allRows.map((row) => row.predicate)]);
const createField = (title, control, className) => html("label", { class: joinClasses("editor-field", className) }, html("span", {}, title), control);
const createOption = (value, text, isSelected) => html("option", { value, selected: isSelected ? "" : null }, text);

function createSelectControl(column, title, choices, values) {
  const current = values[column] ?? choices[0], options = choices.includes(current) ? choices : [...choices, current];
  const select = html("select", { "aria-label": title }, options.map((choice) => createOption(choice, choice || "not stated", choice === current)));
  return { element: createField(title, select), read: () => ({ [column]: select.value }) };
}

function createTextControl(column, title, values, attributes = {}) {
  const input = html("input", { value: values[column] ?? "", autocomplete: "off", spellcheck: "false", ...attributes });
  return { element: createField(title, input), read: () => ({ [column]: input.value.trim() }) };
}

function createCheckboxControl(column, title, values) {
  const input = html("input", { type: "checkbox", checked: values[column] ? "" : null });
  return { element: html("label", { class: "editor-checkbox" }, input, title), read: () => ({ [column]: input.checked }) };
}

// A combobox over the ontology. The highlighted option is the value.
function createTermControl(values) {
  let matches = [], selectedIndex = 0;
  const list = html("ul", { id: "term-options", role: "listbox", tabindex: -1, "aria-label": "Terms" });
  const input = html("input", { role: "combobox", "aria-controls": "term-options", "aria-expanded": "true", "aria-autocomplete": "list",
    placeholder: "Name, synonym or id", autocomplete: "off", spellcheck: "false", oninput: () => search(input.value), onkeydown: moveSelection });

  function render() {
    replaceContent(list, matches.map(({ term, synonym }, index) =>
      html("li", { id: `term-option-${index}`, role: "option", "aria-selected": String(index === selectedIndex), onclick: () => select(index) },
        term.name, " ", html("span", { class: "secondary" }, term.id, synonym && ` · ${synonym}`))),
    !matches.length && html("li", { class: "secondary", role: "presentation" }, input.value ? "No term has these words." : "Type to search."));
    input.setAttribute("aria-activedescendant", matches.length ? `term-option-${selectedIndex}` : "");
    list.children[selectedIndex]?.scrollIntoView({ block: "nearest" });
  }
  function select(index) {
    selectedIndex = index;
    render();
    input.focus();
  }
  function moveSelection(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !matches.length) return;
    event.preventDefault();
    select((selectedIndex + step + matches.length) % matches.length);
  }
  function search(query) {
    matches = searchTerms(query, maxTermOptions);
    // Without a query, the current term comes first, followed by its parents and children.
    if (!query.trim() && values.concept_id) {
      const id = values.concept_id, parents = termsById.get(id)?.parents ?? [];
      matches = [{ term: { id, name: values.concept_name ?? id } }, ...parents.flatMap((parent) => termsById.get(parent) ?? []).map((term) => ({ term, synonym: "broader" })),
        ...[...termsById.values()].filter((term) => term.parents?.includes(id)).map((term) => ({ term, synonym: "narrower" }))];
    }
    selectedIndex = 0;
    render();
  }

  let isEdited = false;
  input.addEventListener("input", () => (isEdited = true));
  const suggest = (text) => isEdited || search((input.value = text));
  search("");
  return {
    element: html("div", { class: "full-width" }, createField("Term", input), list), suggest,
    read() {
      if (!matches.length) throw new Error("Choose a term. Search with fewer or other words.");
      return { concept_id: matches[selectedIndex].term.id, concept_name: matches[selectedIndex].term.name };
    },
  };
}

// Returns the sentences of doc that overlap [start, stop).
function findEvidence(doc, start, stop) {
  const segments = new Intl.Segmenter("en", { granularity: "sentence" }).segment(doc.text);
  const first = segments.containing(sliceText(doc, 0, start).length), last = segments.containing(sliceText(doc, 0, stop).length - 1);
  return doc.text.slice(first.index, last.index + last.segment.length).trim();
}

// Finds typed words in the text, which is how a keyboard user selects a span.
function createSpanControl(doc, onChange) {
  let spans = [];
  const select = html("select", { "aria-label": "Occurrence" }), toOffset = createOffsetConverter(doc.text);
  const input = html("input", { autocomplete: "off", spellcheck: "false", oninput() {
    const words = splitQuery(input.value).map(escapeRegExp);
    spans = !words.length ? [] : Array.from(doc.text.matchAll(new RegExp(words.join("\\s+"), "giu")).take(maxOccurrenceOptions),
      (match) => ({ start: toOffset(match.index), stop: toOffset(match.index + match[0].length) }));
    replaceContent(select, spans.map(({ start, stop }, index) => createOption(index, `…${sliceText(doc, Math.max(0, start - 25), stop + 25)}…`)));
    onChange(input.value);
  } });
  return {
    element: [createField("Words in the text", input), createField("Occurrence", select)],
    read() {
      if (!spans.length) throw new Error("These words are not in the text.");
      return describeSpan(doc, spans[select.value]);
    },
  };
}

const describeSpan = (doc, { start, stop }) => ({ fragments: [{ start, stop }], mention: sliceText(doc, start, stop), evidence: findEvidence(doc, start, stop) });

function createMentionControls(doc, values, hasTerm) {
  const has = (column) => page.mentionColumns.includes(column), termControl = hasTerm ? createTermControl(values) : null;
  if (values.mention && !values.concept_id) termControl?.suggest(values.mention);
  const spanControl = values.isNew && !values.fragments && createSpanControl(doc, (text) => termControl?.suggest(text));
  if (!hasTerm) {
    return [spanControl, has("label") && createSelectControl("label", "Label", listLabels(), values),
      has("concept_id") && [createTextControl("concept_id", "Concept id", values), createTextControl("concept_name", "Concept name", values)]];
  }
  return [spanControl, termControl,
    has("status") && createSelectControl("status", "Status", allowedValues.status, values),
    has("experiencer") && createSelectControl("experiencer", "Experiencer", allowedValues.experiencer, values),
    has("relative") && createTextControl("relative", "Relative", values),
    has("severity") && createSelectControl("severity", "Severity", ["", "borderline", "mild", "moderate", "severe", "profound"], values),
    has("laterality") && createSelectControl("laterality", "Laterality", ["", "left", "right", "bilateral", "unilateral"], values),
    has("onset") && createTextControl("onset", "Age at onset", values, { placeholder: "such as P2Y6M", pattern: "P(\\d+[YMWD])+", title: "An ISO 8601 duration, such as P4M" }),
    has("resolved") && createCheckboxControl("resolved", "Resolved", values)];
}

// Chooses the subject and the object of a new relation from the document's mentions.
function createArgumentControl(doc) {
  const mentions = listRows(doc.rows).filter((row) => row.fragments && !row.isRejected);
  const selects = roles.map((role, roleIndex) => html("select", { "aria-label": role }, mentions.map((row, index) =>
    createOption(index, `${row.mention} (${getCategory(row)}, at ${row.fragments[0].start})`, index === roleIndex))));
  return {
    element: [createField("Subject", selects[0]), createField("Object", selects[1])],
    read() {
      if (selects[0].value === selects[1].value) throw new Error("Choose two different mentions. Add a missing one first.");
      const values = Object.fromEntries(roles.flatMap((role, index) => {
        const row = mentions[selects[index].value];
        return [row.mention, row.label, row.fragments[0].start, row.fragments.at(-1).stop, row.concept_id, row.concept_name].map((value, i) => [role + argumentSuffixes[i], value]);
      }));
      return { ...values, evidence: findEvidence(doc, Math.min(values.subject_start, values.object_start), Math.max(values.subject_stop, values.object_stop)) };
    },
  };
}

function createRelationControls(doc, values) {
  const has = (column) => page.relationColumns.includes(column);
  return [values.isNew && createArgumentControl(doc),
    has("predicate") && createSelectControl("predicate", "Predicate", listPredicates(), values),
    has("direction") && createSelectControl("direction", "Direction", allowedValues.direction, values),
    !values.isNew && [createSelectControl("subject_label", "Subject’s label", listLabels(), values), createSelectControl("object_label", "Object’s label", listLabels(), values)],
    has("negated") && createCheckboxControl("negated", "Negated", values), has("speculative") && createCheckboxControl("speculative", "Speculative", values),
    !values.isNew && createCheckboxControl("isSwapped", "Swap subject and object", values)];
}

const swapArguments = (values) =>
  ({ ...values, ...Object.fromEntries(argumentSuffixes.flatMap((suffix) => [[`subject${suffix}`, values[`object${suffix}`]], [`object${suffix}`, values[`subject${suffix}`]]])) });

// Returns the changes that give `target` these values: an addition, a change, or an acceptance if nothing differs.
function buildChanges(target, values) {
  if (target.isNew || target.isAdded) {
    const columns = Object.fromEntries(Object.entries(pickColumns(values, mutableColumns)).filter(([, value]) => value !== false));
    const extent = columns.fragments && { start: columns.fragments[0].start, stop: columns.fragments.at(-1).stop };
    const change = createChange(target, "add", { ...target.doc.fields, ...extent, ...columns });
    if (change[0] === target.id) return [change];
    if (rowsById.get(change[0])?.some((row) => !row.isRemoved)) throw new Error("The document already has this row.");
    return target.isAdded ? [[target.id, undefined], change] : [change];
  }
  const original = target.original ?? target, normalize = (value) => (value === false ? "" : value ?? "");
  const changed = mutableColumns.filter((name) => normalize(values[name]) !== normalize(original[name]));
  // A name that belongs to the old concept must not stay beside a new id.
  if (changed.includes("concept_id") && !changed.includes("concept_name")) {
    values.concept_name = "";
    changed.push("concept_name");
  }
  return [changed.length ? createChange(target, "change", Object.fromEntries(changed.map((name) => [name, values[name] ?? ""]))) : createChange(target, "accept")];
}

// Opens the dialog for a row, or for {doc, type, isNew} with an optional span's values. onCommit gets the affected rows.
function openEditor(target, onCommit) {
  const hasTerm = isMention(target) && (target.isNew ? page.hasFindings : isFinding(target));
  const controls = (isMention(target) ? createMentionControls(target.doc, target, hasTerm) : createRelationControls(target.doc, target)).flat().filter(Boolean);
  const dialog = getElement("editor"), message = html("p", { class: "error", role: "alert" });
  const commit = () => {
    if (![...dialog.querySelectorAll("input")].every((input) => input.reportValidity())) return;
    let changes;
    try {
      const values = Object.assign(pickColumns(target, mutableColumns), ...controls.map((control) => control.read()));
      if (values.experiencer === "patient") values.relative = "";
      changes = buildChanges(target, values.isSwapped ? swapArguments(values) : values);
    } catch (error) {
      message.textContent = error.message;
      return;
    }
    dialog.close();
    onCommit(commitCorrections(changes));
  };
  const quote = isMention(target) ? target.mention : !target.isNew && describeRelation(target);
  dialog.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target.tagName === "BUTTON" || event.isComposing) return;
    // The row that gets the focus next must not receive this key.
    event.preventDefault();
    event.stopPropagation();
    commit();
  };
  replaceContent(dialog, html("h2", { id: "editor-title" }, `${target.isNew ? "Add" : "Change"} ${hasTerm ? "finding" : target.type}`),
    quote && html("blockquote", {}, renderInline(quote)), html("div", { class: "editor-fields" }, controls.map((control) => control.element)), message,
    html("div", { class: "editor-actions" }, createButton("Cancel", () => dialog.close(), { class: "button" }), createButton("Apply", commit, { class: "button primary" })));
  hideTooltip();
  dialog.showModal();
}
