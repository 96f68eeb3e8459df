"""Trains the cross-encoder to rerank the first stage's candidates."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from train.common import loop
from train.linker import evidence
from train.linker.augmentation import Augmenter
from train.linker.data import Dataset, Mention, Phrase
from train.linker.networks import CrossEncoder

GROUP_SIZE = 4  # surface forms scored per mention
CANDIDATE_COUNT = 8  # top candidates from which negatives are sampled
BATCH_SIZE = 24
REAL_REPEATS = 2


@dataclass
class Query:
    """A mention, its term's nearest surface form (None for a negative), and other terms' forms, nearest first."""

    mention: Mention
    positive: Phrase | None
    hard_negatives: list[Phrase]


def build_queries(directory: Path, data: Dataset, count: int, rng: random.Random) -> list[Query]:
    """Retrieve candidates for the labelled mentions, count synthetic mentions, and some negatives."""
    augmenter = Augmenter(data)
    mentions = [augmenter.sample_mention(key, rng) for key in augmenter.sample_terms(count, rng)]
    mentions += [augmenter.augment_mention(m, rng) for m in (data.exam + data.lay_synonyms) * REAL_REPEATS]
    mentions += rng.choices(data.negatives, k=count // 12)
    queries = []
    for mention, candidates in zip(
        mentions, evidence.find_candidates(directory, mentions, True, CANDIDATE_COUNT), strict=True
    ):
        positive = next((tuple(o.wording) for o in candidates if o.term == mention.term), None)
        hard_negatives = [
            tuple(o.wording) for o in candidates if o.term != mention.term and tuple(o.wording) != positive
        ]
        if len(hard_negatives) >= GROUP_SIZE and (positive or not mention.term):
            queries.append(Query(mention, positive, hard_negatives))
    return queries


def train(model: CrossEncoder, get_queries: Callable[[], list[Query]], schedule: loop.Schedule) -> None:
    """Fine-tune model on new queries in each epoch, or load it from a finished checkpoint."""

    def build_batches(_: int, rng: random.Random) -> list[list[Query]]:
        queries = get_queries()
        sampled = [_sample_negatives(query, rng) for query in rng.sample(queries, len(queries))]
        return [sampled[start : start + BATCH_SIZE] for start in range(0, len(sampled), BATCH_SIZE)]

    loop.fit(model, build_batches, lambda batch: _compute_loss(model, batch), schedule)


def _sample_negatives(query: Query, rng: random.Random) -> Query:
    nearest, *others = query.hard_negatives
    return Query(
        query.mention, query.positive, [nearest, *rng.sample(others[:4], GROUP_SIZE - 1 - bool(query.positive))]
    )


def _compute_loss(model: CrossEncoder, batch: Sequence[Query]) -> Tensor:
    logits = model.score_pairs(
        [(q.mention, words) for q in batch for words in (q.positive, *q.hard_negatives) if words]
    )
    # The last column is the NIL class.
    targets = torch.tensor([0 if q.positive else GROUP_SIZE for q in batch], device=logits.device)
    return nn.functional.cross_entropy(nn.functional.pad(logits.view(-1, GROUP_SIZE), (0, 1)), targets)
