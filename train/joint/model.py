"""The joint model and its loss."""

import torch
from torch import Tensor, nn

from train.common.encoder import Encoder, compute_group_means
from train.data.examples import Schema
from train.joint import heads
from train.joint.features import Candidates, Featurizer, Step, Texts
from train.joint.phrases import PhraseTable

# A bag's logit is a soft maximum of its pairs' logits, with this inverse temperature.
BAG_SHARPNESS = 2.0


class Styles(nn.Module):
    """Offsets for who labelled a document: its source's style plus its annotator. The first of each adds nothing."""

    def __init__(self, schema: Schema, width: int) -> None:
        super().__init__()
        self.sources, self.annotators = (
            nn.Embedding(len(names), width, padding_idx=0, _weight=torch.zeros(len(names), width))
            for names in (schema.styles, schema.annotators)
        )

    def forward(self, styles: Tensor) -> Tensor:
        offsets: Tensor = self.sources(styles[:, 0]) + self.annotators(styles[:, 1])
        return offsets


class Joint(nn.Module):
    """One encoder pass, a tagger and a pair head."""

    lexicon: Tensor

    def __init__(
        self, encoder: Encoder, schema: Schema, phrases: PhraseTable, lexicon: Tensor, window: int, head_width: int
    ) -> None:
        super().__init__()
        self.encoder, self.schema, self.features = encoder, schema, Featurizer(encoder, schema, phrases, window)
        self.register_buffer("lexicon", lexicon, persistent=False)
        hint_count = 3 * len(schema.labels) + lexicon.shape[1]
        self.tagger = heads.Tagger(2 * encoder.width, hint_count, schema.tag_count, head_width)
        self.pairs = heads.Pairs(len(schema.labels), schema.pair_output_count, head_width)
        self.word_styles, self.tag_styles = Styles(schema, head_width), Styles(schema, schema.tag_count)
        self.pair_styles = Styles(schema, head_width)

    def compute_tagger_inputs(self, texts: Texts) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's state and the mean state of its repeats; its gazetteer features; its shape and affixes."""
        types, phrases, hashes, shapes = map(self.encoder.to_device, texts[2:])
        states = self.encoder.encode_batch(texts.windows)
        kinds = self.lexicon[hashes % len(self.lexicon)].sum(1).softmax(1).float()
        return (
            torch.cat([states, compute_group_means(states, types, len(hashes)).index_select(0, types)], 1),
            torch.cat([phrases, kinds[types]], 1),
            torch.cat([shapes[:, None], hashes[types, -heads.AFFIXES :] % heads.AFFIX_ROWS], 1),
        )

    def compute_tag_logits(self, texts: Texts, styles: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each word's tag logits and state. styles has a row for each document; the default is the first style."""
        documents, inputs = self.encoder.to_device(texts.documents), self.compute_tagger_inputs(texts)
        if styles is None:
            return self.tagger.compute_logits(*inputs, None, documents)
        logits, states = self.tagger.compute_logits(*inputs, self.word_styles(styles)[documents], documents)
        return logits + self.tag_styles(styles)[documents], states

    def compute_pair_logits(self, states: Tensor, candidates: Candidates, styles: Tensor | None = None) -> Tensor:
        """Each pair's logits. There must be a pair."""
        mentions, pairs, documents = map(self.encoder.to_device, candidates)
        with torch.autocast(states.device.type, enabled=False):
            style = None if styles is None else self.pair_styles(styles).index_select(0, documents)
            logits: Tensor = self.pairs(states, mentions, pairs, style)
            return logits

    def compute_losses(self, step: Step) -> tuple[Tensor, Tensor]:
        """The tag loss and the pair loss, per word."""
        styles, tags, unmarked, bags, pair_targets, pair_weights = map(self.encoder.to_device, step[2:])
        logits, states = self.compute_tag_logits(step.texts, styles)
        # A word outside a source's mentions may have any label that the source does not mark.
        log_probabilities = logits.log_softmax(1)
        outside = log_probabilities.masked_fill(~unmarked[self.encoder.to_device(step.texts.documents)], -1e4)
        log_probabilities = torch.cat([outside.logsumexp(1, keepdim=True), log_probabilities[:, 1:]], 1)
        tag_loss = -(tags * log_probabilities).sum(1).mean()
        if not len(bags):
            return tag_loss, tag_loss.new_zeros(())
        pooled, count = (
            _pool_bags(self.compute_pair_logits(states, step.candidates, styles), bags),
            self.schema.predicate_count,
        )
        predicate_losses = nn.functional.binary_cross_entropy_with_logits(
            pooled[:, :count], pair_targets[:, :count], reduction="none"
        )
        direction_losses = -pair_targets[:, count:] * pooled[:, count:].log_softmax(1)
        return tag_loss, (torch.cat([predicate_losses, direction_losses], 1) * pair_weights).sum() / len(logits)


def _pool_bags(logits: Tensor, bags: Tensor) -> Tensor:
    """For each pair, the soft maximum of the logits in its bag."""
    scaled, indexes = logits * BAG_SHARPNESS, bags[:, None].expand_as(logits)
    peaks = scaled.detach().scatter_reduce(0, indexes, scaled.detach(), "amax")[bags]
    sums = torch.zeros_like(scaled).index_add(0, bags, (scaled - peaks).exp()).index_select(0, bags)
    return (sums.log() + peaks) / BAG_SHARPNESS
