"""The word-pair grid and its loss.

Cell (i, d) pairs word i with word i + d, for d < BAND. It has a logit per label for a finding with those endpoints,
and three weights that score the path between endpoints: LINK, AFTER_HEAD and BEFORE_TAIL.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from train.common.encoder import Encoder
from train.common.engine import Words
from train.data.markup import LABELS, AnnotatedText

WINDOW = 96
BAND = 32
WIDTH, CELL_WIDTH = 256, 96
# The second word follows the first in a finding; is inside one that the first starts; ends one that contains the first.
LINK, AFTER_HEAD, BEFORE_TAIL = range(len(LABELS), len(LABELS) + 3)
# Loss weight of negative cells in dictionary-labelled text, where findings may be unlabelled.
UNLABELLED_WEIGHT = 0.35


@dataclass
class Example:
    """A tokenized text. Each path holds a finding's word indexes and its label index."""

    words: Words
    paths: list[tuple[tuple[int, ...], int]]
    complete: bool

    @classmethod
    def from_annotated(cls, text: AnnotatedText, words: Words) -> "Example":
        """Convert text, dropping findings that span more than BAND words."""
        paths = {
            (
                tuple(sorted({w for fragment in f.fragments for w in words.find_overlapping(*fragment)})),
                LABELS.index(f.label),
            )
            for f in text.findings
        }
        return cls(words, sorted(p for p in paths if p[0] and p[0][-1] - p[0][0] < BAND), text.complete)


class Grid(nn.Module):
    """Maps word states to cells [words, BAND, labels + 3]. Cells past the last word are undefined."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, WIDTH)
        self.shapes = nn.Embedding(32, WIDTH)
        self.neighbours = nn.Linear(3 * WIDTH, WIDTH)
        self.ends = nn.Linear(WIDTH, 4 * CELL_WIDTH)
        self.distances = nn.Parameter(torch.randn(BAND, CELL_WIDTH) * 0.3)
        self.cells = nn.Linear(CELL_WIDTH, len(LABELS) + 3)
        self.dropout = nn.Dropout(0.15)
        nn.init.normal_(self.shapes.weight, std=0.05)
        self.cells.bias.data[: len(LABELS)] = -5

    def forward(self, words: Tensor, shapes: Tensor) -> Tensor:
        """Score the cells of one text."""
        return self.score_cells(words, shapes, None)

    def score_cells(self, words: Tensor, shapes: Tensor, continues: Tensor | None) -> Tensor:
        """Score the cells of concatenated texts. continues is 0 at the first word of each text."""
        x = nn.functional.silu(self.project(self.dropout(words)) + self.shapes(shapes))
        padding = x[:1] * 0
        before, after = torch.cat([padding, x[:-1]]), torch.cat([x[1:], padding])
        if continues is not None:
            before, after = before * continues[:, None], after * continues.roll(-1)[:, None]
        x = x + nn.functional.silu(self.neighbours(torch.cat([before, x, after], 1)))
        first, first_gate, second, second_gate = self.ends(self.dropout(x)).split(CELL_WIDTH, 1)
        positions = torch.arange(words.shape[0], device=words.device)
        later = torch.minimum(positions[:, None] + torch.arange(BAND, device=words.device), positions[-1])
        hidden = first[:, None] + self.distances + second[later] + first_gate[:, None] * second_gate[later]
        cells: Tensor = self.cells(hidden.relu())
        return cells.float()


class FindingModel(nn.Module):
    """An encoder and its grid."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.grid = encoder, Grid(encoder.width)
        self.word_dropout = 0.0  # fraction of words masked in training, against overfitting

    def encode_words(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Return the states and shapes of all words in batch."""
        windows = [w for e in batch for w in self.encoder.build_windows(e.words, WINDOW)]
        if self.training and self.word_dropout:
            mask_ids = self.encoder.tokenizer.encode_word("_")
            draws = iter((torch.rand(sum(map(len, windows))) < self.word_dropout).tolist())
            windows = [[mask_ids if next(draws) else word for word in window] for window in windows]
        states = self.encoder.encode_windows(windows)
        return states, torch.tensor([shape for e in batch for shape in e.words.shapes], device=states.device)

    def compute_loss(self, batch: Sequence[Example]) -> Tensor:
        """Return the endpoint loss plus the path loss."""
        states, shapes = self.encode_words(batch)
        remaining = torch.cat([torch.arange(len(e.words.forms), 0, -1) for e in batch])
        continues = (remaining.roll(1) > 1).to(states)
        cells = self.grid.score_cells(states, shapes, continues)
        targets = torch.zeros(len(remaining), BAND, len(LABELS))
        negative_weights = torch.cat(
            [torch.full((len(e.words.forms),), 1 if e.complete else UNLABELLED_WEIGHT) for e in batch]
        )
        paths, offset = [], 0
        for example in batch:
            for path, label in example.paths:
                targets[offset + path[0], path[-1] - path[0], label] = 1
                if path[-1] - path[0] > 1:
                    paths.append([offset + word for word in path])
            offset += len(example.words.forms)
        weight = (
            torch.maximum(targets, negative_weights[:, None, None])
            * (torch.arange(BAND) < remaining[:, None])[:, :, None]
        )
        ends = nn.functional.binary_cross_entropy_with_logits(
            cells[:, :, : len(LABELS)], targets.to(cells), weight.to(cells), reduction="sum"
        )
        return (ends + (_compute_path_loss(cells, paths) if paths else 0)) / 50


def _compute_path_loss(cells: Tensor, paths: list[list[int]]) -> Tensor:
    """Return the negative log-likelihood of paths, each normalized over all paths between its endpoints."""
    device = cells.device
    head = torch.tensor([path[0] for path in paths], device=device)[:, None]
    distance = torch.tensor([path[-1] - path[0] for path in paths], device=device)[:, None]
    steps = torch.arange(int(distance.max()) + 1, device=device)
    words = (head + steps).clamp(max=len(cells) - 1)
    inner = cells[head, steps, AFTER_HEAD] + cells[words, (distance - steps).clamp(min=0), BEFORE_TAIL]
    hops = steps - steps[:, None]
    weights = cells[words[:, :, None], hops.clamp(min=0), LINK] + (inner * (steps < distance))[:, None]
    gold_edges = torch.zeros(weights.shape)
    for i, path in enumerate(paths):
        local = torch.tensor(path) - path[0]
        gold_edges[i, local[:-1], local[1:]] = 1
    # The sum over all paths is an entry of the inverse of I - exp(weights).
    edge_weights = weights.double().clamp(-60, 20).exp() * (hops > 0)
    is_tail = (steps == distance).double()[:, :, None]
    totals = torch.linalg.solve_triangular(-edge_weights, is_tail, upper=True, unitriangular=True)[:, 0, 0]
    loss: Tensor = totals.log().sum().float() - (weights.clamp(-60, 20) * gold_edges.to(device)).sum()
    return loss
