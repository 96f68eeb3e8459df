"""Each command on a built-in model's card is accepted by the module that it names."""

import argparse
import re
import runpy
import shlex
import string
import sys

import pytest

from train.packaging.bundle import SHARED


def parse_commands(script):
    """Split a shell script into commands, expanding the variables that it assigns."""
    assignment = re.compile(r'(?m)^(\w+)="(.*)"\n')
    expanded = string.Template(assignment.sub("", script)).substitute(dict(assignment.findall(script)))
    return [shlex.split(line) for line in expanded.replace("\\\n", " ").splitlines()]


COMMANDS = [
    command
    for manifest in sorted(SHARED.parent.glob("*/manifest.json"))
    for card in manifest.parent.glob("README.md")
    for block in re.findall(r"(?s)```sh\n(.*?)```", card.read_text())
    for command in parse_commands(block)
]


class ArgumentsParsed(Exception):
    pass


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[2])
def test_model_card_command_parses(command, monkeypatch):
    def stop_after_parsing(parser, *arguments):
        parse_args(parser, *arguments)
        raise ArgumentsParsed

    parse_args = argparse.ArgumentParser.parse_args
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", stop_after_parsing)
    monkeypatch.setattr(sys, "argv", command[2:])
    assert command[:2] == ["python", "-m"]
    with pytest.raises(ArgumentsParsed):
        runpy.run_module(command[2], run_name="__main__")
