"""Auxiliary tasks: tagging corpora labelled for other tasks, and classifying names."""

import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from train.common import loop
from train.common.encoder import Encoder, Windows
from train.field.corpora import TaggedText

WINDOW = 96
NAMES_PER_TEXT = 16
# Sampling rate per epoch, by default 1. The down-sampled corpora are repetitive or out of domain.
SAMPLING_RATES = {"bc5cdr": 0.6, "anatem": 0.4, "nlm-gene": 0.5, "species-800": 0.4, "ncbi-disease": 0.5, "dimb-re": 2}


class TaggingBatch(NamedTuple):
    """Words, with the corpus and the tag of each."""

    windows: Windows
    corpora: np.ndarray
    tags: np.ndarray


class SideTagger(nn.Module):
    """The encoder with BIO tags for each corpus. The first tags are the corpora's O."""

    foreign: Tensor

    def __init__(self, encoder: Encoder, texts: list[TaggedText]) -> None:
        super().__init__()
        self.encoder, self.corpora = encoder, sorted({text.corpus for text in texts})
        types = sorted({(text.corpus, label) for text in texts for _, _, label in text.spans})
        self.begin = {kind: len(self.corpora) + 2 * i for i, kind in enumerate(types)}
        tag_corpora = self.corpora + [corpus for corpus, _ in types for _ in "BI"]
        self.register_buffer("foreign", torch.tensor([[owner != c for owner in tag_corpora] for c in self.corpora]))
        self.head = nn.Linear(encoder.width, len(tag_corpora))

    def prepare_batch(self, batch: list[TaggedText]) -> TaggingBatch:
        """Build the inputs and targets of batch, on the CPU."""
        corpora = np.repeat([self.corpora.index(t.corpus) for t in batch], [len(t.words.forms) for t in batch])
        tags, offset = corpora.copy(), 0
        for text in batch:
            for start, stop, label in text.spans:
                tags[offset + start : offset + stop] = self.begin[text.corpus, label] + 1
                tags[offset + start] -= 1
            offset += len(text.words.forms)
        return TaggingBatch(
            self.encoder.batch_windows([w for t in batch for w in self.encoder.build_windows(t.words, WINDOW)]),
            corpora,
            tags,
        )

    def compute_loss(self, step: TaggingBatch) -> Tensor:
        """Return the cross-entropy of each word over the tags of its own corpus."""
        logits = self.head(self.encoder.encode_batch(step.windows)).float()
        foreign = self.foreign[self.encoder.to_device(step.corpora)]
        return nn.functional.cross_entropy(logits.masked_fill(foreign, -1e4), self.encoder.to_device(step.tags))


def train(
    encoder: Encoder, texts: list[TaggedText], names: list[TaggedText], texts_per_step: int, schedule: loop.Schedule
) -> None:
    """Train encoder on texts, and on names of each kind equally often."""
    by_kind = defaultdict(list)
    for name in names:
        by_kind[name.spans[0][2]].append(name)
    kinds = list(by_kind.values())

    def build_batches(_: int, rng: random.Random) -> list[list[TaggedText]]:
        chosen = [text for text in texts for _ in range(int(SAMPLING_RATES.get(text.corpus, 1) + rng.random()))]
        rng.shuffle(chosen)
        return [
            chosen[i : i + texts_per_step]
            + [rng.choice(rng.choice(kinds)) for _ in range(NAMES_PER_TEXT * texts_per_step)]
            for i in range(0, len(chosen), texts_per_step)
        ]

    model = SideTagger(encoder, texts + names)
    loop.fit(model, build_batches, model.compute_loss, schedule, prepare=model.prepare_batch)
