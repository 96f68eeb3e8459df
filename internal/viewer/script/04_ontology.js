// The embedded ontology: ancestors for the summary, and search for the editor. It is empty until loadOntology resolves.

const termsById = new Map();
const ancestorCache = new Map();

async function loadOntology() {
  if (!page.ontology) return;
  const bytes = Uint8Array.from(atob(page.ontology), (character) => character.charCodeAt(0));
  const terms = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const term of terms) termsById.set(term.id, term);
  ancestorCache.clear();
}

// Returns id, followed by its ancestors.
function listAncestors(id) {
  if (!ancestorCache.has(id)) {
    const ancestors = new Set([id]);
    for (const ancestor of ancestors) for (const parent of termsById.get(ancestor)?.parents ?? []) ancestors.add(parent);
    ancestorCache.set(id, [...ancestors]);
  }
  return ancestorCache.get(id);
}

// Returns up to `limit` of {term, synonym} whose id, name or one synonym has every word of query. Shorter matches come first.
function searchTerms(query, limit) {
  const words = splitQuery(query), matches = [];
  if (!words.length) return matches;
  for (const term of termsById.values()) {
    term.surfaceForms ??= [term.name, term.id, ...(term.synonyms ?? [])].map((text) => ({ text, lowercase: text.toLowerCase() }));
    let best = null;
    term.surfaceForms.forEach(({ text, lowercase }, index) => {
      if (!words.every((word) => lowercase.includes(word))) return;
      const cost = text.length + (index ? 0.5 : 0) + (term.finding ? 0 : 100);
      if (!best || cost < best.cost) best = { term, cost, synonym: index > 1 ? text : null };
    });
    if (best) matches.push(best);
  }
  return matches.sort((a, b) => a.cost - b.cost).slice(0, limit);
}
