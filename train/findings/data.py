"""Training data: the physical-exam set, and prose generated from HPO or labelled by the dictionary."""

import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from train.common.engine import query
from train.data.abstracts import neuroscience, rare_disease, select_vocabulary
from train.data.exams import parse_annotated_row
from train.data.markup import KEYF, AnnotatedText, concatenate
from train.findings import notes
from train.findings.coordination import HEADING, CoordinationSampler
from train.findings.phrases import PhraseSampler

# Text counts per epoch, in addition to one pass over the exam observations.
AUGMENTED_EXAMS, NOTES, POSITIVE_SENTENCES, NEGATIVE_SENTENCES = 1000, 450, 520, 110
COORDINATED_EXAMS = 600  # per epoch of the second stage


def read_prose(data: Path) -> list[AnnotatedText]:
    """Read sentences of abstracts, labelled by the dictionary. Sentences with a negated finding are dropped."""
    rows = query(f"""
        WITH abstracts AS (
            {rare_disease(data)} UNION ALL ({neuroscience(data)} ORDER BY md5(abstract) LIMIT 500)
        ), sentences AS (
            SELECT DISTINCT unnest(string_split(
                regexp_replace(abstract, '([a-z)]\\.) ([A-Z])', '\\1' || chr(10) || '\\2', 'g'), chr(10))) AS text
            FROM abstracts
        ), labelled AS (
            SELECT text, phenotypes(text, model := 'fast') AS rows FROM sentences WHERE length(text) BETWEEN 30 AND 230)
        SELECT text, [{{fragments: p.fragments, label: '{KEYF}'}} FOR p IN rows] AS found FROM labelled
        WHERE NOT list_has_any([p.status FOR p IN rows], ['absent', 'normal']) ORDER BY text""")
    return [parse_annotated_row(row, complete=False) for row in rows]


def read_names(data: Path) -> dict[str, list[str]]:
    """Read short drug, gene and anatomy names, keyed by kind."""
    names = defaultdict(list)
    for row in query(f"""
        SELECT DISTINCT kind, CASE kind WHEN 'gene' THEN name ELSE lower(name) END AS name
        FROM {select_vocabulary(data)}
        WHERE kind IN ('drug', 'gene', 'anatomy')
            AND regexp_full_match(name, '[A-Za-z][A-Za-z0-9]{{3,14}}') ORDER BY ALL"""):
        names[row["kind"]].append(row["name"])
    return names


class TextSampler:
    """Samples and augments the texts of each epoch."""

    def __init__(self, exams: list[AnnotatedText], prose: list[AnnotatedText], names: dict[str, list[str]]) -> None:
        self.exams, self.names = exams, names
        self.coordination = CoordinationSampler(exams)
        self.positives = [text for text in prose for _ in range(min(len(text.findings), 4))]
        self.negatives = [text for text in prose if not text.findings]
        attested = {t.text[slice(*f.fragments[0])].strip() for t in exams + prose for f in t.find_isolated_findings()}
        self.phrases = PhraseSampler(sorted({p.lower() for p in attested if p[1:].islower() and len(p.split()) < 5}))

    def sample_epoch(self, rng: random.Random) -> list[AnnotatedText]:
        """Return the exam observations, plus augmented texts concatenated as in a note."""
        short = [self._augment(rng.choice(self.exams), rng) for _ in range(AUGMENTED_EXAMS)]
        short += [notes.generate_sentence(self.phrases, self.names, rng) for _ in range(NOTES)]
        prose = [self._replace_findings(text, 0.6, rng) for text in rng.choices(self.positives, k=POSITIVE_SENTENCES)]
        prose += rng.choices(self.negatives, k=NEGATIVE_SENTENCES)
        return (
            self.exams
            + _concatenate_randomly(short, [1, 1, 2, 3, 5], rng)
            + _concatenate_randomly(prose, [1, 2, 3], rng)
        )

    def sample_second_stage(self, rng: random.Random) -> list[AnnotatedText]:
        """Return half of a normal epoch, plus oversampled discontinuous findings (a seventh of the real ones)."""
        base_texts, discontinuous = (
            self.sample_epoch(rng),
            [e for e in self.exams if any(len(f.fragments) > 1 for f in e.findings)],
        )
        synthetic = [self.coordination.sample_observation(rng) for _ in range(COORDINATED_EXAMS)]
        synthetic += [self._augment(text, rng) for text in discontinuous]
        return [
            text.split_at_colons()
            for text in rng.sample(base_texts, len(base_texts) // 2)
            + _concatenate_randomly(synthetic, [1, 1, 1, 2], rng)
        ]

    def _replace_findings(self, text: AnnotatedText, probability: float, rng: random.Random) -> AnnotatedText:
        for finding in text.find_isolated_findings():
            if rng.random() < probability:
                text = text.splice(*finding.fragments[0], self.phrases.sample_abnormal(rng))
        return text

    def _augment(self, text: AnnotatedText, rng: random.Random) -> AnnotatedText:
        """Randomly replace findings, append an observation with the same heading, or remove the heading."""
        text = self._replace_findings(text, 0.25, rng)
        if not (heading := HEADING.match(text.text)):
            return text
        if rng.random() < 0.4:
            other = rng.choice([e for e in self.exams if e.text.startswith(heading[0].strip())])
            text = _merge_observations(text, other, len(heading[0].strip()), rng)
        if rng.random() < 0.15:
            return text.splice(0, heading.end(), AnnotatedText(""))
        if rng.random() < 0.15:
            return replace(text, text=heading[0].capitalize() + text.text[heading.end() :])
        return text


def _merge_observations(first: AnnotatedText, second: AnnotatedText, heading: int, rng: random.Random) -> AnnotatedText:
    start = first.text.rstrip() + ("" if first.text.rstrip().endswith(".") else rng.choice(",;."))
    shift = len(start) - heading
    shifted = [
        replace(f, fragments=tuple((a, b) if b <= heading else (a + shift, b + shift) for a, b in f.fragments))
        for f in second.findings
    ]
    if any(a < heading < b for f in second.findings for a, b in f.fragments):
        return first
    return AnnotatedText(start + second.text[heading:], first.findings + tuple(shifted))


def _concatenate_randomly(texts: list[AnnotatedText], sizes: list[int], rng: random.Random) -> list[AnnotatedText]:
    rng.shuffle(texts)
    documents = []
    while texts:
        size = rng.choice(sizes)
        document = concatenate(
            part for t in texts[:size] for part in (t, rng.choice(" \n") if t.text.endswith(".") else "\n")
        )
        if rng.random() < 0.03 and document.text.isascii():
            document = replace(document, text=rng.choice([document.text.upper(), document.text.lower()]))
        documents.append(document)
        del texts[:size]
    return documents
