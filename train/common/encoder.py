"""A Hugging Face encoder with the engine's input format: per-word tokenization, in windows of whole sentences."""

import argparse
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer as SubwordTokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from train.common.engine import Words

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Padding allowed per bucket. On a GPU, padding is cheaper than another forward pass.
MAX_PADDING_TOKENS = 4000 if torch.cuda.is_available() else 160


def add_encoder_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that choose an encoder and prune it."""
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a Hugging Face name or directory")
    parser.add_argument("--layers", type=int, help="keep only the encoder's first layers")
    parser.add_argument("--feed-forward", type=int, help="keep only this many feed-forward units in each layer")


class Windows(NamedTuple):
    """Token ids in length buckets, padded with -1, and each token's word index (word_count for non-word tokens)."""

    buckets: list[np.ndarray]
    word_indexes: np.ndarray
    word_count: int


class Tokenizer:
    """Python port of the engine's tokenizer."""

    def __init__(self, backend: SubwordTokenizer) -> None:
        self.backend = backend
        self.backend.no_truncation()
        self.backend.no_padding()
        token_ids, sequence_ids = self._encode("a"), self.backend.encode("a").ids
        offset = sequence_ids.index(token_ids[0])
        self.prefix_ids: list[int] = sequence_ids[:offset]
        self.suffix_ids: list[int] = sequence_ids[offset + len(token_ids) :]
        self.encode_word = cache(self._encode_word)

    @classmethod
    def from_transformers(cls, tokenizer: Any) -> "Tokenizer":
        """Copy a transformers tokenizer without modifying it."""
        return cls(SubwordTokenizer.from_str(tokenizer.backend_tokenizer.to_str()))

    def _encode(self, text: str) -> list[int]:
        return list(self.backend.encode(text, add_special_tokens=False).ids)

    def _encode_word(self, form: str) -> list[int]:
        return self._encode(" " + form) or self._encode(" ?")

    def encode_words(self, forms: Sequence[str]) -> list[int]:
        """Return the token ids of the word forms, without special tokens."""
        return [token_id for form in forms for token_id in self.encode_word(form)]

    def serialize(self) -> bytes:
        """Return the content of tokenizer.json."""
        return json.dumps(json.loads(self.backend.to_str()), ensure_ascii=False, separators=(",", ":")).encode()


