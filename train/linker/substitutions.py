"""Phrase substitutions mined from HPO's synonyms, such as "absent" for "aplasia of the"."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

Phrase = tuple[str, ...]
MAX_WORDS = 3  # words on either side
MIN_TERM_COUNT = 3  # that attest a substitution
MIN_TERM_FRACTION = 0.04  # of the terms that contain the replaced phrase


class Substitutions:
    """Applies substitutions attested in some terms to other terms."""

    def __init__(self, terms: Iterable[Sequence[Phrase]]) -> None:
        pairs: Counter[tuple[Phrase, Phrase]] = Counter()
        term_counts: Counter[Phrase] = Counter()
        for forms in terms:
            pairs.update({pair for a, b in permutations(forms, 2) if (pair := _find_difference(a, b))})
            term_counts.update({words[a:b] for words in forms for a, b in _list_ngram_ranges(words)})
        self.replacements: dict[Phrase, list[tuple[Phrase, int]]] = defaultdict(list)
        for (old, new), count in sorted(pairs.items()):
            if count >= max(MIN_TERM_COUNT, MIN_TERM_FRACTION * term_counts[old]):
                self.replacements[old].append((new, count))

    def apply(self, words: Phrase, rng: random.Random) -> Phrase:
        """Apply one random substitution, if any matches."""
        choices = [
            ((*words[:a], *new, *words[b:]), count**0.5)
            for a, b in _list_ngram_ranges(words)
            for new, count in self.replacements.get(words[a:b], ())
        ]
        return rng.choices([c for c, _ in choices], [w for _, w in choices])[0] if choices else words


def _list_ngram_ranges(words: Phrase) -> list[tuple[int, int]]:
    return [(a, b) for a in range(len(words)) for b in range(a + 1, min(a + MAX_WORDS, len(words)) + 1)]


def _find_difference(a: Phrase, b: Phrase) -> tuple[Phrase, Phrase] | None:
    """Strip the common prefix and suffix of a and b. Return the remainders if they are short and a was shortened."""
    length = len(a)
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    return (a, b) if 0 < len(a) < length and 0 < len(b) <= MAX_WORDS and len(a) <= MAX_WORDS else None
