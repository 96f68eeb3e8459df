"""Generates observations with coordinated findings from the adjectives and body parts of real ones."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from train.data.markup import KEYF, NORMF, AnnotatedText, Finding, add_fragment, annotate_span, concatenate
from train.findings.phrases import ADJECTIVES, ADVERBS, join_list, pick_option

HEADING = re.compile(r"[A-Z ]+: *")
ADJECTIVE = re.compile(rf"{ADJECTIVES}|[a-z]+(ed|ic|ous|ent|ing|ular)|puffy|tall|simple|pale|fine|slender|round|fleshy")
# These give a location or belong to a multi-word adjective, so they cannot be coordinated.
NOT_SHARED = re.compile(r"sided|spaced|rotated|placed|shaped|formed|appearing|raised|scattered|pigmented| arch| off")

# Headings that name a body part, which their findings leave implicit.
PARTS = {"EARS": "ear"} | {part.upper(): part for part in ("nose", "neck", "face", "head", "chest", "abdomen")}
IMPLICIT_PART = "implicit"  # temporary label, until _add_heading_fragment runs
# Contrasting modifiers, and the body parts that they apply to.
PAIRS = [
    ("upper|lower", "lips|extremities|limbs|eyelids|lashes|gums"),
    ("palmar|plantar", "creases|skin|surfaces"),
    ("anterior|posterior", "fontanelles|hairline|helices"),
    ("2nd|3rd|4th|5th", "digits|fingers|toes|metacarpals"),
    ("first|second|third|fourth|fifth", "fingers|toes|nails|metatarsals"),
    ("proximal|middle|distal", "phalanges|joints|muscles"),
    ("medial|lateral", "eyebrows|canthi|incisors"),
]


class CoordinationSampler:
    """Samples observations under the headings of the exam set."""

    def __init__(self, exams: Sequence[AnnotatedText]) -> None:
        self.adjectives: defaultdict[str, list[str]] = defaultdict(list)  # by heading, and by part
        self.parts: defaultdict[str, list[str]] = defaultdict(list)  # by heading
        self.nouns: defaultdict[str, list[str]] = defaultdict(list)  # whole findings, by heading
        for exam in exams:
            if heading := HEADING.match(exam.text):
                self._index_exam(heading[0].rstrip(": "), exam)
        self.headings = [h for h, parts in self.parts.items() if len(set(parts)) > 4 for _ in parts[::4]]

    def _index_exam(self, heading: str, exam: AnnotatedText) -> None:
        for finding in exam.find_isolated_findings():
            phrase = exam.text[slice(*finding.fragments[0])].lower().strip()
            if not re.fullmatch(r"[a-z]+( [a-z]+){0,2}", phrase) or re.search(r"\b(and|with|is|are|of|on)\b", phrase):
                continue
            self.nouns[heading].append(phrase)
            adjective, _, part = phrase.partition(" ")
            if part and ADJECTIVE.fullmatch(adjective) and not NOT_SHARED.search(phrase) and "set" not in part.split():
                self.parts[heading].append(part)
                self.adjectives[heading].append(adjective)
                self.adjectives[part].append(adjective)

    def sample_observation(self, rng: random.Random) -> AnnotatedText:
        """Sample one or two coordinated phrases, mixed with plain findings."""
        heading = rng.choice(self.headings)
        is_implicit = heading in PARTS and rng.random() < 0.6
        first_item = self._sample_implicit(heading, rng) if is_implicit else self._sample_phrase(heading, rng)
        items = [first_item] + [self._sample_phrase(heading, rng) for _ in range(rng.choice([0, 0, 1]))]
        items += [annotate_span(rng.choice(self.nouns[heading])) for _ in range(rng.choice([0, 0, 1, 2]))]
        rng.shuffle(items)
        separator = pick_option(". |. |, |; ", rng)
        if separator == ". ":
            items = [AnnotatedText(item.text[0].upper() + item.text[1:], item.findings) for item in items]
        body = [part for item in items for part in (separator, item)][1:]
        text = concatenate([f"{heading}: ", *body, pick_option(".|", rng)])
        return AnnotatedText(text.text, tuple(_add_heading_fragment(text.text, f, heading) for f in text.findings))

    def _sample_implicit(self, heading: str, rng: random.Random) -> AnnotatedText:
        """Sample adjectives for the body part that heading names."""
        pool = (self.adjectives[PARTS[heading]] + self.adjectives[PARTS[heading] + "s"]) * 2 + self.adjectives[heading]
        words = [annotate_span(word, IMPLICIT_PART) for word in _sample_distinct(pool, rng.choice([1, 2, 2]), rng)]
        items = [concatenate([pick_option(ADVERBS, rng), " ", word]) if rng.random() < 0.25 else word for word in words]
        return concatenate([join_list(items, rng), pick_option("||| bilaterally| in appearance", rng)])

    def _sample_phrase(self, heading: str, rng: random.Random) -> AnnotatedText:
        parts = _sample_distinct(self.parts[heading], rng.choice([2, 2, 2, 3]), rng)
        pool = self.adjectives[parts[0]] * 3 + rng.choices(self.adjectives[heading], k=6)
        adjectives = _sample_distinct(pool, rng.choice([2, 2, 2, 3]), rng)
        verb = pick_option("are|appear|appear to be" if parts[0].endswith("s") else "is|appears", rng)
        prefix = rng.choice(["", "", "", pick_option(ADVERBS, rng) + " "])
        suffix = pick_option("|||| bilaterally| noted| on the left", rng)
        noun = pick_option(
            "contractures|hypermobility|swelling|edema|hypoplasia|asymmetry|laxity|shortening|fullness", rng
        )
        match rng.choices(range(9), [5, 5, 1, 1.5, 1, 2, 2, 2, 1.5])[0]:
            case 0:
                return concatenate(
                    [prefix, add_fragment(parts[0], _coordinate(adjectives, " |, |, |/", rng), before=False), suffix]
                )
            case 1:
                return concatenate([prefix, add_fragment(adjectives[0], _coordinate(parts, "/", rng)), suffix])
            case 2:
                return _build_product(_coordinate(adjectives[:2], ", ", rng), _coordinate(parts[:2], "/", rng))
            case 3:
                return add_fragment(f"{parts[0]} {verb}", _coordinate(adjectives, "", rng))
            case 4:
                return add_fragment(
                    f"{pick_option('are|appear', rng)} {adjectives[0]}", _coordinate(parts, "", rng), before=False
                )
            case 5:
                return add_fragment(
                    pick_option("normal|normal|normal|normally formed", rng), _coordinate(parts, "", rng), NORMF
                )
            case 6:
                negated = [annotate_span(noun) for noun in _sample_distinct(self.nouns[heading], len(parts), rng)]
                return add_fragment("no", join_list(negated, rng, "or"), NORMF)
            case 7:
                modifiers, plural = rng.choice(PAIRS)
                pair = add_fragment(
                    pick_option(plural, rng), _coordinate(rng.sample(modifiers.split("|"), 2), "/", rng), before=False
                )
                return add_fragment(rng.choice([adjectives[0], f"{noun} {pick_option('of|of the', rng)}"]), pair)
        return add_fragment(f"{noun} {pick_option('of|of the', rng)}", _coordinate(parts, "", rng), KEYF)


def _add_heading_fragment(text: str, finding: Finding, heading: str) -> Finding:
    """Add the heading as a fragment if the finding's body part is implicit, as the gold labels do."""
    words = " ".join(text[slice(*fragment)] for fragment in finding.fragments).lower()
    if finding.label == IMPLICIT_PART:
        return Finding(((0, len(heading)), *finding.fragments))
    if heading == "NOSE" and re.search("tip|bridge", words) and not re.search("nas|nose", words):
        return Finding(((0, len(heading)), *finding.fragments), finding.label)
    return finding


def _sample_distinct(pool: Sequence[str], count: int, rng: random.Random) -> list[str]:
    return list(dict.fromkeys(rng.choices(pool, k=4 * count)))[:count]


def _coordinate(words: Sequence[str], separators: str, rng: random.Random) -> AnnotatedText:
    """Join words with "and", or occasionally with one of the |-separated separators."""
    items = [annotate_span(word) for word in words]
    if not separators or rng.random() > (0.08 if separators == "/" else 0.45):
        return join_list(items, rng)
    separator = pick_option(separators, rng)
    return concatenate([part for item in items for part in (separator, item)][1:])


def _build_product(adjectives: AnnotatedText, parts: AnnotatedText) -> AnnotatedText:
    """Return a finding for each pair of an adjective and a body part."""
    both, count = concatenate([adjectives, " ", parts]), len(adjectives.findings)
    pairs = [Finding(a.fragments + b.fragments) for a in both.findings[:count] for b in both.findings[count:]]
    return AnnotatedText(both.text, tuple(pairs))
