"""Builds a bundle's concept table from the concept ids of its training mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from train.common.engine import Row, query, quote
from train.data.recipe import Recipe, Source
from train.joint.run import Corpus
from train.packaging import bundle

CURIE = re.compile(r"[A-Za-z][\w.]*:[\w.-]+")
# Numbers, numerals and single letters distinguish type 1 from type 2, and vitamin C from vitamin D.
DISCRIMINATORS = re.compile(r"\d+|[α-ω]|\b(?:[ivx]+|(?<!')[a-z]|alpha|beta|gamma|non|anti|and|or|without)\b")
SHORT_FORM = re.compile(r"[A-Za-z]?[A-Z][A-Za-z]{0,3}")
GENERIC_WORD = re.compile(
    r"(?:disorder|disease|condition|symptom|like|behaviou?r|group|subject|model|composition|supplement(?:ation)?|treatment|analysi)s?"
)
RANKS = re.compile(r"\b(?:genus|genera|family|phylum|order|class|spp?|species|genes?)\b|[\W_]")


@dataclass
class SurfaceForm:
    """Counts over the mentions that share a normalized key."""

    documents: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by concept
    spellings: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)

    @property
    def label(self) -> str:
        """The most frequent label."""
        return self.labels.most_common(1)[0][0]

    @cached_property
    def text(self) -> str:
        """The most frequent spelling. Capitalized ones are down-weighted, since they may only start a sentence."""
        return max(sorted(self.spellings), key=lambda s: self.spellings[s] * (1 if s[0].isupper() else 3))


def _read_named_mentions(directory: Path, source: Source) -> list[Row]:
    return query(f"""
        SELECT doc_id, m.label, m.concept_id, n.* FROM (
            SELECT doc_id, unnest(mentions) AS m, unnest(_namings(text, mentions, {quote(directory.resolve())})) AS n
            FROM ({source.select("documents")}) JOIN (
                SELECT doc_id, list({{start: start, stop: stop, label: label, concept_id: concept_id}}) AS mentions
                FROM ({source.select("mentions")}) WHERE concept_id IS NOT NULL GROUP BY doc_id
            ) USING (doc_id))""")


def _get_last_stem(text: str) -> str:
    """Return the stem of the last non-generic word in text."""
    words = [word for word in re.findall(r"\w\w+", text.replace("mouse", "mice")) if not GENERIC_WORD.fullmatch(word)]
    return str(words[-1].removesuffix("s")[:6]) if words else ""


def _is_synonym(form: SurfaceForm, main: SurfaceForm, concept: str, recipe: Recipe) -> bool:
    """Report whether form is a synonym of main. Gold ids often merge related concepts, such as mice and rats."""
    text, name = form.text.lower(), main.text.lower()
    if form.label in recipe.exact_labels:
        return RANKS.sub("", text) == RANKS.sub("", name)
    if set(DISCRIMINATORS.findall(text)) != set(DISCRIMINATORS.findall(name)) or _get_last_stem(text) != _get_last_stem(
        name
    ):
        return False
    same_words = all(
        _get_last_stem(word) in (_get_last_stem(other) for other in name.split())
        for word in text.split()
        if _get_last_stem(word)
    )
    if not _get_last_stem(name):
        return same_words and text[-5:] == name[-5:]
    return same_words or len(form.documents[concept]) >= 2 or f" {text}".endswith(f" {name}")


def _is_head(key: str, concept: str, forms: dict[str, SurfaceForm], recipe: Recipe) -> bool:
    """Report whether the gold labels keep concept when modifiers precede the form at key."""
    head = forms[key]
    if head.label in recipe.exact_labels or not _get_last_stem(head.text.lower()):
        return False
    ending = f" {head.text.lower().removesuffix('s')}"
    kept = [concept in w.documents for w in forms.values() if w.text.lower().removesuffix("s").endswith(ending)]
    if head.label in recipe.broad_labels:
        return 2 * sum(kept) >= len(kept)
    return len(kept) >= 2 and sum(kept) >= 0.7 * len(kept)


def build_stanzas(mentions: Iterable[Row], recipe: Recipe) -> str:
    """Return the OBO stanzas for mentions. Each concept is named by its most frequent surface form."""
    forms: defaultdict[str, SurfaceForm] = defaultdict(SurfaceForm)
    for row in mentions:
        if CURIE.fullmatch(row["concept_id"]):
            form = forms[row["key"]]
            form.documents[row["concept_id"]].add(row["doc_id"])
            form.spellings[row["spelled"]] += 1
            form.labels[row["label"]] += 1
    keys_by_concept, abbreviations = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for key, form in sorted(forms.items()):
        votes = {concept: len(documents) for concept, documents in sorted(form.documents.items())}
        best = max(votes, key=votes.__getitem__)
        if SHORT_FORM.fullmatch(key):
            # An undefined abbreviation is ambiguous: keep it only if several documents agree on one concept.
            abbreviations[best] += [key] * (len(key) > 2 and len(votes) == 1 and votes[best] >= 2)
        elif key and 2 * votes[best] >= sum(votes.values()):
            keys_by_concept[best].append(key)
    stanzas = []
    for concept, keys in sorted(keys_by_concept.items()):
        main, *others = sorted(keys, key=lambda key: (-len(forms[key].documents[concept]), len(key)))
        synonyms = [key for key in others if _is_synonym(forms[key], forms[main], concept, recipe)]
        # "Microbiota" may mean the gut's, but "oral microbiota" does not.
        heads = [key for key in [main, *synonyms] if key.endswith(main) and _is_head(key, concept, forms, recipe)]
        lines = [f"id: {concept}", f"name: {_escape(forms[main].text)}"]
        lines += [
            f'synonym: "{_escape(forms[key].text)}" EXACT []'
            for key in synonyms + abbreviations[concept]
            if key not in heads
        ]
        lines += [f'synonym: "{_escape(forms[key].text)}" EXACT head []' for key in heads]
        stanzas.append("\n[Term]\n" + "\n".join(lines) + "\n")
    return "".join(stanzas)


def add_table(directory: Path, corpus: Corpus) -> None:
    """Add concepts.obo to a bundle, for the labels that have ids in its sources and no vocabularies."""
    if set(corpus.recipe.labels) <= set(corpus.recipe.vocabularies) and corpus.recipe.vocabularies:
        return
    excluded = {example.doc_id for example in corpus.validation}
    rows = (row for source in corpus.get_reference_sources() for row in _read_named_mentions(directory, source))
    rows = (row for row in rows if row["doc_id"] not in excluded and row["label"] not in corpus.recipe.vocabularies)
    if stanzas := build_stanzas(rows, corpus.recipe):
        bundle.add_file(directory, "concepts.obo", f"format-version: 1.2\n{stanzas}".encode())


def _escape(text: str) -> str:
    return re.sub(r'([\\"!{}])', r"\\\1", text)


def describe_accuracy(directory: Path, dev: Source) -> str:
    """Return a model card sentence on linking accuracy for dev's gold spans, or "" if none is linked."""
    rows = _read_named_mentions(directory, dev)
    linked = [row for row in rows if row["linked"]]
    if not linked:
        return ""
    # PubTator files leave out the prefix of an id.
    correct_count = sum(row["concept_id"] in (row["linked"], row["linked"].partition(":")[2]) for row in linked)
    accuracy = correct_count / len(linked)
    return f" Of dev's gold spans, {len(linked) / len(rows):.1%} get an id, and {accuracy:.1%} of those ids are gold's."
