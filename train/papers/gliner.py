"""The GutBrainIE paper's entity models: GLiNER, through its own library, with focal loss and masking."""

import random
import re
import tempfile
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from gliner import GLiNER
from gliner.modeling.loss_functions import focal_loss_with_logits
from torch import Tensor

from train.common import loop
from train.common.encoder import Tokenizer, split_windows
from train.data import scores
from train.data.examples import Example, read_examples
from train.data.recipe import Source
from train.packaging import bundle
from train.papers.job import Job

WORD = re.compile(r"\w+(?:[-_]\w+)*|\S")  # the gliner library's word pattern
PROMPT_TOKENS = 64
Item = dict[str, Any]


def build_items(example: Example, tokenizer: Tokenizer, limit: int) -> Iterator[Item]:
    """Yield a document's windows in the library's format. Mentions are extended to the library's word boundaries."""
    words = example.words
    sizes = [len(tokenizer.encode_word(form)) for form in words.forms]
    for window in split_windows(sizes, words.sentence_ranges(), limit - PROMPT_TOKENS):
        forms = WORD.findall(words.join_forms(window.start, window.stop))
        # Align the two tokenizations by character offset, ignoring spaces.
        engine_offsets = [0, *accumulate(len(words.forms[w].replace(" ", "")) for w in window)]
        library_offsets = list(accumulate(map(len, forms)))
        spans = [
            [
                bisect_right(library_offsets, engine_offsets[m.start - window.start]),
                bisect_right(library_offsets, engine_offsets[m.stop - window.start] - 1),
                m.label,
            ]
            for m in example.mentions
            if window.start <= m.start and m.stop <= window.stop
        ]
        yield {"tokenized_text": forms, "ner": spans}


def _compute_loss(model: Any, stage: dict[str, Any], batch: dict[str, Any]) -> Tensor:
    """Return the focal loss, masking each unlabelled span with its predicted probability (a missed label)."""
    inputs = {name: torch.from_numpy(value).to(loop.DEVICE) for name, value in batch.items()}
    targets = inputs.pop("labels")
    logits = model(**inputs).logits.float().flatten(1, 2)
    losses = focal_loss_with_logits(logits, targets, alpha=stage["alpha"], gamma=stage["gamma"])
    kept = targets.any(2, keepdim=True) | (torch.rand_like(logits) >= logits.sigmoid())
    spans = inputs["span_mask"][:, :, None]
    loss: Tensor = (losses * kept * spans).sum() / spans.sum()
    return loss


def _train_stage(
    job: Job, model: Any, stage_index: int, stage: dict[str, Any], examples: Sequence[Example], labels: list[str]
) -> None:
    tokenizer = Tokenizer.from_transformers(model.data_processor.transformer_tokenizer)
    training_items, collate = (
        [item for example in examples for item in build_items(example, tokenizer, job["window"])],
        model._create_data_collator(),
    )

    def build_batches(_: int, rng: random.Random) -> list[list[Item]]:
        size, count = job["batch_size"], stage["steps"] * job["batch_size"]
        sampled = [
            item
            for _ in range(count // len(training_items) + 1)
            for item in rng.sample(training_items, len(training_items))
        ]
        return [sampled[i : i + size] for i in range(0, count, size)]

    def prepare(batch: list[Item]) -> dict[str, Any]:
        inputs = collate(batch, entity_types=[labels] * len(batch))
        return {name: value.numpy() for name, value in inputs.items() if isinstance(value, Tensor)}

    schedule = job.build_schedule(f"stage-{stage_index}", epochs=1, **stage)
    loop.fit(model.model, build_batches, partial(_compute_loss, model.model, stage), schedule, prepare=prepare)


def _export_files(model: Any) -> dict[str, bytes]:
    """Export model with the library's ONNX exporter."""
    with tempfile.TemporaryDirectory() as directory, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        files = {"model.onnx": Path(model.export_to_onnx(directory)["onnx_path"]).read_bytes()}
    files["tokenizer.json"] = Tokenizer.from_transformers(model.data_processor.transformer_tokenizer).serialize()
    if model.config.labels_encoder:
        files["labels/tokenizer.json"] = Tokenizer.from_transformers(model.data_processor.labels_tokenizer).serialize()
    return files


def build_bundle(job: Job) -> Any:
    """Fine-tune a GLiNER model, or a new one on the plain encoder that from_encoder describes."""
    torch.manual_seed(job.values.get("seed", 0))
    if config := job.values.get("from_encoder"):
        names = {"model_name": job["base_model"], "labels_encoder": job["base_model"] if job["bi_encoder"] else None}
        model: Any = GLiNER.from_config(config | names | {"max_len": job["window"]})
    else:
        model = GLiNER.from_pretrained(job["base_model"], max_length=job["window"])
    for name, weight in model.named_parameters():
        # A uni-encoder must learn the embeddings of its prompt tokens.
        weight.requires_grad_(not (job["bi_encoder"] and "word_embeddings" in name))
    for stage_index, stage in enumerate(job["stages"]):
        if "data" in stage:
            path = str(job.data / stage["data"])
            examples = read_examples(Source(path, path))
            _train_stage(
                job, model, stage_index, stage, examples, sorted({m.label for e in examples for m in e.mentions})
            )
        else:
            _train_stage(job, model, stage_index, stage, job.select_tiers(*job["tiers"]), job.schema.labels)
    config = model.config
    settings = {
        "window": job["window"],
        "max_width": config.max_width,
        "ent_token": config.ent_token,
        "sep_token": config.sep_token,
    }
    job.write(
        "ner",
        _export_files(model),
        labels=bundle.build_classes(job.gutbrain.labels, 0.5),
        rules=job["rules"],
        settings=settings,
    )
    scores.tune_label_thresholds(job.out, job.gutbrain.sources[:2], scores.build_doc_id_filter(job.held_out))
    return model
