"""The GutBrainIE paper's relation approach 3: a hypergraph whose nodes are the entity labels."""

import random
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from train.common import loop
from train.common.encoder import Encoder
from train.data.examples import Example, Schema
from train.packaging import export
from train.papers.job import Job

WINDOW = 254


class Convolution(nn.Module):
    """PyTorch Geometric's HypergraphConv, for hyperedges of two nodes. edges counts them by their ends."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear, self.bias = nn.Linear(width, width, bias=False), nn.Parameter(torch.zeros(width))

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        adjacency, projected = edges + edges.T, self.linear(nodes)
        degrees = adjacency.sum(1, keepdim=True)
        output: Tensor = (adjacency @ projected + degrees * projected) / (2 * degrees.clamp(min=1)) + self.bias
        return output


class PairModel(nn.Module):
    """Logits [subject label, object label, class], where class 0 is no relation."""

    nodes: Tensor

    def __init__(self, nodes: Tensor, classes: int, layers: int, dropout: float, hidden: Sequence[int]) -> None:
        super().__init__()
        self.register_buffer("nodes", nodes)
        width, (first, second) = nodes.shape[1], hidden
        self.convolutions = nn.ModuleList(Convolution(width) for _ in range(layers))
        self.afterwards = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.ReLU(), nn.Dropout(dropout)) for _ in range(layers)
        )
        self.classes = nn.Sequential(
            nn.Linear(4 * width + 1, first), nn.ReLU(), nn.Linear(first, second), nn.ReLU(), nn.Linear(second, classes)
        )

    def forward(self, edges: Tensor) -> Tensor:
        x = self.nodes
        for convolution, afterwards in zip(self.convolutions, self.afterwards, strict=True):
            x = x + afterwards(convolution(x, edges))
        a, b = x[:, None].expand(len(x), *x.shape), x[None].expand(len(x), *x.shape)
        logits: Tensor = self.classes(
            torch.cat([a, b, a * b, (a - b).abs(), torch.cosine_similarity(a, b, 2)[:, :, None]], 2)
        )
        return logits.float()


class Average(nn.ModuleList):
    """Averages the class probabilities of several models."""

    def forward(self, edges: Tensor) -> Tensor:
        return torch.stack([model(edges).softmax(2) for model in self]).mean(0)


@torch.no_grad()
def _embed_labels(encoder: Encoder, examples: Sequence[Example], labels: list[str], max_mentions: int) -> Tensor:
    """Return each label's mean contextual state over at most max_mentions mentions."""
    seen: defaultdict[str, list[Tensor]] = defaultdict(list)
    encoder.to(loop.DEVICE).eval()
    for example in examples:
        if selected := [m for m in example.mentions if len(seen[m.label]) < max_mentions]:
            states = encoder.encode_windows(encoder.build_windows(example.words, WINDOW)).cpu()
            for start, stop, label in selected:
                seen[label].append(states[start:stop].mean(0))
    return torch.stack(
        [torch.stack(seen[label][:max_mentions] or [torch.ones(encoder.width)]).mean(0) for label in labels]
    )


def _count_relations(examples: Sequence[Example], schema: Schema, rng: random.Random) -> Tensor:
    """Count relations by label pair and class, and add as many negatives among label pairs without relations."""
    size = len(schema.labels)
    counts = torch.zeros(size, size, 1 + len(schema.predicates))
    for example in examples:
        for subject, predicate, target in example.relations:
            if predicate in schema.predicates:
                ends = (schema.labels.index(example.mentions[end].label) for end in (subject, target))
                counts[(*ends, 1 + schema.predicates.index(predicate))] += 1
    unrelated = [(a, b, 0) for a in range(size) for b in range(size) if a != b and not counts[a, b].any()]
    for cell in rng.choices(unrelated, k=int(counts.sum())):
        counts[cell] += 1
    return counts


def _train_model(job: Job, nodes: Tensor, counts: Tensor, seed: int) -> PairModel:
    schedule = job.build_schedule(f"seed-{seed}", seed=seed, epochs=1)
    model = PairModel(nodes, counts.shape[2], job["layers"], job["dropout"], job["hidden"])
    edges, weights = counts.sum(2).to(loop.DEVICE), counts.to(loop.DEVICE, copy=True)
    weights[:, :, 0] *= job["no_relation_weight"]
    steps = range(job["steps"])
    loop.fit(
        model, lambda *_: steps, lambda _: -(weights * model(edges).log_softmax(2)).sum() / weights.sum(), schedule
    )
    return model


def build_bundle(job: Job) -> Average:
    """Train a model for each seed, on all of the tiers' relations at once."""
    examples = job.select_tiers(*job["tiers"])
    nodes = _embed_labels(Encoder(job["base_model"]), examples, job.schema.labels, job["mentions_per_label"])
    counts = _count_relations(examples, job.schema, random.Random(0))
    model = Average(_train_model(job, nodes, counts, seed) for seed in job["seeds"])
    graph = export.export_graph(model, {"edges": (counts.sum(2), {})}, {"chances": {}})
    job.write_relations({"hypergraph.onnx": graph}, 0, least_chance=job["least_chance"])
    return model
