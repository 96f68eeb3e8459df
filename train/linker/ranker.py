"""Fits the linear rankers, which map features to calibrated probabilities, on held-out mentions."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from train.linker import evidence
from train.linker.augmentation import Augmenter
from train.linker.data import Dataset, Mention

RankerWeights = dict[str, float]
# The first ranker is regularized toward these weights, and the second toward the first.
COSINE_PRIOR: RankerWeights = {"best_cosine": 20.0, "bias": -12.0}
FIRST_PENALTY, SECOND_PENALTY = 0.3, 3.0
# Total sample weight per source. Real mentions outweigh ontology synonyms and synthetic mentions.
SOURCE_WEIGHTS = {"exam": 700, "prose": 300, "written": 200, "synonyms": 500, "variants": 200, "negatives": 600}
SYNTHETIC_COUNT = 600


@dataclass
class RankingExample:
    """A mention and its candidates."""

    mention: Mention
    candidates: list[evidence.Candidate]

    def get_source(self) -> str:
        """Return the example's key in SOURCE_WEIGHTS."""
        return self.mention.source if self.mention.term else "negatives"


def build_examples(directory: Path, data: Dataset) -> list[RankingExample]:
    """Find candidates for the held-out mentions, with and without headings, using the bundle in directory."""
    rng, augmenter = random.Random(0), Augmenter(data)
    mentions = [*data.held_out, *(replace(m, heading=()) for m in data.held_out if m.heading)]
    headings = [m.heading for m in data.exam]
    for m in data.held_out:
        heading = data.terms[m.term].heading if m.term else rng.choice(headings)
        if heading and not m.heading and rng.random() < 0.3:
            mentions.append(replace(m, heading=heading))
    for key in augmenter.sample_terms(SYNTHETIC_COUNT, rng):
        mentions.append(Mention(augmenter.perturb(key, rng.choice(data.terms[key].forms), rng), key, source="variants"))
    examples = []
    for hide_exact in (True, False):
        chosen = [m for m in mentions if (m.source == "synonyms") == hide_exact]
        examples += [
            RankingExample(*pair)
            for pair in zip(chosen, evidence.find_candidates(directory, chosen, hide_exact), strict=True)
        ]
    return [example for example in examples if example.candidates]


def fit_first(examples: Sequence[RankingExample]) -> RankerWeights:
    """Fit the ranker over all candidates."""
    return _fit_ranker(examples, _compute_sample_weights(examples), COSINE_PRIOR, FIRST_PENALTY)


def fit_second(examples: Sequence[RankingExample], first: RankerWeights) -> RankerWeights:
    """Fit the ranker over reranked candidates, skipping examples whose gold candidate was not reranked."""
    kept, weights = [], []
    for example, weight in zip(examples, _compute_sample_weights(examples), strict=True):
        reranked = [candidate for candidate in example.candidates if candidate.reranked]
        if reranked and not any(c.term == example.mention.term and not c.reranked for c in example.candidates):
            kept.append(RankingExample(example.mention, reranked))
            weights.append(weight)
    return _fit_ranker(kept, weights, first, SECOND_PENALTY) if kept else first


def estimate_exact_precision(data: Dataset) -> float:
    """Estimate the precision of exact surface form matches on held-out prose mentions."""
    forms = {words for term in data.terms.values() for words in term.forms}
    is_correct = [
        m.words in data.terms[m.term].forms
        for m in data.held_out
        if m.term and m.source == "prose" and m.words in forms
    ]
    return round((sum(is_correct) + 1) / (len(is_correct) + 1.1), 3)


def _compute_sample_weights(examples: Sequence[RankingExample]) -> list[float]:
    sizes = Counter(example.get_source() for example in examples)
    return [SOURCE_WEIGHTS[example.get_source()] / sizes[example.get_source()] for example in examples]


def _fit_ranker(
    examples: Sequence[RankingExample], weights: Sequence[float], prior: Mapping[str, float], penalty: float
) -> RankerWeights:
    """Fit an L2-regularized softmax regression in which the NIL class has logit zero."""
    names = evidence.get_feature_names()
    rows = [torch.tensor([c.features for c in example.candidates], dtype=torch.double) for example in examples]
    features = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    is_padding = torch.arange(features.shape[1]) >= torch.tensor([len(row) for row in rows])[:, None]
    terms = [[candidate.term for candidate in example.candidates] for example in examples]
    targets = [
        t.index(c.mention.term) if c.mention.term in t else features.shape[1]
        for t, c in zip(terms, examples, strict=True)
    ]
    deviations = features[~is_padding].std(0, correction=0).clamp(min=0.1)
    start = torch.tensor([prior.get(name, 0.0) for name in names], dtype=torch.double)
    delta = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.LBFGS([delta], max_iter=400, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        logits = nn.functional.pad((features @ (start + delta / deviations)).masked_fill(is_padding, -1e4), (0, 1))
        losses = nn.functional.cross_entropy(logits, torch.tensor(targets), reduction="none")
        total = (losses * torch.tensor(weights)).sum() + penalty * delta.square().sum()
        total.backward()
        return total

    optimizer.step(compute_loss)
    fitted = (start + delta / deviations).tolist()
    return {name: round(weight, 4) for name, weight in zip(names, fitted, strict=True) if weight}
