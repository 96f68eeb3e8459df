"""Data augmentation: replacing mentions with other names of their kind."""

import random
from collections import defaultdict
from dataclasses import replace

from train.common.engine import Words, query, quote
from train.data.examples import Example, Mention
from train.data.recipe import Recipe


def swap_mentions(
    example: Example, swaps: dict[str, tuple[str, float]], names: dict[str, list[Words]], rng: random.Random
) -> Example:
    """A copy with some phrases replaced throughout by other names of their kind, to imitate unseen documents."""
    old = example.words
    chosen: dict[tuple[str, ...], Words | None] = {}
    new = Words([], [], [], [], [], [])
    new_indexes: dict[int, int] = {}

    def copy(words: Words, start: int, stop: int) -> None:
        new.forms += words.forms[start:stop]
        new.keys += words.keys[start:stop]
        new.shapes += words.shapes[start:stop]

    mentions, copied = [], 0
    for mention in example.mentions:
        new_indexes |= {w: len(new.forms) + w - copied for w in range(copied, mention.start + 1)}
        copy(old, copied, mention.start)
        start, phrase = len(new.forms), example.get_phrase(mention)
        if phrase not in chosen:
            kind, probability = swaps.get(mention.label, ("", 0))
            abbreviation = old.forms[mention.start][1:] != old.forms[mention.start][1:].lower()
            chosen[phrase] = (
                rng.choice(names[kind]) if rng.random() < probability and abbreviation == (kind == "gene") else None
            )
        if name := chosen[phrase]:
            copy(name, 0, len(name.forms))
            # A shape is the word's class of characters, plus eight times its position code, which is kept.
            new.shapes[start] = new.shapes[start] % 8 + old.shapes[mention.start] // 8 * 8
        else:
            copy(old, mention.start, mention.stop)
        mentions.append(Mention(start, len(new.forms), mention.label))
        copied = mention.stop
    new_indexes |= {w: len(new.forms) + w - copied for w in range(copied, len(old.forms))}
    copy(old, copied, len(old.forms))
    new.sentences = [new_indexes[first] for first in old.sentences if first in new_indexes]
    return replace(example, words=new, mentions=mentions)


def read_swap_names(recipe: Recipe, per_kind: int = 6000) -> dict[str, list[Words]]:
    """A sample of short names of each kind. Headings such as "Breast Ultrasonography" are lower-cased."""
    if not recipe.names:
        return {}
    names = defaultdict(list)
    for row in query(f"""
        SELECT kind, _words(CASE WHEN kind IN ('gene', 'bacteria') THEN name ELSE lower(name) END) AS words FROM (
            FROM read_csv({quote(recipe.names)}, delim = '\t', quote = '', all_varchar = true)
            WHERE regexp_full_match(name, '[A-Za-z][A-Za-z0-9-]{{2,}}( [A-Za-z-]+){{0,2}}')
                AND (kind <> 'bacteria' OR NOT regexp_matches(name, '[0-9-]')) AND (kind <> 'gene' OR length(name) < 8)
            QUALIFY row_number() OVER (PARTITION BY kind ORDER BY md5(name)) <= {per_kind} ORDER BY kind, name)"""):
        names[row["kind"]].append(Words(**row["words"]))
    return names
