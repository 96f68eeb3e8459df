"""The phrase table: how often each phrase of the training data carries each label."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from train.data.examples import Example

MAX_WORDS = 6
SMOOTHING = 0.5  # documents, added to each denominator
PRIOR_DOCUMENTS = 2  # the weight of a rate from another model's table
Phrase = tuple[str, ...]
Rates = Mapping[str, Mapping[str, float]]


class PhraseTable:
    """Each document counts once for each of its phrases, by the fraction of their occurrences that it labels.

    A count has two rows, with a column for each label: the labelled fraction, and whether the source marks that label.
    """

    def __init__(self, examples: Sequence[Example], labels: list[str], prior: Rates | None = None) -> None:
        """prior is the phrases.json of a bundle that was trained on other documents."""
        self.labels = labels
        examples = [e for e in examples if e.source.phrases and e.source.mentions]
        self.totals: defaultdict[Phrase, np.ndarray] = defaultdict(lambda: np.zeros((2, len(labels)), np.float32))
        for text, rates in (prior or {}).items():
            if any(row := [rates.get(label, 0) for label in labels]):
                total = self.totals[tuple(text.split(" "))]
                total[0], total[1] = np.array(row) * (PRIOR_DOCUMENTS + SMOOTHING), PRIOR_DOCUMENTS
        self.known = {e.get_phrase(m) for e in examples for m in e.mentions if m.stop - m.start <= MAX_WORDS}
        self.known |= self.totals.keys()
        self.prefixes = {phrase[:n] for phrase in self.known for n in range(1, len(phrase) + 1)}
        self.counts_by_document: defaultdict[str, dict[Phrase, np.ndarray]] = defaultdict(dict)
        for example in examples:
            own = self.counts_by_document[example.doc_id]
            for phrase, count in self._count_phrases(example).items():
                own[phrase] = own.get(phrase, 0) + count
                self.totals[phrase] += count

    def _find_matches(self, keys: Sequence[str]) -> Iterator[tuple[int, Phrase]]:
        for start in range(len(keys)):
            for stop in range(start + 1, len(keys) + 1):
                phrase = tuple(keys[start:stop])
                if phrase not in self.prefixes:
                    break
                if phrase in self.known:
                    yield start, phrase

    def _count_phrases(self, example: Example) -> dict[Phrase, np.ndarray]:
        marked = [not example.source.labels or label in example.source.labels.values() for label in self.labels]
        label_at = {(m.start, m.stop): self.labels.index(m.label) for m in example.mentions}
        counts: defaultdict[Phrase, np.ndarray] = defaultdict(lambda: np.zeros((2, len(self.labels)), np.float32))
        for start, phrase in self._find_matches(example.words.keys):
            counts[phrase][1] += marked
            if (label := label_at.get((start, start + len(phrase)))) is not None:
                counts[phrase][0, label] += 1
        return {phrase: count / count[1].max() for phrase, count in counts.items()}

    @staticmethod
    def _compute_rates(total: np.ndarray) -> np.ndarray:
        return np.asarray(total[0] / (total[1] + SMOOTHING))

    def compute_features(self, keys: Sequence[str], doc_id: str | None = None, dropout: float = 0) -> np.ndarray:
        """For each word and label, the highest rate of a phrase that the word starts, is part of and ends.

        The counts of document doc_id are left out, or the features would leak its labels.
        """
        own = self.counts_by_document.get(doc_id or "", {})
        features = np.zeros((len(keys), 3, len(self.labels)), np.float32)
        rates: dict[Phrase, np.ndarray] = {}
        for start, phrase in self._find_matches(keys):
            if phrase not in rates:
                rates[phrase] = self._compute_rates(self.totals[phrase] - own.get(phrase, 0)) * (
                    random.random() >= dropout
                )
            stop = start + len(phrase)
            for part in features[start, 0], features[start:stop, 1], features[stop - 1, 2]:
                np.maximum(part, rates[phrase], out=part)
        return features.reshape(len(keys), -1)

    def serialize(self) -> bytes:
        """The content of phrases.json: each phrase's rate for each label that it has carried."""
        table = {
            " ".join(phrase): {
                self.labels[i]: round(float(r), 3) for i, r in enumerate(self._compute_rates(total)) if r
            }
            for phrase, total in sorted(self.totals.items())
        }
        return json.dumps(table, ensure_ascii=False, separators=(",", ":")).encode()
