"""The linker's training data, as the engine reads and tokenizes it."""

import pickle
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from train.common.engine import query, quote
from train.data.abstracts import select_vocabulary
from train.data.exams import is_held_out
from train.linker import negatives
from train.linker.substitutions import Phrase as Phrase

LAY_SYNONYMS_PATH = Path(__file__).with_name("wordings.txt")

# One item in this many is held out.
SYNONYM_HOLDOUT, LAY_SYNONYM_HOLDOUT, NEGATIVE_HOLDOUT = 25, 8, 30


@dataclass(frozen=True)
class Mention:
    """A phrase and its term id, which is None for a negative (non-phenotype) example."""

    words: Phrase
    term: str | None
    heading: Phrase = ()
    source: str = ""
    normal: bool = False

    def format_span(self) -> str:
        """Format the mention as an argument of hpo_normalize."""
        return " ".join((*self.heading, ":", *self.words) if self.heading else self.words)


@dataclass
class Term:
    """An HPO term. forms starts with its name; paraphrases come from outside the ontology."""

    forms: list[Phrase]
    definition: Phrase
    parents: list[str]
    children: list[str] = field(default_factory=list)
    paraphrases: list[Phrase] = field(default_factory=list)
    heading: Phrase = ()

    def compute_weight(self) -> int:
        """Return the sampling weight, which is higher for terms with many forms or an exam heading."""
        return min(len(self.forms) + len(self.paraphrases), 8) * (2 if self.heading else 1)


@dataclass
class Dataset:
    """The networks train on every field except held_out, which is for the rankers and evaluation."""

    terms: dict[str, Term]
    exam: list[Mention]
    lay_synonyms: list[Mention]
    negatives: list[Mention]
    held_out: list[Mention]


def tokenize_phrases(texts: Iterable[str]) -> list[Phrase]:
    """Tokenize texts as the engine does for the linker."""
    rows = query("SELECT _words(text::VARCHAR).keys AS words FROM texts", texts=({"text": text} for text in texts))
    return [tuple(w for w in row["words"] if w.isalnum() or w in "+/<>%") for row in rows]


def load_dataset(directory: Path, work: Path) -> Dataset:
    """Read the public data in directory, caching the result in work."""
    cache_path = work / "dataset.pickle"
    if not cache_path.exists():
        cache_path.write_bytes(pickle.dumps(_read_dataset(directory)))
    data: Dataset = pickle.loads(cache_path.read_bytes())
    return data


def _read_dataset(directory: Path) -> Dataset:
    terms, synonyms = read_terms()
    exam = _read_exam_mentions(directory / "physical-exam" / "train.tsv")
    data = Dataset(
        terms, [m for m, held in exam if m.term and not held], [], [], synonyms + [m for m, held in exam if held]
    )
    data.held_out += _read_prose_mentions(directory)
    term_by_form = {form: key for key, term in terms.items() for form in term.forms}
    for mention in _read_lay_synonyms(term_by_form | {m.words: m.term for m in synonyms if m.term}):
        held = is_held_out(mention.format_span(), LAY_SYNONYM_HOLDOUT)
        (data.held_out if held else data.lay_synonyms).append(mention)
    held_out_forms = {m.words for m in data.held_out if m.source in ("synonyms", "written")}
    for key, words in _read_paraphrases(directory, term_by_form):
        if words not in term_by_form and words not in held_out_forms and words not in terms[key].paraphrases:
            terms[key].paraphrases.append(words)
    _assign_headings(terms, data.exam)
    findings = {
        *term_by_form,
        *held_out_forms,
        *(m.words for m in data.lay_synonyms),
        *(m.words for m, _ in exam if m.term and len(m.words) > 1),
    }
    findings |= {words for term in terms.values() for words in term.paraphrases}
    data.negatives = [m for m, held in exam if not m.term and not held and not _contains_any(m.words, findings)]
    for source, texts in negatives.sample_negatives(directory, random.Random(0)).items():
        for words in dict.fromkeys(tokenize_phrases(texts)):
            if words and not _contains_any(words, findings):
                held = is_held_out(" ".join(words), NEGATIVE_HOLDOUT)
                (data.held_out if held else data.negatives).append(Mention(words, None, source=source))
    return data


def _contains_any(words: Phrase, findings: set[Phrase]) -> bool:
    parts = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
    return any(part in findings or (*part[:-1], part[-1].removesuffix("s")) in findings for part in parts)