def split_windows(sizes: Sequence[int], sentences: Sequence[range], limit: int) -> Iterator[range]:
    """Yield word ranges of whole sentences with at most limit tokens. Longer sentences are split evenly."""
    for group in pack_ranges([sum(sizes[s.start : s.stop]) for s in sentences], limit):
        start, stop = sentences[group.start].start, sentences[group.stop - 1].stop
        total = sum(sizes[start:stop])
        chunk_size = -(-total // -(-total // limit))
        for chunk in pack_ranges(sizes[start:stop], min(limit, chunk_size + 8)):
            yield range(start + chunk.start, start + chunk.stop)


def pack_ranges(sizes: Sequence[int], limit: int) -> Iterator[range]:
    """Yield consecutive index ranges whose sizes sum to at most limit. A larger item gets its own range."""
    start = total = 0
    for i, size in enumerate(sizes):
        if i > start and total + size > limit:
            yield range(start, i)
            start, total = i, 0
        total += size
    if start < len(sizes):
        yield range(start, len(sizes))


class Encoder(nn.Module):
    """A transformer and its tokenizer. The word embeddings are frozen unless train_embeddings is set."""

    def __init__(self, name: str | None, train_embeddings: bool = False, layers: int | None = None) -> None:
        """Load a pretrained model. restore passes no name, and attaches its own."""
        super().__init__()
        if name is not None:
            config = AutoConfig.from_pretrained(name)
            # Attention dropout takes a third of the step time on a CPU and does not improve accuracy.
            config.attention_probs_dropout_prob = 0.0
            config.num_hidden_layers = layers or config.num_hidden_layers
            transformer = AutoModel.from_pretrained(name, config=config, attn_implementation="eager").float()
            self._attach(transformer, AutoTokenizer.from_pretrained(name).backend_tokenizer)
            self.embeddings.requires_grad_(train_embeddings)

    def _attach(self, transformer: Any, tokenizer: SubwordTokenizer) -> None:
        self.transformer = transformer
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        _replace_gelu_with_silu(transformer)
        self.tokenizer = Tokenizer(tokenizer)
        self.width: int = transformer.config.hidden_size

    @classmethod
    def restore(cls, config: Any, tokenizer: SubwordTokenizer, weights: Mapping[str, Tensor]) -> "Encoder":
        """Build an encoder from config and possibly pruned weights, with frozen embeddings."""
        layer_indexes = {int(match[1]) for name in weights if (match := re.search(r"\blayer\.(\d+)\.", name))}
        config.num_hidden_layers, config.attention_probs_dropout_prob = len(layer_indexes), 0.0
        encoder = cls(None)
        encoder._attach(AutoModel.from_config(config, attn_implementation="eager").float(), tokenizer)
        for name, parameter in encoder.transformer.named_parameters():
            if name not in weights or (name.endswith("LayerNorm.weight") and len(weights[name]) != encoder.width):
                raise SystemExit(
                    f"the weights do not fit a {config.model_type} at {name}; name their base model with --encoder"
                )
            parameter.data = weights[name].float().clone()
        encoder.embeddings.requires_grad_(False)
        return encoder

    def save(self, directory: Path) -> None:
        """Write a Hugging Face model directory."""
        self.transformer.save_pretrained(directory)
        PreTrainedTokenizerFast(tokenizer_object=self.tokenizer.backend).save_pretrained(directory)

    @property
    def embeddings(self) -> Tensor:
        """The word embeddings. The engine looks them up itself, so that bundles can share them."""
        weight: Tensor = self.transformer.get_input_embeddings().weight
        return weight

    def forward(self, tokens: Tensor, mask: Tensor, types: Tensor | None = None) -> Tensor:
        """Return states [batch, length, width] for embedded tokens and a 0/1 mask. This is the exported graph."""
        segments = {} if types is None else {"token_type_ids": types}
        states: Tensor = self.transformer(inputs_embeds=tokens, attention_mask=mask, **segments).last_hidden_state
        return states

    def pad(self, sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Return the padded token embeddings and mask of sequences that include special tokens."""
        length = -(-max(map(len, sequences)) // 4) * 4
        ids = torch.tensor([[*s, *[0] * (length - len(s))] for s in sequences], device=self.embeddings.device)
        mask = torch.tensor([[1] * len(s) + [0] * (length - len(s)) for s in sequences], device=ids.device)
        return nn.functional.embedding(ids, self.embeddings), mask

    def build_windows(self, words: Words, limit: int) -> list[list[list[int]]]:
        """Split a text into windows, each a list of per-word token ids."""
        word_tokens = [self.tokenizer.encode_word(form) for form in words.forms]
        sizes = [len(ids) for ids in word_tokens]
        return [word_tokens[w.start : w.stop] for w in split_windows(sizes, words.sentence_ranges(), limit)]

    def build_sequence(self, window: Sequence[Sequence[int]]) -> list[int]:
        """Flatten a window's token ids and add the special tokens."""
        return [
            *self.tokenizer.prefix_ids,
            *(token_id for word in window for token_id in word),
            *self.tokenizer.suffix_ids,
        ]

    def batch_windows(self, windows: Sequence[Sequence[Sequence[int]]]) -> Windows:
        """Bucket and pad windows for encode_batch, on the CPU."""
        sequences = [self.build_sequence(window) for window in windows]
        word_offsets = [0, *accumulate(map(len, windows))]
        word_count, prefix_length = word_offsets[-1], len(self.tokenizer.prefix_ids)
        buckets, word_indexes = [], []
        for bucket in _bucket_by_length(sequences):
            ids = np.full((len(bucket), -(-len(sequences[bucket[0]]) // 4) * 4), -1)
            bucket_words = np.full(ids.shape, word_count)
            for row, i in enumerate(bucket):
                ids[row, : len(sequences[i])] = sequences[i]
                words = np.repeat(np.arange(word_offsets[i], word_offsets[i + 1]), [len(word) for word in windows[i]])
                bucket_words[row, prefix_length : prefix_length + len(words)] = words
            buckets.append(ids)
            word_indexes.append(bucket_words.ravel())
        return Windows(buckets, np.concatenate(word_indexes), word_count)

    def encode_batch(self, windows: Windows) -> Tensor:
        """Return the mean subword state of each word, [words, width], in window order."""
        buckets = [self.to_device(ids) for ids in windows.buckets]
        # Use one lookup for all buckets, since each lookup allocates a dense gradient for the table.
        tokens = nn.functional.embedding(torch.cat([ids.flatten() for ids in buckets]).clamp(min=0), self.embeddings)
        states = [
            self(rows.view(*ids.shape, -1), (ids >= 0).long()).flatten(0, 1)
            for ids, rows in zip(buckets, tokens.split([ids.numel() for ids in buckets]), strict=True)
        ]
        return compute_group_means(
            torch.cat(states).float(), self.to_device(windows.word_indexes), windows.word_count + 1
        )[:-1]

    def encode_windows(self, windows: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        """Batch and encode windows."""
        return self.encode_batch(self.batch_windows(windows))

    def to_device(self, values: np.ndarray) -> Tensor:
        """Copy values to the encoder's device."""
        tensor = torch.from_numpy(values)
        # Only a copy from pinned memory does not wait for the GPU's earlier work.
        return tensor.pin_memory().cuda(non_blocking=True) if self.embeddings.is_cuda else tensor

    @torch.no_grad()
    def prune(
        self, sample: Sequence[Words], layer_count: int | None, unit_count: int | None, head_count: int | None = None
    ) -> None:
        """Keep a BERT-style encoder's first layers, and the feed-forward units and heads that matter most on sample."""
        config = self.transformer.config
        if layer_count and layer_count < config.num_hidden_layers:
            self.transformer.encoder.layer = self.transformer.encoder.layer[:layer_count]
            config.num_hidden_layers = layer_count
        for layer in self.transformer.encoder.layer if unit_count or head_count else []:
            attention = layer.attention.self
            if head_count:
                producers = [attention.query, attention.key, attention.value]
                self._prune_inputs(
                    layer.attention.output.dense, producers, head_count, attention.attention_head_size, sample
                )
            if unit_count:
                self._prune_inputs(layer.output.dense, [layer.intermediate.dense], unit_count, 1, sample)
                config.intermediate_size = len(layer.intermediate.dense.weight)

    def _prune_inputs(
        self, consumer: nn.Linear, producers: Sequence[nn.Linear], count: int, group_size: int, sample: Sequence[Words]
    ) -> None:
        """Keep the count groups of consumer's inputs that add the most variance. The bias absorbs the rest."""
        if count * group_size >= consumer.weight.shape[1]:
            return
        recorded: list[Tensor] = []
        hook = consumer.register_forward_pre_hook(lambda _, inputs: recorded.append(inputs[0][0]))
        for window in [window for words in sample for window in self.build_windows(words, 96)][:48]:
            self.eval().encode_windows([window])
        hook.remove()
        inputs = torch.cat(recorded)
        importance = (inputs.std(0) * consumer.weight.norm(dim=0)).square().view(-1, group_size).sum(1)
        kept = torch.zeros(len(importance), dtype=torch.bool).index_fill(0, importance.topk(count).indices, True)
        kept = kept.repeat_interleave(group_size)
        consumer.bias.data += consumer.weight[:, ~kept] @ inputs[:, ~kept].mean(0)
        consumer.weight = nn.Parameter(consumer.weight[:, kept])
        for producer in producers:
            producer.weight, producer.bias = nn.Parameter(producer.weight[kept]), nn.Parameter(producer.bias[kept])


def compute_group_means(rows: Tensor, groups: Tensor, count: int) -> Tensor:
    """Return the mean of the rows in each of count groups."""
    sizes = rows.new_zeros(count).index_add(0, groups, rows.new_ones(len(groups)))
    return rows.new_zeros(count, rows.shape[1]).index_add(0, groups, rows) / sizes.clamp(min=1)[:, None]


def _replace_gelu_with_silu(transformer: Any) -> None:
    """Replace gelu(x) with silu(1.702 x) / 1.702, which is within 0.02 and 3x as fast in onnxruntime."""
    layers = [m for m in transformer.modules() if hasattr(getattr(m, "intermediate", None), "intermediate_act_fn")]
    if layers and transformer.config.hidden_act == "gelu":
        transformer.config.hidden_act = "silu"
        for layer in layers:
            layer.intermediate.intermediate_act_fn = nn.SiLU()
            layer.intermediate.dense.weight.data *= 1.702
            layer.intermediate.dense.bias.data *= 1.702
            layer.output.dense.weight.data /= 1.702


def _bucket_by_length(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Group sequence indexes by similar length, longest first."""
    bucket: list[int] = []
    padding = 0
    for i in sorted(range(len(sequences)), key=lambda i: -len(sequences[i])):
        padding += len(sequences[bucket[0]]) - len(sequences[i]) if bucket else 0
        if padding > MAX_PADDING_TOKENS:
            yield bucket
            bucket, padding = [], 0
        bucket.append(i)
    yield bucket
