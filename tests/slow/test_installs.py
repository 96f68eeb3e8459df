"""Installs the wheel, the git source and the tarball outside the checkout."""

import os
import subprocess
import sys
import tarfile

import pytest

from bench.harness import LAMELLA, REPOSITORY

QUERY = "SELECT concept_id, status, score FROM phenotypes('Her ears are set low. No seizures.')"
SCRIPT = f"import lamella; print(lamella.connect().sql({QUERY!r}).fetchall()[-1][:2])"


def run_command(*command, cwd, env):
    return subprocess.run(command, cwd=cwd, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_command(program, directory):
    """Assert that program matches the checkout's output with an empty PATH, and writes no cache."""
    minimal_env = {"PATH": "/nonexistent", "LAMELLA_CACHE": str(directory / "cache")}
    expected = run_command(LAMELLA, "query", QUERY, cwd=directory, env=minimal_env)
    assert run_command(program, "query", QUERY, cwd=directory, env=minimal_env) == expected
    assert not (directory / "cache").exists()
    return minimal_env


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_the_command_and_the_module(source, tmp_path):
    (wheel,) = (REPOSITORY / "dist").glob("*.whl")
    clean_env = {
        name: value for name, value in os.environ.items() if not name.startswith(("LAMELLA", "PYTHON", "MAKE"))
    }
    run_command(sys.executable, "-m", "venv", "env", cwd=tmp_path, env=clean_env)
    target = wheel if source == "wheel" else f"git+file://{REPOSITORY}"
    run_command("env/bin/pip", "install", "--quiet", target, cwd=tmp_path, env=clean_env)
    minimal_env = check_command(tmp_path / "env" / "bin" / "lamella", tmp_path)
    assert run_command("env/bin/python", "-c", SCRIPT, cwd=tmp_path, env=minimal_env) == "('HP:0001250', 'absent')\n"


def test_tarball_is_self_contained(tmp_path):
    (tarball,) = (REPOSITORY / "dist").glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        assert not any(member.issym() for member in archive)
        archive.extractall(tmp_path, filter="data")
    (home,) = tmp_path.iterdir()
    minimal_env = check_command(home / "bin" / "lamella", tmp_path)
    # The binary must load its own libraries, not the checkout's.
    (home / "lib" / "lamella" / "libonnxruntime.so").unlink()
    with pytest.raises(subprocess.CalledProcessError):
        run_command(home / "bin" / "lamella", "query", QUERY, cwd=tmp_path, env=minimal_env)
