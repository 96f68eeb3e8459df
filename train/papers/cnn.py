"""The GutBrainIE paper's relation approaches 1 and 2: a convolution over a pair's sentences, pooled per argument."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations
from typing import NamedTuple

import torch
from torch import Tensor, nn

from train.common import loop
from train.common.encoder import Encoder, split_windows
from train.data.examples import Example, Schema
from train.packaging import bundle, export
from train.papers.job import Job

MAX_SENTENCE_DISTANCE, MAX_MENTION_DISTANCE = 16, 64


class Sample(NamedTuple):
    """The token ids of one or two sentences, each argument's token range and label, and the class (0 for none)."""

    ids: tuple[int, ...]
    ends: tuple[range, range]
    labels: tuple[str, str]
    predicate: int


class Network(nn.Module):
    """forward, which returns token states, and classes are exported as separate graphs."""

    def __init__(self, base_model: str, kernel: int, width: int, classes: int) -> None:
        super().__init__()
        self.encoder = Encoder(base_model)
        self.convolution = nn.Conv1d(self.encoder.width, width, kernel, padding=kernel // 2)
        self.classes = nn.Linear(2 * width, classes)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(tokens, mask) * mask[:, :, None]
        features: Tensor = self.convolution(states.transpose(1, 2)).transpose(1, 2).relu()
        return features

    def compute_logits(self, batch: Sequence[Sample]) -> Tensor:
        """Return class logits. Samples with identical token ids share one forward pass."""
        rows = {ids: i for i, ids in enumerate(dict.fromkeys(sample.ids for sample in batch))}
        states = self(*self.encoder.pad(list(rows)))
        weights = torch.zeros(2 * len(batch), *states.shape[:2])
        for i, (sample, end) in enumerate((s, e) for s in batch for e in s.ends):
            weights[i, rows[sample.ids], end.start : end.stop] = 1 / len(end)
        logits: Tensor = self.classes((weights.flatten(1).to(states) @ states.flatten(0, 1)).view(len(batch), -1))
        return logits.float()


def build_samples(example: Example, encoder: Encoder, schema: Schema, window: int) -> Iterator[Sample]:
    """Yield each mention pair that the schema allows. Sentences longer than half the window are split."""
    word_tokens = [encoder.tokenizer.encode_word(form) for form in example.words.forms]
    offsets = [0, *accumulate(map(len, word_tokens))]
    sizes = [len(ids) for ids in word_tokens]
    segments = [
        segment
        for sentence in example.words.sentence_ranges()
        for segment in split_windows(sizes, [sentence], window // 2)
    ]
    segment_by_word = [segment for segment in segments for _ in segment]
    allowed = {(subject, target) for subject, _, target in schema.triples}
    gold_classes = {(s, o): 1 + schema.predicates.index(p) for s, p, o in example.relations if p in schema.predicates}
    sequences: dict[tuple[range, ...], tuple[int, ...]] = {}
    for (i, subject), (j, target) in permutations(enumerate(example.mentions), 2):
        if (subject.label, target.label) in allowed:
            context = tuple(
                sorted(
                    {segment_by_word[subject.start], segment_by_word[target.start]}, key=lambda segment: segment.start
                )
            )
            if context not in sequences:
                sequences[context] = tuple(
                    encoder.build_sequence([word_tokens[w] for segment in context for w in segment])
                )
            ends = []
            for start, stop, _ in subject, target:
                segment = segment_by_word[start]
                before = offsets[context[0].stop] - offsets[context[0].start] if segment != context[0] else 0
                shift = len(encoder.tokenizer.prefix_ids) + before - offsets[segment.start]
                ends.append(range(offsets[start] + shift, offsets[min(stop, segment.stop)] + shift))
            yield Sample(
                sequences[context], (ends[0], ends[1]), (subject.label, target.label), gold_classes.get((i, j), 0)
            )


def balance_samples(samples: Sequence[Sample], rng: random.Random) -> list[Sample]:
    """Return the positive samples, each with one negative of the same labels if one remains."""
    related, unrelated = [s for s in samples if s.predicate], defaultdict(list)
    for sample in rng.sample(samples, len(samples)):
        if not sample.predicate:
            unrelated[sample.labels].append(sample)
    return related + [unrelated[s.labels].pop() for s in related if unrelated[s.labels]]


@torch.no_grad()
def prune_samples(encoder: Encoder, best: list[Sample], others: list[Sample], min_cosine: float) -> list[Sample]:
    """Keep the others whose class is rare in best and whose embedding is within min_cosine of that class's centroid."""
    counts = Counter(sample.predicate for sample in best if sample.predicate)
    rare = {predicate for predicate, count in counts.items() if count <= counts.total() / len(counts)}
    best, others = ([s for s in group if s.predicate in rare] for group in (best, others))
    encoder.to(loop.DEVICE).eval()
    vectors = {ids: encoder(*encoder.pad([ids]))[0, : len(ids)].mean(0) for ids in {s.ids for s in best + others}}
    centroids = {p: torch.stack([vectors[s.ids] for s in best if s.predicate == p]).mean(0) for p in rare}
    kept = [s for s in others if torch.cosine_similarity(vectors[s.ids], centroids[s.predicate], 0) >= min_cosine]
    print(f"pruning keeps {len(kept)} of {len(others)} samples of the rarer relations", flush=True)
    return kept


def _build_batches(training_samples: Sequence[Sample], size: int, rng: random.Random) -> list[list[Sample]]:
    by_text = defaultdict(list)
    for sample in training_samples:
        by_text[sample.ids].append(sample)
    texts = sorted(by_text, key=lambda ids: len(ids) * rng.uniform(0.7, 1.3))
    batches = [[s for ids in texts[i : i + size] for s in by_text[ids]] for i in range(0, len(texts), size)]
    return rng.sample(batches, len(batches))


def build_bundle(job: Job) -> Network:
    """Train on tiers and the pruned samples of pruned_tiers, with early stopping on held-out F1."""
    schedule, rng = job.build_schedule(), random.Random(0)
    model = Network(job["base_model"], job["kernel"], job["width"], 1 + len(job.schema.predicates))

    def sample_pairs(examples: Sequence[Example]) -> list[Sample]:
        return balance_samples(
            [s for e in examples for s in build_samples(e, model.encoder, job.schema, job["window"])], rng
        )

    training_samples, held_out_samples = (
        [s for tier in job["tiers"] for s in sample_pairs(job.select_tiers(tier))],
        sample_pairs(job.held_out),
    )
    if others := [s for tier in job.values.get("pruned_tiers", []) for s in sample_pairs(job.select_tiers(tier))]:
        training_samples += prune_samples(model.encoder, training_samples, others, job["least_cosine"])

    def compute_loss(batch: list[Sample]) -> Tensor:
        return nn.functional.cross_entropy(
            model.compute_logits(batch), torch.tensor([s.predicate for s in batch], device=loop.DEVICE)
        )

    def compute_held_out_f1(epoch: int) -> float:
        outcomes = [
            (sample.predicate, predicted)
            for batch in _build_batches(held_out_samples, 32, rng)
            for sample, predicted in zip(batch, model.compute_logits(batch).argmax(1).tolist(), strict=True)
        ]
        f1: float = 2 * sum(a == b > 0 for a, b in outcomes) / max(1, sum((a > 0) + (b > 0) for a, b in outcomes))
        print(f"epoch {epoch} F1 on held-out samples {f1:.3f}", flush=True)
        return f1

    loop.fit(
        model,
        lambda _, rng: _build_batches(training_samples, job["batch_size"], rng),
        compute_loss,
        schedule,
        compute_held_out_f1,
    )
    ends, pairs = torch.zeros(3, 2 * job["width"]), {0: "pairs"}
    files = {
        **bundle.export_vocabulary(model.encoder),
        "encoder.onnx": bundle.export_encoder(model.encoder, [training_samples[0].ids], model, quantized=False),
        "classes.onnx": export.export_graph(
            nn.Sequential(model.classes, nn.Softmax(1)), {"ends": (ends, pairs)}, {"chances": pairs}
        ),
    }
    job.write_relations(
        files,
        0,
        window=job["window"],
        max_sentences_apart=MAX_SENTENCE_DISTANCE,
        max_mentions_apart=MAX_MENTION_DISTANCE,
    )
    return model
