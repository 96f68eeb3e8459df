"""The bi-encoder and cross-encoder. Both train on packed sequences, and export graphs with one sequence per row."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from train.common.encoder import Encoder
from train.linker.data import Mention, Phrase

PACKED_ROW_LENGTH = 48


def encode_packed(
    encoder: Encoder, sequences: Sequence[Sequence[int]], segment_starts: Sequence[int] = ()
) -> tuple[Tensor, Tensor]:
    """Return each sequence's mean and first state. Sequences are packed into rows with block-diagonal attention."""
    width = max(PACKED_ROW_LENGTH, *map(len, sequences))
    rows: list[list[tuple[int, int, int, int]]] = []
    rows_by_capacity: dict[int, list[int]] = {capacity: [] for capacity in range(width + 1)}
    firsts = [0] * len(sequences)
    for i in sorted(range(len(sequences)), key=lambda i: -len(sequences[i])):
        ids = sequences[i]
        index = next(
            (rows_by_capacity[capacity].pop() for capacity in range(len(ids), width) if rows_by_capacity[capacity]),
            len(rows),
        )
        if index == len(rows):
            rows.append([])
        firsts[i] = index * width + len(rows[index])
        rows[index] += [
            (token, position, int(bool(segment_starts) and position >= segment_starts[i]), i)
            for position, token in enumerate(ids)
        ]
        rows_by_capacity[width - len(rows[index])].append(index)
    padding = (0, 0, 0, len(sequences))
    packed = torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=encoder.embeddings.device)
    tokens, positions, types, sequence_indexes = packed.unbind(2)
    attention_bias = (sequence_indexes[:, None, :, None] != sequence_indexes[:, None, None, :]) * -1e4
    output = encoder.transformer(
        input_ids=tokens, position_ids=positions, token_type_ids=types, attention_mask=attention_bias
    )
    states = output.last_hidden_state.flatten(0, 1).float()
    sums = states.new_zeros(len(sequences) + 1, encoder.width).index_add(0, sequence_indexes.flatten(), states)
    return sums[:-1] / states.new_tensor([len(s) for s in sequences])[:, None], states[firsts]


def tokenize_mention(encoder: Encoder, mention: Mention) -> list[int]:
    """Tokenize a mention after its heading, with special tokens."""
    words = (*mention.heading, ":", *mention.words) if mention.heading else mention.words
    return [*encoder.tokenizer.prefix_ids, *encoder.tokenizer.encode_words(words), *encoder.tokenizer.suffix_ids]


class BiEncoder(nn.Module):
    """Outputs a phrase's vector, with the logit that it is a phenotype as an extra column."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = Encoder(name)
        self.phenotype = nn.Linear(self.encoder.width, 1)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(tokens, mask)
        return torch.cat([_pool_mean(states, mask), self.phenotype(states[:, 0])], 1)

    def embed(self, mentions: Sequence[Mention]) -> tuple[Tensor, Tensor]:
        """Return unit vectors and phenotype logits."""
        means, firsts = encode_packed(self.encoder, [tokenize_mention(self.encoder, mention) for mention in mentions])
        return nn.functional.normalize(means), self.phenotype(firsts)[:, 0].float()

    @torch.no_grad()
    def compute_vectors(self, mentions: Sequence[Mention]) -> Tensor:
        """Return unit vectors for any number of mentions, in batches."""
        return torch.cat([self.embed(mentions[index : index + 256])[0] for index in range(0, len(mentions), 256)])


class CrossEncoder(nn.Module):
    """Outputs the logit that a mention and a surface form are synonyms.

    It uses a pretrained reranker's first layers and the bi-encoder's word embeddings, so a bundle stores one table.
    """

    def __init__(self, name: str, layers: int, retriever: Encoder) -> None:
        super().__init__()
        self.encoder = Encoder(name, layers=layers)
        vocabulary, retriever_vocabulary = (
            self.encoder.tokenizer.backend.get_vocab(),
            retriever.tokenizer.backend.get_vocab(),
        )
        if vocabulary != retriever_vocabulary or self.encoder.width != retriever.width:
            raise SystemExit(f"{name} differs from --encoder in vocabulary or width; give both flags the same model")
        self.encoder.embeddings.data = retriever.embeddings.data
        self.head = nn.Linear(self.encoder.width, 1)

    def forward(self, tokens: Tensor, mask: Tensor, types: Tensor) -> Tensor:
        logits: Tensor = self.head(_pool_mean(self.encoder(tokens, mask, types), mask))
        return logits

    def tokenize_pairs(self, pairs: Sequence[tuple[Mention, Phrase]]) -> tuple[list[list[int]], list[int]]:
        """Return each pair's token ids, and the offset of its second segment."""
        tokenizer, firsts = self.encoder.tokenizer, [tokenize_mention(self.encoder, mention) for mention, _ in pairs]
        token_ids = [
            [*first, *tokenizer.encode_words(words), *tokenizer.suffix_ids]
            for first, (_, words) in zip(firsts, pairs, strict=True)
        ]
        return token_ids, [len(first) for first in firsts]

    def score_pairs(self, pairs: Sequence[tuple[Mention, Phrase]]) -> Tensor:
        """Return a logit for each pair."""
        logits: Tensor = self.head(encode_packed(self.encoder, *self.tokenize_pairs(pairs))[0])
        return logits[:, 0].float()


def _pool_mean(states: Tensor, mask: Tensor) -> Tensor:
    """Mean-pool with a MatMul, since onnxruntime's ReduceSum rounds differently depending on batch size."""
    weights = mask[:, :, None].float()
    return (weights.transpose(1, 2) @ states).squeeze(1) / weights.sum(1)
