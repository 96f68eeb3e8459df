"""The Python package, the docs' examples of it and the notebooks, from the built wheel."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect, sync_playwright

from bench.harness import REPOSITORY

pytestmark = pytest.mark.usefixtures("installed")


def run_python(script, directory):
    """Run script in a new process, since another test may have loaded the checkout's extension."""
    return subprocess.check_output([sys.executable, "-c", script], cwd=directory, text=True)


def test_the_docs_examples_run(tmp_path):
    shutil.copytree(REPOSITORY / "docs" / "samples", tmp_path, dirs_exist_ok=True)
    pages = (REPOSITORY / "README.md").read_text() + (REPOSITORY / "docs" / "python.md").read_text()
    examples = re.findall(r"(?ms)^```python\n(.*?)^```", pages)
    assert len(examples) > 2
    run_python("\n".join(examples), tmp_path)


def test_load_needs_a_database_that_allows_it(tmp_path):
    script = """
import duckdb, lamella
try:
    lamella.load(duckdb.connect())
except ValueError as error:
    print("allow_unsigned_extensions" in str(error))
own = lamella.load(duckdb.connect(config={"allow_unsigned_extensions": True}))
first, second = lamella.connect("my.duckdb"), lamella.connect("my.duckdb")
print(own.sql("SELECT hpo_name('HP:0001250')").fetchall()[0], type(second) is duckdb.DuckDBPyConnection)
"""
    assert run_python(script, tmp_path) == "True\n('Seizure',) True\n"


def test_inline_page_escapes_text(tmp_path):
    script = """
import lamella, pandas
notes = pandas.DataFrame({"note_id": ["n1"], "note": ['No ptosis. "><script>alert(1)</script>']})
print(lamella.view(notes, "phenotypes")._repr_html_())
"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(run_python(script, tmp_path))
        expect(page.frame_locator("iframe").locator("body")).to_contain_text('"><script>alert(1)</script>')
        expect(page.frame_locator("iframe").locator("mark").first).to_contain_text("ptosis")


@pytest.mark.parametrize("path", sorted((REPOSITORY / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_plots(path, tmp_path):
    shutil.copytree(path.parent, tmp_path, dirs_exist_ok=True)
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}}).execute()
    assert any("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))


def test_errors_are_redacted_on_lamella_connections_only(tmp_path):
    (tmp_path / "headerless.csv").write_text("Zyxwvut has fever\nZyxwvut has none\n")
    script = """
import duckdb, lamella
con = lamella.connect().execute("CREATE TABLE notes AS SELECT 'Zyxwvut has fever' AS note")
for action in [
    lambda: con.execute("SELECT strptime(note, '%Y') FROM notes").fetchall(),
    lambda: con.cursor().execute("SELECT note::INTEGER FROM notes").fetchall(),
    lambda: con.sql("SELECT error(note) FROM notes").df(),
    lambda: con.sql("SELECT nope FROM 'headerless.csv'"),
    lambda: con.read_csv("headerless.csv", header=True).select("has_fever"),
    lambda: con.table("notes").select("note::DATE").to_arrow_table(),
    lambda: con.sql("SELECT ner(note, threshold := 7) FROM notes").show(),
    lambda: con.sql("SELECT ner('Zyxwvut', labels := 4)").show(),
    lambda: duckdb.connect().execute("SELECT error('unrelated')").fetchall(),
]:
    try:
        action()
    except duckdb.Error as error:
        print(repr(error), error.__dict__)
"""
    messages = run_python(script, tmp_path).splitlines()
    expected_parts = ["try_strptime", "ConversionException", "hidden", '"nope" not found', "BinderException"]
    expected_parts += ["date field", "lamella: ner: threshold", "expected ner(text VARCHAR", "unrelated"]
    for message, expected in zip(messages, expected_parts, strict=True):
        assert expected in message and "Zyxwvut" not in message


def test_forked_child_fails_and_parent_continues(tmp_path):
    script = """
import duckdb, lamella, os, signal
con = lamella.connect()
scalar, table = "SELECT len(ner('Mice had colitis.'))", "FROM lamella_models()"
con.execute(f"PREPARE table_call AS {table}; {scalar}").fetchall()
if os.fork() == 0:
    signal.alarm(60)
    for query in [scalar, table, "EXECUTE table_call", None]:
        try:
            con.execute(query).fetchall() if query else lamella.connect()
        except duckdb.Error as error:
            print("spawn" in str(error), flush=True)
    os._exit(0)
print(os.wait()[1], con.sql(scalar).fetchall())
"""
    assert run_python(script, tmp_path) == "True\n" * 4 + "0 [(2,)]\n"


def test_the_next_run_removes_the_spill_directory_of_a_killed_process(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pytest.raises(subprocess.CalledProcessError):
        run_python("import lamella, os; lamella.connect(); os.kill(os.getpid(), 9)", tmp_path)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o700]
    run_python("import lamella; lamella.connect()", tmp_path)
    assert not list(tmp_path.iterdir())
