"""lamella view in a real browser. Needs playwright, and Chromium on the PATH or from `playwright install chromium`."""

import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "docs" / "samples"
CLINIC = ["clinic-findings.csv", "--documents", "clinic.csv", "--all-documents"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def run_lamella(tmp_path):
    """Runs the command in docs/samples and returns its stdout. A list stands for a JSON Lines file of those rows."""

    def run(*arguments):
        command = [ROOT / "bin" / "lamella"]
        for index, argument in enumerate(arguments):
            if isinstance(argument, list):
                rows, argument = argument, tmp_path / f"{index}.jsonl"
                argument.write_text("".join(json.dumps(row) + "\n" for row in rows))
            command.append(argument)
        return subprocess.run(command, cwd=SAMPLES, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture
def open_page(browser, run_lamella, tmp_path):
    """Opens the page for some arguments. The test fails if it logs an error, alerts, or requests another URL."""
    page, errors, path = browser.new_page(viewport={"width": 1280, "height": 800}), [], tmp_path / "page.html"
    page.on("pageerror", errors.append)
    page.on("console", lambda message: errors.append(message.text))
    page.on("dialog", lambda dialog: (dialog.type == "beforeunload" or errors.append(dialog.message), dialog.accept()))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or errors.append(request.url))

    def open_with(*arguments):
        run_lamella("view", "-o", path, *arguments)
        page.goto(path.as_uri())
        return page

    yield open_with
    page.close()
    assert errors == []


def build_span(doc_id, text, words, **columns):
    start = text.index(words)
    return {"doc_id": doc_id, "start": start, "stop": start + len(words), "mention": words, **columns}


def build_relation(doc_id, text, evidence, subject, predicate, target, **columns):
    relation = {"doc_id": doc_id, "predicate": predicate, "evidence": evidence, "score": 0.5}
    relation |= {"negated": False, "direction": None, "speculative": False, **columns}
    for role, words, label in [("subject", subject, "food"), ("object", target, "DDF")]:
        start = text.index(words, text.index(evidence))
        relation |= {role: words, f"{role}_label": label, f"{role}_start": start, f"{role}_stop": start + len(words)}
    return relation


def get_visible_ids(page):
    return page.locator("#cards h2").all_text_contents()


def fits_viewport(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def list_broken_words(page):
    """Returns the visible words of table cells that wrap in their middle."""
    return page.evaluate(r"""() => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
        while (walker.nextNode()) {
            if (!walker.currentNode.parentElement.closest("td, th")) continue;
            for (const match of walker.currentNode.data.matchAll(/\w+/g)) {
                const range = new Range();
                range.setStart(walker.currentNode, match.index);
                range.setEnd(walker.currentNode, match.index + match[0].length);
                if (range.getClientRects().length > 1) broken.push(match[0]);
            }
        }
        return broken;
    }""")


def select_only(page, value):
    page.get_by_role("button", name=f"only {value}", exact=True).click()


def start_review(page):
    page.get_by_role("button", name="Review", exact=True).press("Enter")


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save_corrections(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert download.value.suggested_filename == "corrections.jsonl"
    download.value.save_as(path)
    return path


def select_text(page, words):
    """Drags the mouse over the first occurrence of words in a document's text."""
    box = page.evaluate(
        """(words) => {
            const walker = document.createTreeWalker(document.getElementById("cards"), NodeFilter.SHOW_TEXT);
            while (!walker.nextNode().data.includes(words));
            walker.currentNode.parentElement.scrollIntoView({block: "center"});
            const range = new Range(), start = walker.currentNode.data.indexOf(words);
            range.setStart(walker.currentNode, start);
            range.setEnd(walker.currentNode, start + words.length);
            return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    page.mouse.move(box["left"] + 1, box["top"] + 5)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + 5)
    page.mouse.up()
    expect(page.get_by_role("button", name="Add selection")).to_be_visible()


def parse_rows(output):
    return list(csv.DictReader(io.StringIO(output)))


def test_findings_show_status_fragments_and_terms(open_page):
    text = "🧬 Broad thumbs and halluces. No ptosis. Her aunt has epilepsy."
    page = open_page("--extract", "phenotypes", "--model", "fast", [{"doc_id": "a", "text": text}])
    assert page.locator(".text").text_content() == text
    assert page.locator("mark").all_text_contents() == ["Broad", " thumbs", "halluces", "ptosis", "epilepsy"]
    tags = page.locator(".tag.status").evaluate_all("tags => tags.map(tag => tag.dataset.text)")
    assert tags == ["absent", "aunt"]
    page.locator("mark", has_text="halluces").hover()
    expect(page.locator("mark.active")).to_have_text(["Broad", "halluces"])
    expect(page.locator("#tooltip")).to_contain_text("HP:0010055")
    page.set_viewport_size({"width": 390, "height": 700})
    assert fits_viewport(page)


def test_errors_scores_and_matrix(open_page):
    page = open_page("exam-tool.csv", "--gold", "exam-gold.tsv")
    expect(page.locator("#totals")).to_have_text("11 documents · 13 findings · 7 errors")
    expect(page.locator("mark.missed", has_text="Chin is set back")).to_be_visible()
    page.get_by_label("Lowest score").fill("0.5")
    expect(page.locator("mark", has_text="Supple")).to_have_count(0)
    page.get_by_role("button", name="Scores").click()
    expect(page.locator(".tiles b")).to_have_text(["0.769", "0.714", "0.741", "0.563"])
    expect(page.get_by_role("img", name="against the threshold")).to_be_visible()
    page.get_by_title("gold normal, predicted present").click()
    assert get_visible_ids(page) == ["o04"]


def test_markup_in_text_is_escaped(open_page):
    texts = [
        "</script><script>alert(1)</script>",
        '"><img src=x onerror=alert(1)><!--<script>',
        "{{.Page}} ${alert(1)} &lt; \\u003c \u2028 ]]>",
        "__proto__",
        "../x \u202e reversed\r\nline \x00 e" + "\u0301" * 200,
        "w" * 3000,
    ]
    mentions = [build_span(t, t, t, label=t, concept_id=t, score=0.5) for t in texts]
    page = open_page(
        mentions, "--gold", mentions[1:], "--documents", [{"doc_id": t, "text": t} for t in texts], "--title", texts[0]
    )
    assert page.locator(".text").all_text_contents() == texts
    assert page.title() == texts[0]
    page.get_by_label("Name each highlight").check()
    for mark in page.locator("mark").all():
        mark.focus()
    for tab in ["Summary", "Scores", "Documents"]:
        page.locator("nav").get_by_text(tab).click()
        assert fits_viewport(page), tab
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_large_page_is_paginated(open_page):
    documents = [{"doc_id": f"d{n}", "text": f"Visit {n}. Ptosis and ataxia."} for n in range(20_000)]
    mentions = [
        build_span(d["doc_id"], d["text"], words, label=f"label {n % 100}")
        for n, d in enumerate(documents)
        for words in ["Ptosis", "ataxia"]
    ]
    page = open_page(mentions, "--gold", mentions, "--documents", documents)
    assert len(get_visible_ids(page)) == 25
    page.get_by_text("Show more (19,975 documents left)").click()
    assert get_visible_ids(page) == [f"d{n}" for n in range(50)]
    page.pdf()
    assert len(get_visible_ids(page)) == 500
    page.get_by_label("Search", exact=True).fill("Visit 19999.")
    assert get_visible_ids(page) == ["d19999"]
    page.get_by_role("button", name="Scores").click()
    expect(page.locator(".matrix tbody tr")).to_have_count(32)


def test_long_document_is_not_truncated(open_page):
    text = "Ptosis was seen again on this visit, as it was before. " * 10_000
    page = open_page("--extract", "phenotypes", "--model", "fast", [{"doc_id": "a", "text": text}])
    assert page.locator(".text").text_content() == text
    expect(page.locator("mark")).to_have_count(10_000)
    expect(page.locator(".expand")).to_have_text("Show the other 9,950")


def test_search_applies_to_visible_findings_and_pass_through_columns(open_page):
    page = open_page(*CLINIC)
    search = page.get_by_label("Search", exact=True)
    search.fill("ptosis denies")
    assert get_visible_ids(page) == ["v6"]
    expect(page.locator(".text .match")).to_have_text(["Denies", "ptosis"])
    search.fill("p02")
    assert get_visible_ids(page) == ["v2", "v5"]
    expect(page.locator(".field").first).to_have_text("patient_id P02")
    search.fill("hp:0000252")
    assert get_visible_ids(page) == ["v1", "v4"]
    select_only(page, "present")
    select_only(page, "patient")
    search.fill("seizure")
    assert get_visible_ids(page) == ["v1", "v5"]
    search.fill("referred")
    assert get_visible_ids(page) == ["v1"]


def test_summary_counts_descendants_and_follows_filters(open_page):
    page = open_page(*CLINIC)
    page.get_by_role("button", name="Summary").click()
    seizure = page.locator("#summary tr", has_text="HP:0001250")
    # "No febrile seizures" is not among the absent.
    expect(seizure.locator("td")).to_have_text(["Seizure HP:0001250", "2", "1", "2", "1", "2", ""])
    expect(seizure.get_by_role("link")).to_have_attribute("href", "https://hpo.jax.org/browse/term/HP:0001250")
    page.get_by_role("button", name="Term").click()
    expect(page.locator("#summary tbody tr").first).to_contain_text("Axial hypotonia")
    page.get_by_label("Find in the summary").fill("abnormality nervous system")
    expect(page.locator("#summary tr", has_text="HP:0000707")).to_be_visible()
    page.get_by_label("Find in the summary").fill("")
    page.get_by_label("Search", exact=True).fill("P02")
    expect(seizure.locator("td")).to_have_text(["Seizure HP:0001250", "1", "1", "1", ""])
    page.get_by_text("Reset filters").click()
    seizure.get_by_role("button").first.click()
    assert get_visible_ids(page) == ["v1", "v5"]
    page.reload()
    expect(page.locator("#cards h2")).to_have_text(["v1", "v5"])


def test_url_restores_state_and_holds_no_text(open_page):
    page = open_page(*CLINIC)
    select_only(page, "absent")
    page.get_by_label("Search", exact=True).press_sequentially("headache P05")
    assert get_visible_ids(page) == ["v6"]
    assert not any(word in page.url.partition("#")[2].lower() for word in ["head", "p05", "v6", "absent"])
    page.reload()
    assert get_visible_ids(page) == ["v6"]
    expect(page.get_by_label("Search", exact=True)).to_have_value("headache p05")
    page.go_back()
    expect(page.locator("#cards h2")).to_have_text(["v1", "v2", "v4", "v6"])
    page.go_back()
    expect(page.locator("#cards h2")).to_have_count(7)


def test_keyboard_focus_and_tooltip(open_page):
    documents = [{"doc_id": str(100 + n), "text": "Mild ptosis."} for n in range(30)]
    mentions = [build_span(d["doc_id"], d["text"], "ptosis", label="sign", score=0.4996) for d in documents]
    page = open_page(mentions, "--documents", documents)
    expect(page.locator("#provenance")).to_contain_text("may be wrong")
    # These numeric ids are not PMIDs.
    expect(page.locator("#cards a")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the results")).to_be_focused()
    press_keys(page, "Enter", *["Tab"] * 12)
    expect(page.locator("mark").nth(11)).to_be_focused()
    assert page.evaluate("scrollY") > 0
    expect(page.locator("#tooltip")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#tooltip")).to_be_hidden()
    page.locator("#more").press("Enter")
    expect(page.locator("article").nth(25)).to_be_focused()
    page.get_by_label("Lowest score").fill("0.5")
    assert len(get_visible_ids(page)) == 25


def test_results_come_first_in_whole_words(open_page):
    page = open_page("exam-tool.csv", "--gold", "exam-gold.tsv")
    for width in [1280, 390]:
        page.set_viewport_size({"width": width, "height": 800})
        for tab in ["Summary", "Scores", "Documents"]:
            page.locator("nav").get_by_text(tab).click()
            assert fits_viewport(page) and list_broken_words(page) == [], (width, tab)
        expect(page.locator(".text").first).to_be_in_viewport()


ABSTRACT = "🧬 <i>Kefir</i> eased colitis. In adults, Kefir worsened colitis. Kefir did not ease colitis."
HYPOTHESIS = "Gluten may cause ataxia."
ARTICLES = [{"pmid": "101", "text": ABSTRACT}, {"pmid": "102", "text": HYPOTHESIS}]
RELATIONS = [
    build_relation("101", ABSTRACT, "Kefir</i> eased colitis.", "Kefir", "impact", "colitis", direction="negative"),
    build_relation("101", ABSTRACT, "Kefir worsened colitis.", "Kefir", "impact", "colitis", direction="positive"),
    build_relation("101", ABSTRACT, "Kefir did not ease colitis.", "Kefir", "impact", "colitis", negated=True),
    build_relation("102", HYPOTHESIS, HYPOTHESIS, "Gluten", "cause", "ataxia", speculative=True),
]


def test_relations_show_every_sentence_and_a_graph(open_page):
    mentions = [build_span("102", HYPOTHESIS, words, label="DDF") for words in ["Gluten", "may", "ataxia"]]
    page = open_page(RELATIONS, mentions, "--documents", ARTICLES)
    assert page.locator(".text").first.inner_text() == ABSTRACT.replace("<i>", "").replace("</i>", "")
    expect(page.locator("blockquote")).to_have_text(
        ["Kefir eased colitis.", "Kefir worsened colitis.", "Kefir did not ease colitis.", HYPOTHESIS]
    )
    expect(page.locator(".badge")).to_have_text(["↓ negative", "↑ positive", "negated", "speculative"])
    expect(page.get_by_role("link", name="101")).to_have_attribute("href", "https://pubmed.ncbi.nlm.nih.gov/101/")
    select_only(page, "cause")
    assert get_visible_ids(page) == ["102"]
    expect(page.locator("mark")).to_have_text(["Gluten", "ataxia"])
    page.get_by_text("Reset filters").click()
    page.get_by_role("button", name="Graph").click()
    expect(page.locator(".node text")).to_have_text(["Kefir", "colitis"])
    page.get_by_role("button", name="Kefir impact colitis: 1 document").press("Enter")
    assert get_visible_ids(page) == ["101"]
    expect(page.locator("blockquote")).to_have_count(2)


def test_review_by_keyboard_reaches_phenopackets(open_page, run_lamella, tmp_path):
    page = open_page(*CLINIC)
    start_review(page)
    # In v1: accept the seizures, reject the small head and undo that, then change it.
    press_keys(page, "j", "a", "r", "u")
    expect(page.locator("#progress-text")).to_have_text("1 of 15 reviewed · unsaved")
    page.keyboard.press("c")
    expect(page.get_by_role("combobox", name="Term")).to_be_focused()
    page.keyboard.type("large head circumference")
    press_keys(page, "Tab", "u", "Enter")
    expect(page.locator("tr:focus")).to_contain_text("Macrocephaly HP:0000256uncertain")
    press_keys(page, "j", "r", "n")
    expect(page.get_by_label("Words in the text")).to_be_focused()
    page.keyboard.type("hypotonia")
    page.keyboard.press("Enter")
    expect(page.locator("tr:focus")).to_contain_text("Hypotonia HP:0001252")
    page.keyboard.press("Shift+A")
    select_text(page, "bumping into things after dusk")
    page.get_by_role("button", name="Add selection").click()
    page.get_by_role("combobox", name="Term").fill("night blindness")
    page.keyboard.press("Enter")
    expect(page.locator("#progress-text")).to_have_text("8 of 17 reviewed · unsaved")
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0

    is_guarded = "() => !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(is_guarded)
    corrections = save_corrections(page, tmp_path / "corrections.jsonl")
    assert not page.evaluate(is_guarded)
    page.reload()
    page.locator("#corrections-file").set_input_files(corrections)
    expect(page.locator("#progress-text")).to_have_text("8 of 17 reviewed")

    reviewed = tmp_path / "reviewed.parquet"
    run_lamella("review", "clinic-findings.csv", "--corrections", corrections, "-o", reviewed)
    rows = parse_rows(run_lamella("query", f"FROM '{reviewed}' WHERE doc_id = 'v1'", "--format", "csv"))
    assert [(row["concept_name"], row["status"], row["reviewed"]) for row in rows] == [
        ("Focal-onset seizure", "present", "true"),
        ("Macrocephaly", "uncertain", "true"),
    ]
    run_lamella("export", "phenopackets", reviewed, "--documents", "clinic.csv", "-o", tmp_path / "packets")
    features = json.loads((tmp_path / "packets" / "P06.json").read_text())["phenotypicFeatures"]
    assert [(f["type"], f.get("excluded")) for f in features] == [({"id": "HP:0000662", "label": "Nyctalopia"}, None)]


def test_least_certain_rows_come_first(open_page):
    page = open_page(*CLINIC)
    start_review(page)
    page.get_by_label("Least certain first").check()
    scores = page.locator("#cards td.number").all_text_contents()
    assert len(scores) == 15 and scores == sorted(scores) and scores[0] < scores[-1]
    press_keys(page, "j", "r")
    expect(page.locator("article").nth(1).locator("tr:focus")).to_have_count(1)


def test_loading_shows_disagreements_and_rejects_changed_texts(open_page, tmp_path):
    page = open_page(*CLINIC)
    start_review(page)
    page.locator("#corrections-file").set_input_files([SAMPLES / "corrections.jsonl", SAMPLES / "second-opinion.jsonl"])
    expect(page.locator("#review-message")).to_contain_text("Reviewers disagree on 1 row.")
    page.locator("[data-review=disputed]").get_by_text("Accept").click()
    expect(page.locator("[data-review=disputed]")).to_have_count(0)
    edited = tmp_path / "edited.jsonl"
    edited.write_text((SAMPLES / "corrections.jsonl").read_text().replace('"text_digest":"', '"text_digest":"9'))
    page.locator("#corrections-file").set_input_files(edited)
    expect(page.locator("#review-message")).to_contain_text("line 1 is for a document whose text has changed")


def test_relations_and_their_mentions_are_reviewed(open_page, run_lamella, tmp_path):
    mentions = [
        build_span("101", ABSTRACT, "Kefir", label="food"),
        build_span("102", HYPOTHESIS, "Gluten", label="food"),
        build_span("102", HYPOTHESIS, "ataxia", label="DDF"),
    ]
    page = open_page(RELATIONS, mentions, "--documents", ARTICLES)
    start_review(page)
    # Rejecting the first mention rejects its relation, so the focus moves to the second relation.
    press_keys(page, "j", "r", "c")
    page.get_by_label("Direction").select_option("negative")
    page.get_by_label("Swap subject and object").check()
    page.get_by_role("button", name="Apply").click()
    select_text(page, "adults")
    page.keyboard.press("n")
    page.get_by_label("Label", exact=True).select_option("DDF")
    page.get_by_role("button", name="Apply").click()
    page.get_by_text("Add relation").last.click()
    page.get_by_label("Predicate").select_option("impact")
    page.get_by_role("button", name="Apply").click()
    corrections = save_corrections(page, tmp_path / "corrections.jsonl")
    options = ["--corrections", corrections, "--documents", ARTICLES, "--format", "csv"]
    rows = parse_rows(run_lamella("review", RELATIONS, *options))
    assert [(row["subject"], row["predicate"], row["direction"], row["reviewed"]) for row in rows] == [
        ("colitis", "impact", "negative", "true"),
        ("Kefir", "impact", "", "false"),
        ("Gluten", "cause", "", "false"),
        ("Gluten", "impact", "", "true"),
    ]
    [added] = [row for row in parse_rows(run_lamella("review", mentions, *options)) if row["doc_id"] == "101"]
    assert ABSTRACT[int(added["start"]) : int(added["stop"])] == added["mention"] == "adults"


def test_attributes_are_editable_where_results_have_them(open_page, run_lamella, tmp_path):
    text = "Mild right ptosis began at 4 months."
    attributes = {"onset": "P4M", "resolved": False, "severity": "mild", "laterality": "right", "relative": None}
    findings = [build_span("a", text, "ptosis", concept_id="HP:0000508", status="present", **attributes)]
    page = open_page(findings, "--documents", [{"doc_id": "a", "text": text}])
    expect(page.locator(".badge")).to_have_text(["mild", "right", "onset at 4 months"])
    start_review(page)
    press_keys(page, "j", "c")
    page.get_by_label("Severity").select_option("")
    page.get_by_label("Resolved").check()
    expect(page.get_by_label("Experiencer")).to_have_count(0)
    page.keyboard.press("Enter")
    corrections = save_corrections(page, tmp_path / "corrections.jsonl")
    row = json.loads(run_lamella("review", findings, "--corrections", corrections, "--format", "jsonl"))
    assert (row["severity"], row["laterality"], row["resolved"]) == (None, "right", True)


def test_page_works_in_a_notebook_frame(open_page, tmp_path):
    page = open_page(*CLINIC)
    content = (tmp_path / "page.html").read_text()
    page.goto("about:blank")
    page.set_content('<iframe sandbox="allow-scripts" width="1200" height="700"></iframe>')
    page.locator("iframe").evaluate("(frame, content) => frame.srcdoc = content", content)
    frame = page.frame_locator("iframe")
    frame.get_by_label("Search", exact=True).fill("ptosis")
    expect(frame.locator("#cards h2")).to_have_text(["v6"])
