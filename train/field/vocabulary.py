"""Replaces WordPiece tokens unused in the domain with its most frequent words, which also shortens the input."""

import json
from collections import Counter

import torch
from tokenizers import Tokenizer as SubwordTokenizer
from torch import nn

from train.common.encoder import Encoder, Tokenizer

MIN_COUNT = 8  # a rarer word would hardly be trained


def replace_vocabulary(encoder: Encoder, labelled: Counter[str], unlabelled: Counter[str], new_words: int) -> None:
    """Modify encoder in place, given word counts. A new word's embedding starts as the mean of its tokens'."""
    old = encoder.tokenizer
    config = json.loads(old.backend.to_str())
    if config["model"]["type"] != "WordPiece" or not new_words:
        return
    ids: dict[str, int] = config["model"]["vocab"]
    normalize = old.backend.normalizer.normalize_str
    counts: Counter[str] = Counter()
    for form, count in labelled.items():
        counts[normalize(form)] += count
    savings = {
        word: weighted_count * (len(old.encode_word(word)) - 1)
        for word, count in counts.items()
        if (weighted_count := count + 0.2 * unlabelled[word]) >= MIN_COUNT and word.isalpha() and word not in ids
    }
    added = sorted(savings, key=lambda word: (-savings[word], word))[:new_words]
    used = {token_id for form in labelled for token_id in old.encode_word(form)}
    used |= {token_id for form, count in unlabelled.items() if count > 2 for token_id in old.encode_word(form)}
    # Special tokens keep their ids, and single characters stay so that any word can be spelled.
    last_special = max(token["id"] for token in config["added_tokens"])
    kept = [
        t
        for t in sorted(ids, key=ids.__getitem__)
        if ids[t] in used or ids[t] <= last_special or _is_single_character(t)
    ]
    table = encoder.embeddings.data
    means = torch.stack([table[old.encode_word(word)].mean(0) for word in added])
    means = nn.functional.normalize(means, dim=1) * table[[ids[token] for token in kept]].norm(dim=1).median()
    rows = torch.cat([table[[ids[token] for token in kept]], means])
    encoder.transformer.resize_token_embeddings(len(rows), mean_resizing=False)
    encoder.embeddings.data.copy_(rows)
    config["model"]["vocab"] = {token: i for i, token in enumerate(kept + added)}
    encoder.tokenizer = Tokenizer(SubwordTokenizer.from_str(json.dumps(config)))


def _is_single_character(token: str) -> bool:
    return len(token.removeprefix("##")) == 1
