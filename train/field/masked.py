"""Masked language modelling with whole-word masking."""

import random
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from train.common import loop
from train.common.encoder import Encoder

BLOCK_SIZE = 128  # tokens, with the special ones
TARGET_FRACTION = 0.22
UNMASKED_FRACTION = 0.15  # of the target words, left unmasked so that a word's state still represents it


class MaskedLanguageModel(nn.Module):
    """The encoder, and a head that scores each token by its embedding."""

    stream: Tensor
    words: Tensor

    def __init__(self, encoder: Encoder, forms: Iterable[str]) -> None:
        super().__init__()
        word_tokens = [encoder.tokenizer.encode_word(form) for form in forms]
        stream = torch.from_numpy(np.fromiter((token_id for word in word_tokens for token_id in word), int))
        self.register_buffer("stream", stream)
        self.register_buffer(
            "words", torch.from_numpy(np.repeat(np.arange(len(word_tokens)), [len(w) for w in word_tokens]))
        )
        self.encoder, self.inner = encoder, BLOCK_SIZE - len(encoder.build_sequence([]))
        self.mask_embedding = nn.Parameter(encoder.embeddings.data.mean(0))
        self.head = nn.Sequential(nn.Linear(encoder.width, encoder.width), nn.SiLU(), nn.LayerNorm(encoder.width))
        self.prior = nn.Parameter((stream.bincount(minlength=len(encoder.embeddings)) + 1.0).log())

    def build_batches(self, tokens: int, rng: random.Random) -> list[np.ndarray]:
        """Return the block offsets of each step. An epoch covers the stream once, from a random offset."""
        starts = list(range(rng.randrange(self.inner), len(self.stream) - self.inner, self.inner))
        rng.shuffle(starts)
        size = tokens // BLOCK_SIZE
        return [np.array(starts[i : i + size]) for i in range(0, len(starts), size)]

    def compute_loss(self, starts: np.ndarray) -> Tensor:
        """Return the cross-entropy on the target tokens. All tokens of a word are masked together."""
        encoder, device = self.encoder, self.stream.device
        positions = encoder.to_device(starts)[:, None] + torch.arange(self.inner, device=device)
        ids, words = self.stream[positions], self.words[positions]
        draws = torch.rand(ids.shape, device=device).gather(1, words - words[:, :1])
        is_masked = (draws < TARGET_FRACTION * (1 - UNMASKED_FRACTION))[:, :, None]
        prefix, suffix = (
            nn.functional.embedding(encoder.to_device(np.array([special] * len(ids), int)), encoder.embeddings)
            for special in (encoder.tokenizer.prefix_ids, encoder.tokenizer.suffix_ids)
        )
        inner = torch.where(is_masked, self.mask_embedding, nn.functional.embedding(ids, encoder.embeddings))
        tokens = torch.cat([prefix, inner, suffix], 1)
        states = encoder(tokens, ids.new_ones(tokens.shape[:2]))[:, prefix.shape[1] :][:, : self.inner]
        # A fixed target count avoids a GPU synchronization.
        target_indexes = draws.flatten().topk(round(TARGET_FRACTION * ids.numel()), largest=False).indices
        padding = -len(self.prior) % 64  # aligned matrix sizes are several times as fast on a GPU
        table = nn.functional.pad(encoder.embeddings, (0, 0, 0, padding))
        prior = nn.functional.pad(self.prior, (0, padding), value=-1e4)
        logits = nn.functional.linear(self.head(states.flatten(0, 1).index_select(0, target_indexes)), table, prior)
        return nn.functional.cross_entropy(logits, ids.flatten()[target_indexes])


def train(encoder: Encoder, forms: Iterable[str], tokens_per_step: int, schedule: loop.Schedule) -> None:
    """Train encoder on a stream of words."""
    model = MaskedLanguageModel(encoder, forms)
    loop.fit(model, lambda _, rng: model.build_batches(tokens_per_step, rng), model.compute_loss, schedule)
