"""Generates findings from HPO names and synonyms: plain, reordered, coordinated, negated and normal."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from train.common.engine import query
from train.data.markup import KEYF, NORMF, AnnotatedText, add_fragment, annotate_span, concatenate

QUALIFIERS = "mild|severe|bilateral|marked|slight|significant|moderate|some|a|subtle|left|right|profound|possible"
ADVERBS = "mildly|slightly|somewhat|very|markedly"
NEGATION_CUES = "no|no|no|no|without|denies|negative for|no evidence of|no signs of"
NORMALS = "normal|normal|normal|intact|normally formed|symmetric"
DEFECTS = "anomalies|abnormalities|malformations|defects"
# The first words of names that also read as a predicate, as in "the ears are small".
ADJECTIVES = (
    "short|long|broad|narrow|wide|thin|thick|small|large|flat|high|low|prominent|sparse|absent|hypoplastic|enlarged|"
    "deep|coarse|dry|curved|bowed|dilated|elevated|increased|decreased|reduced|delayed|pointed|tapered|dysplastic|"
    "thickened|brittle|smooth|full|depressed|impaired|poor|weak|stiff|swollen|fused|irregular|underdeveloped"
)
ABNORMAL_PART = re.compile(r"abnormality of (?:the )?(\w+(?: \w+)?)|abnormal (\w+(?: \w+)?) morphology")


def pick_option(choices: str, rng: random.Random) -> str:
    """Choose one of the |-separated alternatives in choices."""
    return rng.choice(choices.split("|"))


def join_list(items: Sequence[AnnotatedText], rng: random.Random, conjunctions: str = "and") -> AnnotatedText:
    """Join items as "a, b and c"."""
    parts: list[AnnotatedText | str] = [items[0]]
    for item in items[1:-1]:
        parts += [", ", item]
    if len(items) > 1:
        parts += [
            f"{',' if len(items) > 2 and rng.random() < 0.5 else ''} {pick_option(conjunctions, rng)} ",
            items[-1],
        ]
    return concatenate(parts)


class PhraseSampler:
    """Samples phrases. Those in common occur in real texts and are sampled more often."""

    def __init__(self, common: Sequence[str]) -> None:
        rows = query("""
            SELECT DISTINCT form FROM (SELECT unnest([name] || synonyms) AS form FROM hpo_terms() WHERE finding)
            WHERE regexp_full_match(form, '[A-Za-z0-9][a-z0-9 -]*[a-z][A-Za-z0-9 -]*')
                AND len(string_split(form, ' ')) <= 6 ORDER BY 1""")
        self.names = [name[0].lower() + name[1:] for row in rows if not re.search(" (and|or) ", name := row["form"])]
        self.common = list(common)
        self.short = [name for name in self.names if name.count(" ") < 3]
        self.parts = sorted({m[1] or m[2] for name in self.names if (m := ABNORMAL_PART.fullmatch(name))})
        self.described = [name for name in self.short if re.match(f"({ADJECTIVES}) ", name)]
        tails, heads = defaultdict(set), defaultdict(set)
        for name in self.names:
            if match := re.fullmatch(rf"({ADJECTIVES}|\w+ of(?: the)?|\w+ in(?: the)?) (\w+(?: \w+)?)", name):
                tails[match[1]].add(match[2])
            if match := re.fullmatch(r"(\w+) (\w+(?: \w+)?)", name):
                heads[match[2]].add(match[1])
        self.tails = [
            (head, sorted(rest)) for head, rest in tails.items() if len(rest) > 1 for _ in range(min(len(rest), 12))
        ]
        usable = {tail: sorted(rest - {"abnormal"}) for tail, rest in heads.items() if not tail.startswith("of ")}
        self.heads = [(tail, rest) for tail, rest in usable.items() if len(rest) > 1 for _ in range(min(len(rest), 6))]

    def sample_name(self, rng: random.Random) -> str:
        """Sample a surface form of one finding, occasionally with a typo."""
        name: str = rng.choice(rng.choices([self.common, self.short, self.names], [3, 4, 2])[0])
        if match := ABNORMAL_PART.fullmatch(name):
            return rng.choice([name, f"{match[1] or match[2]} {pick_option(DEFECTS, rng)}"])
        if rng.random() < 0.03 and len(name) > 8:
            index = rng.randrange(2, len(name) - 2)
            return name[:index] + rng.choice(["", name[index] * 2, rng.choice("aeiou")]) + name[index + 1 :]
        return name

    def sample_abnormal(self, rng: random.Random) -> AnnotatedText:
        """Sample a noun phrase with one finding, or several that share words."""
        roll = rng.random()
        if roll < 0.08:
            shared, rest = rng.choice(self.tails)
            return add_fragment(shared, self._sample_coordination(rest, rng))
        if roll < 0.17:
            shared, rest = rng.choice(self.heads)
            return add_fragment(shared, self._sample_coordination(rest, rng), before=False)
        if roll < 0.19:
            return add_fragment(f"{pick_option(DEFECTS, rng)} of the", self._sample_coordination(self.parts, rng))
        name = annotate_span(self.sample_name(rng))
        return concatenate([pick_option(QUALIFIERS, rng), " ", name]) if roll > 0.85 else name

    def _sample_coordination(self, choices: Sequence[str], rng: random.Random) -> AnnotatedText:
        count = min(len(choices), rng.choice([2, 2, 2, 3]))
        return join_list([annotate_span(choice) for choice in rng.sample(choices, count)], rng)

    def sample_list(self, rng: random.Random) -> AnnotatedText:
        """Sample a list of abnormal findings."""
        return join_list([self.sample_abnormal(rng) for _ in range(rng.choice([1, 1, 2, 2, 3, 4]))], rng)

    def sample_clause(self, rng: random.Random) -> AnnotatedText:
        """Sample a finding in predicative form, such as "the ears are small"."""
        adjective, part = rng.choice(self.described).split(" ", 1)
        verb = pick_option("are|were|appear" if part.endswith("s") else "is|was|appears", rng)
        if rng.random() < 0.6:
            return annotate_span(f"{part} {verb} {adjective}")
        others = [annotate_span(adjective), annotate_span(pick_option(ADJECTIVES, rng))][: rng.choice([1, 2])]
        return add_fragment(part, join_list(others, rng), KEYF, separator=f" {verb} {pick_option(ADVERBS, rng)} ")

    def sample_negated(self, rng: random.Random, cue: str = "") -> AnnotatedText:
        """Sample negated findings. As in the exam set, the cue is a fragment of each."""
        items = [
            annotate_span(rng.choice(rng.choice([self.common, self.short]))) for _ in range(rng.choice([1, 1, 2, 3]))
        ]
        return add_fragment(cue or pick_option(NEGATION_CUES, rng), join_list(items, rng, "or|or|or|and"), NORMF)

    def sample_normal(self, rng: random.Random) -> AnnotatedText:
        """Sample body parts that are described as normal."""
        parts = join_list([annotate_span(part) for part in rng.sample(self.parts, rng.choice([1, 1, 2]))], rng)
        if rng.random() < 0.7:
            return add_fragment(pick_option(NORMALS, rng), parts, NORMF)
        return add_fragment(pick_option("normal|intact|was normal|appear normal", rng), parts, NORMF, before=False)
