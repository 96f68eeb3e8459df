"""Shared fixtures of the slow suites. Run them with make test-all, which builds dist/ first."""

import pytest
import torch
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from bench.harness import REPOSITORY, install_wheel
from train.packaging import bundle


@pytest.fixture(scope="session")
def data():
    path = REPOSITORY.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return path


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A one-layer BERT with random weights and the built-in vocabulary."""
    directory = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=192, num_hidden_layers=1, num_attention_heads=4, intermediate_size=256)
    BertModel(config).save_pretrained(directory)
    tokenizer_path = bundle.find_file(bundle.find_directory("findings"), "tokenizer.json")
    PreTrainedTokenizerFast(tokenizer_file=str(tokenizer_path)).save_pretrained(directory)
    return directory


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A directory with the built wheel installed, importable by this process and its children."""
    directory = tmp_path_factory.mktemp("site")
    install_wheel(directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(directory)
        patch.setenv("PYTHONPATH", str(directory))
        patch.delenv("LAMELLA_HOME", raising=False)
        yield directory
