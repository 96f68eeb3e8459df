"""Data augmentation for mentions."""

import random
import re
import string

from train.linker.data import Dataset, Mention, Phrase
from train.linker.substitutions import Substitutions

PREMODIFIERS = (
    "mild|mildly|slight|slightly|bilateral|left|right|severe|marked|some|somewhat|very|significant|moderate|subtle"
    "|a|l|r"
)
POSTMODIFIERS = "bilaterally|noted|on the left|on right|present|b / l|is seen"
COPULAS = ["", "", "is", "are", "appear", "appears", "was", "were", "with", "slightly", "somewhat"]
PROSE_MODIFIERS = (
    "history of|episodes of|evidence of|signs of|presence of|congenital|progressive|isolated|multiple|variable|profound"
)
ABNORMALITIES = (
    "anomalies abnormalities malformations defects changes manifestations involvement problems disorders findings"
)
PREFIXES = "over under up down pre post mid hyper hypo infra supra eye ear finger toe low non".split()  # noqa: SIM905
SIDES = ["left", "right"]
MAX_DEFINITION_WORDS = 16
# Groups of near-synonyms in finding names.
SYNONYM_GROUPS = """broad wide widened|narrow thin narrowed|short shortened|long elongated|large big enlarged
|small tiny little|hypoplastic underdeveloped|hypoplasia underdevelopment|absent missing
|decreased reduced diminished low|prominent protruding|increased elevated raised high
|abnormality anomaly abnormalities anomalies malformation defects|flat flattened
|abnormal unusual atypical malformed dysmorphic|thick thickened|pointed pointy|delayed late|fused joined
|curved bowed|5th fifth|4th fourth|3rd third|2nd second|1st first|eyelashes lashes|eyebrow eyebrows brows
|eyelid eyelids lids|foot feet|tooth teeth|helix helices|nares nostrils|hallux halluces|phalanx phalanges
|renal kidney|cardiac heart|hepatic liver|ocular eye|nasal nose|cutaneous skin|pulmonary lung|facial face
|muscular muscle|tumor tumour tumors neoplasm|limb extremity|limbs extremities|impaired poor
|impairment dysfunction deficit|circulating serum plasma blood|concentration level levels"""
ALTERNATIVES = {w: [x for x in group.split() if x != w] for group in SYNONYM_GROUPS.split("|") for w in group.split()}
ALTERNATIVES["unilateral"] = SIDES * 3
ENDINGS = [
    *[("ia", "ic"), ("aly", "alic"), ("osis", "otic"), ("plasia", "plastic"), ("trophy", "trophic")],
    *[("pathy", "pathic"), ("ation", "ated"), ("ening", "ened"), ("metry", "metric"), ("ing", "ed"), ("y", "ies")],
    ("oma", "omata"),
]
SPELLINGS = [
    *[("ph", "f"), ("em", "aem"), ("ed", "oed"), ("es", "oes")],
    *[("or", "our"), ("iz", "is"), ("y", "i"), ("ll", "l")],
]
ABNORMAL_PART = re.compile(r"abnormality of (?:the )?(.+)|abnormal (.+?)(?: morphology)?")


class Augmenter:
    """Augments surface forms, rejecting results that match another term."""

    def __init__(self, data: Dataset) -> None:
        self.terms = data.terms
        self.keys, self.weights = list(data.terms), [term.compute_weight() for term in data.terms.values()]
        self.term_by_bag = {_to_bag_of_words(words): key for key, term in data.terms.items() for words in term.forms}
        substitute = Substitutions(term.forms for term in data.terms.values()).apply
        self.transforms = (
            3 * [substitute] + 2 * [_reorder, _qualify, _replace_synonym, _inflect] + [_generalize, _misspell, _respace]
        )

    def sample_terms(self, count: int, rng: random.Random) -> list[str]:
        """Sample count term ids by weight."""
        return rng.choices(self.keys, self.weights, k=count)

    def sample_mention(self, key: str, rng: random.Random) -> Mention:
        """Sample a synthetic mention of the term key."""
        term, draw = self.terms[key], rng.random()
        if draw < 0.08 and 0 < len(term.definition) <= MAX_DEFINITION_WORDS:
            return Mention(term.definition, key)
        words = rng.choice(term.paraphrases if term.paraphrases and draw < 0.5 else term.forms)
        if rng.random() < 0.35 + 0.6 / (len(term.forms) + len(term.paraphrases)):
            words = self.perturb(key, words, rng)
        if term.heading and rng.random() < 0.08:
            words = _rewrite_as_normal(words, rng)
        return Mention(words, key, term.heading if rng.random() < 0.4 else ())

    def augment_mention(self, mention: Mention, rng: random.Random) -> Mention:
        """Randomly perturb a labelled mention or drop its heading."""
        words = mention.words
        if mention.term and not mention.normal and rng.random() < 0.35:
            words = self.perturb(mention.term, words, rng)
        return Mention(words, mention.term, mention.heading if rng.random() < 0.65 else ())

    def perturb(self, key: str, words: Phrase, rng: random.Random) -> Phrase:
        """Apply one or two meaning-preserving transforms."""
        remaining = rng.choice([1, 1, 2])
        for transform in rng.sample(self.transforms, len(self.transforms)):
            changed = transform(words, rng)
            if changed != words and self.term_by_bag.get(_to_bag_of_words(changed), key) == key:
                words, remaining = changed, remaining - 1
                if not remaining:
                    break
        return words