def read_terms() -> tuple[dict[str, Term], list[Mention]]:
    """Return the built-in HPO release's findings, and their held-out synonyms."""
    rows = query(
        """SELECT id, [name] || coalesce(synonyms, []) AS forms, definition, parents
        FROM hpo_terms() WHERE finding ORDER BY id"""
    )
    tokenized = iter(
        tokenize_phrases(text for row in rows for text in [(row["definition"] or "").split(". ")[0], *row["forms"]])
    )
    terms, held_out = {}, []
    for row in rows:
        definition, (name, *synonyms) = next(tokenized), dict.fromkeys([next(tokenized) for _ in row["forms"]])
        held = [words for words in synonyms if is_held_out(" ".join(words), SYNONYM_HOLDOUT)]
        held_out += [Mention(words, row["id"], source="synonyms") for words in held]
        terms[row["id"]] = Term([name, *(words for words in synonyms if words not in held)], definition, row["parents"])
    for key, term in terms.items():
        term.parents = [parent for parent in term.parents if parent in terms]
        for parent in term.parents:
            terms[parent].children.append(key)
    return terms, held_out


def _read_exam_mentions(path: Path) -> list[tuple[Mention, bool]]:
    """Return the mentions and the clauses without one, each with whether its observation is held out."""
    rows = query(
        f"""CREATE TABLE docs AS SELECT doc_id, text, regexp_extract(text, '^([A-Z ]+):', 1) AS heading
            FROM read_documents({quote(path)});
        CREATE TABLE gold AS FROM read_mentions({quote(path)});
        SELECT doc_id, heading, mention, hpo_resolve(concept_id) AS term, status = 'normal' AS normal
        FROM gold JOIN docs USING (doc_id) WHERE term IN (SELECT id FROM hpo_terms() WHERE finding)
        UNION ALL
        SELECT doc_id, heading, unnest(regexp_split_to_array(text[length(heading) + 2:], '[.,;]')), NULL, false
        FROM docs ANTI JOIN gold USING (doc_id) ORDER BY ALL"""
    )
    tokenized = zip(
        rows, tokenize_phrases(r["mention"] for r in rows), tokenize_phrases(r["heading"] for r in rows), strict=True
    )
    return [
        (Mention(words, row["term"], heading, "exam", row["normal"]), is_held_out(row["doc_id"]))
        for row, words, heading in tokenized
        if words and (row["term"] or (len(words) < 8 and not {"no", "normal", "without"} & set(words)))
    ]


def _read_lay_synonyms(term_by_form: dict[Phrase, str]) -> list[Mention]:
    """Read the lay synonyms in wordings.txt that the ontology lacks."""
    lines = [line.split(": ") for line in LAY_SYNONYMS_PATH.read_text().splitlines() if not line.startswith("#")]
    pairs = [(name, form) for name, forms in lines for form in forms.split("; ")]
    tokenized = zip(
        tokenize_phrases(name for name, _ in pairs), tokenize_phrases(form for _, form in pairs), strict=True
    )
    return [
        Mention(words, term_by_form[name], source="written") for name, words in tokenized if words not in term_by_form
    ]


def _read_prose_mentions(directory: Path) -> list[Mention]:
    paths = ", ".join(quote(directory / name) for name in ("gsc-plus/GSCplus_dev_gold.tsv", "omim"))
    rows = query(
        f"""SELECT DISTINCT mention, hpo_resolve(concept_id) AS term FROM read_mentions([{paths}])
        WHERE term IN (SELECT id FROM hpo_terms() WHERE finding) ORDER BY ALL"""
    )
    tokenized = zip(rows, tokenize_phrases(row["mention"] for row in rows), strict=True)
    return [Mention(words, row["term"], source="prose") for row, words in tokenized if words]


def _read_paraphrases(directory: Path, term_by_form: dict[Phrase, str]) -> Iterable[tuple[str, Phrase]]:
    """Yield the names and mentions of each disease whose names match exactly one term."""
    rows = query(
        f"""SELECT id, name FROM {select_vocabulary(directory)}
        WHERE kind = 'disease' AND NOT regexp_matches(name, '[,(]|NOS')
        UNION SELECT 'MESH:' || replace(concept_id, 'MESH:', ''), mention
        FROM read_mentions({quote(directory / "bc5cdr/*.gz")})
        WHERE label = 'Disease' AND regexp_full_match(concept_id, '(MESH:)?D\\d+') AND mention <> upper(mention)
        ORDER BY ALL"""
    )
    diseases = defaultdict(list)
    for row, words in zip(rows, tokenize_phrases(row["name"] for row in rows), strict=True):
        diseases[row["id"]].append(words)
    for names in diseases.values():
        matched = {term_by_form[words] for words in names if words in term_by_form}
        if len(matched) == 1:
            yield from ((key, words) for key in matched for words in names if 0 < len(words) < 7)


def _assign_headings(terms: dict[str, Term], exam: Sequence[Mention]) -> None:
    """Assign each term the most frequent exam heading of itself or a close relative."""
    votes: dict[str, Counter[Phrase]] = defaultdict(Counter)
    for mention in exam:
        assert mention.term
        for key in [mention.term, *terms[mention.term].parents]:
            votes[key][mention.heading] += 1
    for key, term in terms.items():
        for relative in [key, *term.parents]:
            if relative in votes:
                term.heading = votes[relative].most_common(1)[0][0]
                break
