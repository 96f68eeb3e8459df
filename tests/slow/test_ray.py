"""lamella.ray on a real cluster."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harness import REPOSITORY


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a network namespace")
@pytest.mark.usefixtures("installed")
def test_cluster_matches_local_output_after_worker_crash(tmp_path):
    command = [REPOSITORY / "bench" / "isolated.sh", sys.executable, Path(__file__).with_name("two_nodes.py")]
    output = subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True, timeout=600).stdout
    assert int(re.search(r"(\d+) equal rows", output)[1]) > 1000