def _to_bag_of_words(words: Phrase) -> Phrase:
    return tuple(sorted("unilateral" if w in SIDES else w.removesuffix("s") for w in words if w not in ("of", "the")))


def _generalize(words: Phrase, rng: random.Random) -> Phrase:
    """Rewrite "abnormality of X" with another generic noun, as prose does."""
    if match := ABNORMAL_PART.fullmatch(" ".join(words)):
        part, noun = (match[1] or match[2]).split(), rng.choice(ABNORMALITIES.split())
        return (*part, noun) if rng.random() < 0.7 else (noun, "of", "the", *part)
    return words


def _respace(words: Phrase, rng: random.Random) -> Phrase:
    choices = [(*words[:i], w + words[i + 1], *words[i + 2 :]) for i, w in enumerate(words[:-1]) if w in PREFIXES]
    for i, word in enumerate(words):
        splits = [(p, word.removeprefix(p)) for p in PREFIXES if word.startswith(p) and len(word) > len(p) + 3]
        choices += [(*words[:i], *split, *words[i + 1 :]) for split in splits]
    return rng.choice(choices) if choices else words


def _reorder(words: Phrase, rng: random.Random) -> Phrase:
    if "of" in words[1:-1]:
        index = words.index("of")
        return (*(w for w in words[index + 1 :] if w != "the"), *words[:index])
    if not 1 < len(words) < 5:
        return words
    if rng.random() < 0.3:
        return (words[-1], "of", "the", *words[:-1])
    return (*words[1:], *rng.choice(COPULAS).split(), words[0])


def _qualify(words: Phrase, rng: random.Random) -> Phrase:
    if rng.random() < 0.8:
        return (
            *rng.choice(rng.choice([PREMODIFIERS, PREMODIFIERS, PREMODIFIERS, PROSE_MODIFIERS]).split("|")).split(),
            *words,
        )
    return (*words, *rng.choice(POSTMODIFIERS.split("|")).split())


def _replace_word(words: Phrase, choices: list[tuple[int, str]], rng: random.Random) -> Phrase:
    if not choices:
        return words
    index, word = rng.choice(choices)
    return (*words[:index], word, *words[index + 1 :])


def _replace_synonym(words: Phrase, rng: random.Random) -> Phrase:
    return _replace_word(
        words, [(i, other) for i, word in enumerate(words) for other in ALTERNATIVES.get(word, [])], rng
    )


def _inflect(words: Phrase, rng: random.Random) -> Phrase:
    pairs = [*ENDINGS, *((b, a) for a, b in ENDINGS)]
    choices = [
        (i, w.removesuffix(a) + b) for i, w in enumerate(words) for a, b in pairs if len(w) > 6 and w.endswith(a)
    ]
    last = words[-1]
    if len(last) > 2 and last.isalpha() and not last.endswith(("is", "us", "ss", "y")):
        choices.append((len(words) - 1, last[:-1] if last.endswith("s") else last + "s"))
    return _replace_word(words, choices, rng)


def _misspell(words: Phrase, rng: random.Random) -> Phrase:
    choices = []
    for i, word in enumerate(words):
        if len(word) > 5:
            index = rng.randrange(2, len(word) - 1)
            a, b = word[index], word[index + 1]
            typo = rng.choice([b, b + a, a + a + b, rng.choice(string.ascii_lowercase) + b])
            choices += [(i, word[:index] + typo + word[index + 2 :]), (i, word.replace(*rng.choice(SPELLINGS), 1))]
    return _replace_word(words, choices, rng)


def _rewrite_as_normal(words: Phrase, rng: random.Random) -> Phrase:
    """Rewrite as a normal finding. The exam set codes "normal lips" as the lip abnormality, "no ptosis" as ptosis."""
    if match := ABNORMAL_PART.fullmatch(" ".join(words)):
        return tuple(rng.choice(["normal {}", "normal {}", "{} normal"]).format(match[1] or match[2]).split())
    return (rng.choice(["no", "no", "without"]), *words)
