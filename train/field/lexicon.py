"""A linear model that predicts entity types from a word's spelling, for out-of-vocabulary words."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from train.common.engine import hash_spelling
from train.field.corpora import TaggedText

ROW_COUNT = 1 << 17

# Each entity type and its labels in the corpora. T007 and similar are UMLS semantic types.
ENTITY_TYPES = {
    "none": "",
    "disease": "disease Disease DiseaseOrPhenotypicFeature SpecificDisease "
    "T019 T020 T037 T046 T047 T048 T184 T190 T191",
    "chemical": "chemical Chemical ChemicalEntity Metabolite T104 T109 T123 T125 T131 T196 T197",
    "drug": "drug T121 T195 T200",
    "gene": "gene Gene GeneOrGeneProduct FamilyName Enzyme T028 T116 T126 T192",
    "bacteria": "bacteria Microorganism LIVB T007 T194",
    "organism": "other_organism T002 T004 T005 T008 T011 T012 T013 T014 T015 T204",
    "anatomy": "anatomy Anatomy T017 T018 T022 T023 T024 T029 T030",
    "food": "food Food DietPattern T168",
    "nutrient": "Nutrient T127",
    "technique": "technique Methodology T059 T060 T063",
    "people": "Population T016 T098 T099 T100 T101",
}
_TYPE_INDEX_BY_LABEL = {name: i for i, names in enumerate(ENTITY_TYPES.values()) for name in names.split()}


def train_lexicon(texts: Iterable[TaggedText]) -> Tensor:
    """Return a table whose rows at a word's hashes sum to its logits over ENTITY_TYPES."""
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for text in texts:
        # Only MedMentions is exhaustively labelled, so only its unlabelled words are negatives.
        word_types = dict.fromkeys(range(len(text.words.keys)), 0) if text.corpus == "medmentions" else {}
        for start, stop, label in text.spans:
            if type_index := _TYPE_INDEX_BY_LABEL.get(label.replace(" ", "_")):
                word_types |= dict.fromkeys(range(start, stop), type_index)
        for i, type_index in word_types.items():
            counts[text.words.keys[i]][type_index] += 1
    targets = torch.tensor(
        [[count[type_index] for type_index in range(len(ENTITY_TYPES))] for count in counts.values()]
    ).float()
    totals = targets.sum(1, keepdim=True)
    targets *= totals.log1p() / totals
    targets /= (targets.sum(0) / targets.sum(0).mean()).sqrt()
    rows = torch.tensor([hash_spelling(key) for key in counts]) % ROW_COUNT
    table = nn.Parameter(torch.zeros(ROW_COUNT, len(ENTITY_TYPES)))
    optimizer = torch.optim.Adagrad([table], lr=0.3, initial_accumulator_value=0.1)
    for _ in range(8):
        for batch in torch.randperm(len(rows)).split(4096):
            # Mask the whole-word features in half of the batch, so that the affix features generalize.
            kept = torch.ones(len(batch), rows.shape[1], 1)
            kept[: len(batch) // 2, :3] = 0
            logits = (nn.functional.embedding(rows[batch], table) * kept).sum(1)
            (-(targets[batch] * logits.log_softmax(1)).sum()).backward()
            optimizer.step()
            optimizer.zero_grad()
    return table.data
