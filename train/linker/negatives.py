"""Negative (non-phenotype) phrases. The caller drops those that contain a finding's name."""

import gzip
import json
import random
import re
import string
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from train.common.engine import query
from train.data.abstracts import rare_disease, select_vocabulary
from train.packaging.bundle import find_directory, read_file

# UMLS types that may be findings: finding, injury, pathologic function and their like.
FINDING_TYPES = {"T005", "T033", "T034", "T037", "T038", "T019", "T020", "T046", "T047", "T048", "T184", "T190", "T191"}
ACTIONS = "refer to|seen by|discussed with|admitted to|appointment with|letter sent to|transferred to|awaiting|consult"
SERVICES = "genetics|cardiology|neurology|the ward|physiotherapy|the family|audiology|ophthalmology|surgery|social work"
PARTS = "brain|chest|renal|cardiac|spine|abdominal|liver|skin|muscle|hip|eye|hearing|blood|urine|thyroid|bone marrow"
PROCEDURES = "mri|ct scan|ultrasound|x-ray|biopsy|surgery|examination|test|transplant|screening|imaging|function tests"
SUBJECTS = "patient|he|she|the child|mother|the family|we|baby"
PREDICATES = """is doing well|lives at home|attends school|was discharged|will return next month|agrees with the plan
|takes vitamins|was seen today|has two siblings|enjoys football|gave consent|arrived by car
|is up to date with vaccines|feels fine|works full time|was born at term|sleeps well|eats well|walks independently
|is happy and playful"""
REMARKS = """n / a|unknown|none|other|see above|see notes|not recorded|pending|tbd|yes|no|ok|test|healthy|well
|stable|improving|male|female|date of birth|family history|past medical history|chief complaint
|physical examination|review of systems|vital signs|blood pressure|heart rate|height|weight|head circumference
|temperature|routine visit|annual check up|medication refill|genetic testing|exome sequencing|karyotype
|variant of uncertain significance|de novo mutation|carrier|informed consent|speech therapy|well child visit
|no complaints|nothing to report"""


def sample_negatives(directory: Path, rng: random.Random) -> dict[str, list[str]]:
    """Return negative phrases, keyed by source."""

    def sample_column(sql: str, limit: int) -> list[str]:
        return [row["s"] for row in query(f"SELECT DISTINCT s FROM ({sql}) t(s) ORDER BY md5(s) LIMIT {limit}")]

    def sample_names(condition: str, limit: int) -> list[str]:
        return sample_column(
            f"SELECT name FROM {select_vocabulary(directory)} WHERE length(name) < 32 AND {condition}", limit
        )

    abstracts = sample_column(rare_disease(directory), 1500)
    forms = "(SELECT unnest([name] || synonyms) AS s FROM hpo_terms() WHERE finding)"
    part = "(?:Abnormality|Hypoplasia|Aplasia) of (?:the )?([a-z0-9 ]{3,24})$"
    parts = f"SELECT regexp_extract(s, '{part}', 1) FROM {forms}"
    concepts = sorted(set(_read_concepts(directory / "other-entities" / "medmentions.conll.gz")))
    return {
        "names": sample_names("kind = 'drug'", 2500)
        + sample_names("kind = 'technique'", 1500)
        + sample_names("kind NOT IN ('disease', 'anatomy')", 2500),
        "anatomy": sample_names("kind = 'anatomy'", 2000) + sample_column(parts, 2000),
        "syndromes": sample_names("kind = 'disease' AND regexp_full_match(name, '[A-Z][A-Za-z-]+ [Ss]yndrome')", 1200),
        "qualifiers": sample_column(
            "SELECT name FROM hpo_terms() WHERE NOT finding AND NOT obsolete AND length(name) < 32", 900
        ),
        "concepts": rng.sample(concepts, 8000),
        "abstracts": [_sample_ngram(rng.choice(abstracts), rng) for _ in range(14000)],
        "remarks": [
            *_split_choices(REMARKS),
            *(" ".join(pair) for pair in product(_split_choices(SUBJECTS), _split_choices(PREDICATES))),
        ],
        "words": rng.sample(_read_common_words(), 2500),
        "noise": [_generate_noise(rng) for _ in range(800)],
        "care": [
            " ".join(pair)
            for a, b in [(ACTIONS, SERVICES), (PARTS, PROCEDURES)]
            for pair in product(_split_choices(a), _split_choices(b))
        ],
    }


def _split_choices(text: str) -> list[str]:
    return [choice.strip() for choice in text.split("|")]


def _read_common_words() -> list[str]:
    vocabulary = json.loads(read_file(find_directory("hpo-linker"), "tokenizer.json"))["model"]["vocab"]
    return [word for word in vocabulary if word.isascii() and word.isalpha()]


def _generate_noise(rng: random.Random) -> str:
    letters = rng.choice([string.ascii_lowercase, string.digits, string.ascii_lowercase + string.digits])
    return " ".join("".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(rng.randint(1, 3)))


def _sample_ngram(text: str, rng: random.Random) -> str:
    words = rng.choice(re.split(r"[.,;:] ", text)).split()
    start = rng.randrange(len(words) or 1)
    return " ".join(words[start : start + rng.choice([1, 1, 2, 2, 3, 3, 4, 6])])


def _read_concepts(path: Path) -> Iterator[str]:
    words: list[str] = []
    with gzip.open(path, "rt") as file:
        for line in file:
            word, *tags = line.rstrip("\n").split("\t")
            tag = tags[-1] if tags else "O"
            if words and not tag.startswith("I-"):
                yield " ".join(words)
                words = []
            if tag != "O" and tag[2:] not in FINDING_TYPES:
                words.append(word)
