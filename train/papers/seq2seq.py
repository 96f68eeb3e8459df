"""DiscHPO's span extractor: a T5 that generates "KEYF: short toes; NORMF: normal lips"."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from train.common import loop
from train.common.encoder import Tokenizer, pack_ranges
from train.common.engine import split_words
from train.data.exams import read_exams
from train.data.markup import KEYF, LABEL_DESCRIPTIONS
from train.packaging import bundle, export
from train.packaging.quantize import compress_weights
from train.papers.job import Job

Sample = tuple[list[int], list[int]]


def build_samples(path: Path, tokenizer: Tokenizer, window: int) -> Iterator[Sample]:
    """Yield source and target ids per window of whole sentences. Findings that cross a window boundary are dropped."""
    texts = list(read_exams(path).values())
    for text, words in zip(texts, split_words(text.text for text in texts), strict=True):
        findings = {
            (tuple(w for f in found.fragments for w in words.find_overlapping(*f)), found.label)
            for found in text.findings
        }
        sentences = words.sentence_ranges()
        for group in pack_ranges([len(sentence) for sentence in sentences], window):
            start, stop = sentences[group.start].start, sentences[group.stop - 1].stop
            items = [
                [";", label if label in LABEL_DESCRIPTIONS else KEYF, ":", *(words.forms[w] for w in path)]
                for path, label in sorted(findings)
                if path and start <= path[0] and path[-1] < stop
            ]
            target = [form for item in items for form in item][1:] or ["NA"]
            yield (
                tokenizer.encode_words(words.forms[start:stop]) + tokenizer.suffix_ids,
                tokenizer.encode_words(target) + tokenizer.suffix_ids,
            )


def _build_batches(all_samples: list[Sample], size: int, _: int, rng: random.Random) -> list[list[Sample]]:
    """Batch samples of similar length."""
    ordered = sorted(all_samples, key=lambda sample: len(sample[0]) * rng.uniform(0.7, 1.3))
    batches = [ordered[i : i + size] for i in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def _compute_loss(model: Any, batch: Sequence[Sample]) -> Tensor:
    sources, targets = (
        pad_sequence([torch.tensor(ids) for ids in side], batch_first=True, padding_value=-100).to(loop.DEVICE)
        for side in zip(*batch, strict=True)
    )
    loss: Tensor = model(input_ids=sources.clamp(min=0), attention_mask=sources >= 0, labels=targets).loss
    return loss


class EncoderGraph(nn.Module):
    """The encoder, with every decoder layer's keys and values for each token."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.model.encoder(input_ids=ids, attention_mask=(mask[:, None, None] - 1) * 1e9).last_hidden_state
        attentions = [block.layer[1].EncDecAttention for block in self.model.decoder.block]
        return torch.cat([project(states) for a in attentions for project in (a.k, a.v)], 2)


class DecoderStep(nn.Module):
    """One decoder step. cache holds a placeholder entry followed by the entries of earlier steps."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.heads, self.size = model, model.config.num_heads, model.config.d_kv

    def forward(self, last: Tensor, cache: Tensor, memory: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the argmax token with its probability, and the next cache entry."""
        decoder, config = self.model.decoder, self.model.config
        x, first = decoder.embed_tokens(last), decoder.block[0].layer[0].SelfAttention
        relative_positions = torch.arange(cache.shape[1]) + 1 - cache.shape[1]
        buckets = first._relative_position_bucket(
            relative_positions, False, config.relative_attention_num_buckets, config.relative_attention_max_distance
        )
        position_bias, padding_bias = (
            first.relative_attention_bias(buckets).T[None, :, None],
            (mask[:, None, None] - 1) * 1e9,
        )
        past, memories = (part.split(self.heads * self.size, 2) for part in (cache[:, 1:], memory))
        entries = []
        for i, (self_attention, cross, feed_forward) in enumerate(block.layer for block in decoder.block):
            normed = self_attention.layer_norm(x)
            entries += [self_attention.SelfAttention.k(normed), self_attention.SelfAttention.v(normed)]
            keys, values = (torch.cat([past[j], entries[j]], 1) for j in (2 * i, 2 * i + 1))
            x = x + self._attend(self_attention.SelfAttention, normed, keys, values, position_bias)
            x = x + self._attend(
                cross.EncDecAttention, cross.layer_norm(x), memories[2 * i], memories[2 * i + 1], padding_bias
            )
            x = feed_forward(x)
        x = decoder.final_layer_norm(x) * (config.d_model**-0.5 if config.scale_decoder_outputs else 1)
        probability, token = self.model.lm_head(x).softmax(2).max(2)
        return torch.cat([token.float(), probability], 1), torch.cat(entries, 2)

    def _attend(self, attention: Any, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        q, k, v = (
            t.reshape(t.shape[0], -1, self.heads, self.size).transpose(1, 2) for t in (attention.q(x), keys, values)
        )
        output: Tensor = attention.o(((q @ k.transpose(2, 3) + bias).softmax(3) @ v).transpose(1, 2).flatten(2))
        return output


def build_bundle(job: Job) -> tuple[Any, Tokenizer]:
    """Fine-tune in full, or with LoRA if the recipe has a rank."""
    schedule = job.build_schedule()
    model = AutoModelForSeq2SeqLM.from_pretrained(job["base_model"], attn_implementation="eager").float()
    tokenizer = Tokenizer(AutoTokenizer.from_pretrained(job["base_model"]).backend_tokenizer)
    model.get_input_embeddings().requires_grad_(False)
    model.lm_head.requires_grad_(False)
    if rank := job.values.get("lora_rank"):
        model = get_peft_model(
            model, LoraConfig(r=rank, lora_alpha=job["lora_alpha"], target_modules=job["lora_layers"])
        )
    for stage, path in enumerate(job.get_finding_paths()):
        if stage:
            schedule = job.build_schedule(f"stage-{stage}", epochs=job["later_epochs"])
        training_samples = list(build_samples(path, tokenizer, job["window"]))
        loop.fit(
            model, partial(_build_batches, training_samples, job["batch_size"]), partial(_compute_loss, model), schedule
        )
    model = model.merge_and_unload() if rank else model
    if job.values.get("byte_weights"):
        compress_weights(model)

    ids, batch_axis, sequence_axes = torch.ones(2, 5, dtype=torch.long), {0: "batch"}, export.SEQUENCES
    memory = EncoderGraph(model)(ids, ids).detach()
    step = {
        "last": (ids[:, :1], batch_axis),
        "cache": (memory[:, :3], {0: "batch", 1: "written"}),
        "memory": (memory, sequence_axes),
        "mask": (ids, sequence_axes),
    }
    files = {
        "tokenizer.json": tokenizer.serialize(),
        "reader.onnx": export.export_graph(
            EncoderGraph(model), {"ids": (ids, sequence_axes), "mask": (ids, sequence_axes)}, {"memory": sequence_axes}
        ),
        "writer.onnx": export.export_graph(DecoderStep(model), step, {"next": batch_axis, "entry": batch_axis}),
    }
    settings = {"window": job["window"], "start": model.config.decoder_start_token_id}
    job.write("disc_spans", files, labels=bundle.build_classes(LABEL_DESCRIPTIONS, 0), settings=settings)
    return model, tokenizer
