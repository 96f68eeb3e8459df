"""Generates sentences of synthetic clinical notes and case reports."""

import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from train.data.markup import AnnotatedText, concatenate
from train.findings.phrases import PhraseSampler, pick_option

TEMPLATES = [line for line in Path(__file__).with_name("templates.txt").read_text().splitlines() if line[:1] not in "#"]
FILLERS = {
    "who": "He|She|The patient|Patient|The proband|Our patient|The child|The boy|The girl|The infant|"
    "Patient 2|Pt|This man",
    "kin": "mother|father|sister|brother|maternal aunt|cousin|grandfather|paternal grandmother|twin|son|daughter",
    "person": "boy|girl|man|woman|male|female|infant|child",
    "unit": "days|weeks|months|years",
    "test": "MRI|Brain MRI|CT|Ultrasound|Echocardiography|Radiographs|EEG|Skeletal survey|Fundoscopy|Biopsy|"
    "Blood tests|Audiometry|Chest X-ray|Karyotype|Exome sequencing|ECG|Urinalysis|Endoscopy|Metabolic screening",
    "service": "genetics|cardiology|neurology|physiotherapy|ophthalmology|audiology|orthopedics|nephrology|dietetics",
}


def generate_sentence(phrases: PhraseSampler, names: Mapping[str, Sequence[str]], rng: random.Random) -> AnnotatedText:
    """Fill a random template. names maps a kind, such as drug, to names that are not findings."""
    generators = {
        "F": phrases.sample_abnormal,
        "L": phrases.sample_list,
        "C": phrases.sample_clause,
        "D": phrases.sample_negated,
        "N": phrases.sample_normal,
    }
    parts: list[AnnotatedText | str] = []
    for i, part in enumerate(re.split(r"[{}]", rng.choice(TEMPLATES))):
        if i % 2 == 0:
            parts.append(part)
        elif part in generators:
            parts.append(generators[part](rng))
        elif part.startswith("D "):
            parts.append(phrases.sample_negated(rng, pick_option(part[2:], rng)))
        elif part in names:
            parts.append(rng.choice(names[part]))
        else:
            parts.append(str(rng.randint(2, 60)) if part == "n" else pick_option(FILLERS.get(part, part), rng))
    text = concatenate(parts)
    return AnnotatedText(text.text[0].upper() + text.text[1:], text.findings)
