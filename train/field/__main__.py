"""python -m train.field: write an encoder directory, with a lexicon, for train.joint's --encoder."""

import argparse
import random
import sys
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import torch

from train.common import loop
from train.common.encoder import Encoder, add_encoder_arguments
from train.common.engine import query, quote
from train.data import abstracts
from train.field import masked, side_tasks
from train.field.corpora import read_corpora, read_names
from train.field.lexicon import train_lexicon
from train.field.vocabulary import replace_vocabulary

TASK_REPEATS = 2  # passes over GutBrainIE's training abstracts per masked language modelling epoch
TOKENS_PER_TEXT = 1024  # for --batch


def read_forms(texts_sql: str) -> list[list[str]]:
    """Return the word forms of each text that the one-column query texts_sql selects."""
    rows = query(f"SELECT array_to_string(_words(text).forms, ' ') AS forms FROM ({texts_sql}) AS texts(text)")
    return [[*map(sys.intern, row["forms"].split(" "))] for row in rows if row["forms"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--out", type=Path, required=True)
    add_encoder_arguments(parser)
    parser.add_argument("--new-words", type=int, default=8000)
    parser.add_argument("--masked-epochs", type=int, default=0, help="epochs of masked language modelling")
    parser.add_argument("--batch", type=int, default=4, help="texts in a step")
    loop.add_arguments(parser, epochs=1, encoder_rate=2e-4, head_rate=2e-3)
    arguments = parser.parse_args()
    data: Path = arguments.data

    texts, names = read_corpora(data), read_names(data)
    schedule = replace(loop.build_schedule(arguments, texts), averaging_fraction=0.05)
    task_texts = read_forms(f"""SELECT text FROM read_documents({quote(data / "gutbrainie-2026/articles/*.json.gz")})
        WHERE {abstracts.build_exclusion_filter(data, "doc_id")}""")
    selects = abstracts.neuroscience(data), abstracts.rare_disease(data), abstracts.disease_mechanisms(data)
    unlabelled = read_forms(" UNION ALL ".join(selects))
    labelled = [text.words.forms for text in texts] + task_texts * TASK_REPEATS
    encoder = Encoder(arguments.encoder, train_embeddings=True, layers=arguments.layers)
    counts = Counter(chain(*labelled)), Counter(map(str.lower, chain(*unlabelled)))
    replace_vocabulary(encoder, *counts, arguments.new_words)
    encoder.prune([text.words for text in random.Random(0).sample(texts, 24)], None, arguments.feed_forward)

    if arguments.masked_epochs:
        stream = labelled + unlabelled
        random.Random(0).shuffle(stream)
        masked_schedule = replace(
            loop.build_schedule(arguments, stream, "masked"), epochs=arguments.masked_epochs, averaging_fraction=0.02
        )
        masked_schedule.encoder_rate = masked_schedule.head_rate = 3 * schedule.encoder_rate
        masked.train(encoder, chain(*stream), arguments.batch * TOKENS_PER_TEXT, masked_schedule)
    side_tasks.train(encoder, texts, names, arguments.batch, schedule)
    encoder.save(arguments.out)
    if not (arguments.out / "lexicon.pt").exists():
        torch.save(train_lexicon(texts + names), arguments.out / "lexicon.pt")


if __name__ == "__main__":
    main()
