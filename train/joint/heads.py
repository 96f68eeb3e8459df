"""The two heads on the encoder's word states. The forward of each is what is exported."""

import torch
from torch import Tensor, nn

AFFIX_ROWS = 4096
AFFIXES = 5
SHAPES = 32
MAX_MENTIONS_APART = 32
DILATIONS = 1, 3, 9
COMPETITOR_WIDTH = 48
LAYOUT_ROWS = (
    6 * 32
)  # six measures of a pair, each with 16 values in either order; a row for each pair of labels follows


class Tagger(nn.Module):
    """Dilated convolutions over a passage, then BIOES tags."""

    def __init__(self, feature_count: int, hint_count: int, tag_count: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(feature_count, width)
        self.project_hints = nn.Linear(hint_count, width)
        self.shapes = nn.Embedding(SHAPES, width)
        self.affixes = nn.Embedding(AFFIX_ROWS, 16)
        self.project_affixes = nn.Linear(16, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(len(DILATIONS) + 1))
        self.neighbours = nn.ModuleList(nn.Linear(3 * width, width) for _ in DILATIONS)
        self.tags = nn.Linear(width, tag_count)
        self.dropout = nn.Dropout(0.2)
        nn.init.normal_(self.shapes.weight, std=0.05)
        nn.init.normal_(self.affixes.weight, std=0.02)

    def forward(self, words: Tensor, hints: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Tag probabilities and states, from each word's encoder states, gazetteer features, shape and affixes."""
        logits, states = self.compute_logits(words, hints, ids)
        return logits.softmax(1), states

    def compute_logits(
        self, words: Tensor, hints: Tensor, ids: Tensor, style: Tensor | None = None, documents: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """In training, style is added to each word's input, and documents gives each word's document."""
        spelling = self.shapes(ids[:, 0]) + self.project_affixes(self.dropout(self.affixes(ids[:, 1:]).sum(1)))
        x = self.project(words) + self.project_hints(hints) + spelling
        x = self.norms[0](x if style is None else x + style)
        for dilation, layer, norm in zip(DILATIONS, self.neighbours, self.norms[1:], strict=True):
            before, after = _shift_rows(x, dilation)
            if documents is not None:
                numbers = documents[:, None] + 1
                numbers_before, numbers_after = _shift_rows(numbers, dilation)
                before, after = before * (numbers_before == numbers), after * (numbers_after == numbers)
            x = norm(x + self.dropout(nn.functional.silu(layer(torch.cat([before, x, after], 1)))))
        states = self.dropout(x.float())
        return self.tags(states).float(), states


class Pairs(nn.Module):
    """Logits for pairs of mentions, from their ends, the words between, and the pairs that share an end."""

    def __init__(self, label_count: int, output_count: int, width: int) -> None:
        super().__init__()
        self.label_count, self.width = label_count, width
        # Set for export, to make predicates exclusive: for each pair of labels, which of them are allowed.
        self.allowed: Tensor | None = None
        self.mention = nn.Linear(3 * width, width)
        self.labels = nn.Embedding(label_count, width)
        self.repeats = nn.Linear(width + 1, width)
        self.roles = nn.Linear(width, 3 * width)
        self.context = nn.Linear(width, width // 2)
        self.mix = nn.Linear(width, width)
        self.layout = nn.Embedding(LAYOUT_ROWS + label_count * label_count, width)
        self.offer = nn.Linear(width, COMPETITOR_WIDTH)
        self.refine = nn.Linear(width + 2 * COMPETITOR_WIDTH, width // 2)
        self.predicates = nn.Linear(width // 2, output_count)
        self.dropout = nn.Dropout(0.15)
        nn.init.normal_(self.labels.weight, std=0.1)
        nn.init.normal_(self.layout.weight, std=0.05)
        nn.init.constant_(self.predicates.bias, -2.5)

    def forward(self, states: Tensor, mentions: Tensor, pairs: Tensor, style: Tensor | None = None) -> Tensor:
        """A row of mentions is start, stop, label, sentence and phrase; a row of pairs is subject and object.

        In training, style is added to each pair's hidden state.
        """
        start, stop, label, width = mentions[:, 0], mentions[:, 1], mentions[:, 2], self.width
        subject, target = pairs[:, 0], pairs[:, 1]
        sums = _compute_prefix_sums(states)
        inside = (sums[stop] - sums[start]) / (stop - start)[:, None].float()
        vectors = self.mention(torch.cat([states[start], states[stop - 1], inside], 1)) + self.labels(label)
        totals = _sum_groups(torch.cat([vectors.relu().float(), inside[:, :1] * 0 + 1], 1), mentions[:, 4], mentions)
        count = totals[:, width:]
        vectors = vectors + self.repeats(torch.cat([totals[:, :width] / count, count.log().clamp(max=2.5)], 1))
        roles = self.roles(self.dropout(vectors.relu()))
        as_subject, as_object = roles[:, :width], roles[:, width : 2 * width]
        left, right = roles[:, 2 * width : 5 * width // 2], roles[:, 5 * width // 2 :]

        first, second = torch.minimum(subject, target), torch.maximum(subject, target)
        gap = (start[second] - stop[first]).float().clamp(min=0)
        context = _compute_prefix_sums(self.context(states).relu().float())
        between = (context[start[second]] - context[stop[first]]) / (gap[:, None] + 1).pow(0.75)
        hidden = as_subject[subject] + as_object[target] + self._embed_layout(mentions, subject, target, gap)
        hidden = hidden + self.mix(torch.cat([left[subject] * right[target], between], 1))
        hidden = self.dropout((hidden if style is None else hidden + style).relu())

        messages = self.offer(hidden).relu().float()
        competitors = [(_sum_groups(messages, end, mentions) + 1).log() for end in (subject, target)]
        logits: Tensor = self.predicates(self.refine(torch.cat([hidden, *competitors], 1)).relu())
        if self.allowed is None:
            return logits.float()
        return _select_predicate(logits, self.allowed[label[subject] * self.label_count + label[target]])

    def _embed_layout(self, mentions: Tensor, subject: Tensor, target: Tensor, gap: Tensor) -> Tensor:
        """Embed the order and distance of each pair, and how many mentions of its ends' labels lie between them."""
        label, sentence, phrase = mentions[:, 2], mentions[:, 3], mentions[:, 4]
        first, second = torch.minimum(subject, target), torch.maximum(subject, target)
        one_hot = (label[:, None] == torch.arange(self.label_count, device=label.device)).float()
        label_counts = _compute_prefix_sums(one_hot)
        between = label_counts[second] - label_counts[first + 1]
        measures = [
            (gap + 1.01).log() * 2.9,
            (sentence[second] - sentence[first]).float(),
            between.sum(1),
            (between * one_hot[subject]).sum(1),
            (between * one_hot[target]).sum(1),
            (phrase[subject] == phrase[target]).float(),
        ]
        backward = (subject > target).long() * 16
        rows = [32 * i + backward + measure.clamp(0, 15).long() for i, measure in enumerate(measures)]
        rows.append(LAYOUT_ROWS + label[subject] * self.label_count + label[target])
        return sum((self.layout(row) for row in rows[1:]), self.layout(rows[0]))  # type: ignore[no-any-return]


def _select_predicate(logits: Tensor, allowed: Tensor) -> Tensor:
    """Give each pair's most probable predicate the total probability of those allowed, and the others none."""
    probabilities = logits.sigmoid() * allowed
    total = probabilities.sum(1, keepdim=True).clamp(1e-6, 0.999)
    return torch.where(probabilities.amax(1, keepdim=True) > probabilities, -20.0, (total / (1 - total)).log())


def _compute_prefix_sums(rows: Tensor) -> Tensor:
    """Row i is the sum of the rows before i."""
    # A GPU's cumsum is a hundred times as fast along the last axis.
    return torch.cat([rows[:1] * 0, rows.T.cumsum(1).T if rows.is_cuda else rows.cumsum(0)])


def _sum_groups(rows: Tensor, groups: Tensor, mentions: Tensor) -> Tensor:
    """For each row, the sum of the rows in its group. There are no more groups than mentions."""
    zeros = rows.new_zeros(mentions.shape[0], rows.shape[1])
    return zeros.scatter_add(0, groups[:, None].expand_as(rows), rows)[groups]


def _shift_rows(rows: Tensor, distance: int) -> tuple[Tensor, Tensor]:
    """The rows at distance before and after each row, and zeros past the ends."""
    zeros = rows.new_zeros(distance, rows.shape[1])
    padded = torch.cat([zeros, rows, zeros])
    return padded[: -2 * distance], padded[2 * distance :]
