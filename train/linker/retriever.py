"""Trains the bi-encoder contrastively on pairs of a term's surface forms, with in-batch hard negatives."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from train.common import loop
from train.linker.augmentation import Augmenter
from train.linker.data import Dataset, Mention, Phrase
from train.linker.networks import BiEncoder

SCALE = 20.0
# A non-phenotype phrase is trained to stay below this cosine with every finding.
NEGATIVE_COSINE = 0.45
PAIRS, NEGATIVES = 84, 24  # in a batch
REAL_REPEATS, TERM_GROUPS = 2, 7000  # in an epoch
NEIGHBOURS = 12
MINING_EPOCHS = 2  # epochs between rounds of hard negative mining


@dataclass
class Batch:
    """Adjacent pairs of surface forms of one term, and non-phenotype phrases."""

    pairs: list[Mention]
    negatives: list[Mention]


def train(model: BiEncoder, data: Dataset, schedule: loop.Schedule) -> None:
    """Fine-tune model, or load it from a finished checkpoint."""
    loop.fit(model, BatchSampler(model, data).build_batches, lambda batch: _compute_loss(model, batch), schedule)


class BatchSampler:
    """Samples an epoch's batches."""

    def __init__(self, model: BiEncoder, data: Dataset) -> None:
        self.model, self.data = model, data
        self.keys, self.augmenter = list(data.terms), Augmenter(data)
        self.labelled = data.exam + data.lay_synonyms
        self.mentions = defaultdict(list)
        for mention in self.labelled:
            self.mentions[mention.term].append(mention)
        self.nearest_terms: dict[Phrase, list[str]] = {}

    def build_batches(self, epoch: int, rng: random.Random) -> list[Batch]:
        """Batch the labelled mentions and sampled terms, each grouped with its hard negatives."""
        terms = self.data.terms
        if epoch % MINING_EPOCHS == 0 or not self.nearest_terms:
            self.nearest_terms = self._find_neighbours(
                [*(t.forms[0] for t in terms.values()), *(m.words for m in self.labelled)]
            )
        groups = []
        for mention in self.labelled * REAL_REPEATS:
            assert mention.term
            negatives = self._sample_hard_negatives(mention.term, mention.words, 2, rng)
            groups.append(
                [*self._sample_pair(mention.term, rng, self.augmenter.augment_mention(mention, rng)), *negatives]
            )
        for key in self.augmenter.sample_terms(TERM_GROUPS, rng):
            groups.append(
                [*self._sample_pair(key, rng), *self._sample_hard_negatives(key, terms[key].forms[0], 3, rng)]
            )
        rng.shuffle(groups)
        batches = [Batch([], [])]
        for group in groups:
            if len(batches[-1].pairs) >= 2 * PAIRS:
                batches.append(Batch([], []))
            batches[-1].pairs += group
        for batch in batches:
            batch.negatives = [
                self.augmenter.augment_mention(m, rng) for m in rng.sample(self.data.negatives, NEGATIVES)
            ]
        return batches

    def _sample_pair(self, key: str, rng: random.Random, first: Mention | None = None) -> list[Mention]:
        term, labelled = self.data.terms[key], self.mentions.get(key)
        if not first:
            first = (
                self.augmenter.augment_mention(rng.choice(labelled), rng)
                if labelled and rng.random() < 0.4
                else self.augmenter.sample_mention(key, rng)
            )
        others = [words for words in term.forms if words != first.words]
        if not others:
            return [
                Mention(self.augmenter.perturb(key, first.words, rng), key, first.heading),
                Mention(term.forms[0], key),
            ]
        return [first, Mention(others[0] if rng.random() < 0.3 else rng.choice(others), key)]

    def _sample_hard_negatives(self, key: str, words: Phrase, count: int, rng: random.Random) -> list[Mention]:
        terms = self.data.terms
        term = terms[key]
        siblings = [sibling for parent in term.parents for sibling in terms[parent].children]
        pools = [
            pool
            for pool in (
                self.nearest_terms[words][:4],
                self.nearest_terms[words],
                self.nearest_terms[words],
                term.parents,
                term.children,
                siblings,
            )
            if pool
        ]
        negatives = dict.fromkeys(
            negative for _ in range(3 * count) if (negative := rng.choice(rng.choice(pools))) != key
        )
        return [mention for negative in list(negatives)[:count] for mention in self._sample_pair(negative, rng)]

    def _find_neighbours(self, phrases: Sequence[Phrase]) -> dict[Phrase, list[str]]:
        """Map each phrase to the terms with the nearest names. phrases must start with the names of all terms."""
        with loop.autocast():
            vectors = self.model.eval().compute_vectors([Mention(words, None) for words in phrases])
            names = vectors[: len(self.keys)].T
            nearest = torch.cat([(chunk @ names).topk(NEIGHBOURS).indices for chunk in vectors.split(512)])
        return {words: [self.keys[i] for i in row] for words, row in zip(phrases, nearest.tolist(), strict=True)}


def _compute_loss(model: BiEncoder, batch: Batch) -> Tensor:
    vectors, phenotype = model.embed(batch.pairs + batch.negatives)
    count, device = len(batch.pairs), vectors.device
    term_indexes: dict[str | None, int] = {}
    terms = torch.tensor(
        [term_indexes.setdefault(m.term, len(term_indexes)) for m in batch.pairs + batch.negatives], device=device
    )
    rows = torch.arange(len(terms), device=device)
    targets = torch.where(rows < count, rows ^ 1, len(terms))
    with torch.autocast(device.type, enabled=False):
        same = (terms[:, None] == terms) & (rows != targets[:, None])
        cosines = nn.functional.pad((vectors @ vectors.T).masked_fill(same, -10), (0, 1), value=NEGATIVE_COSINE)
        is_finding = nn.functional.binary_cross_entropy_with_logits(phenotype, (rows < count).float())
        return nn.functional.cross_entropy(SCALE * cosines, targets) + is_finding
