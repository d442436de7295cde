"""What only `diglot review` does, in headless Chromium, and its main path in Firefox."""

import contextlib
import os
import shutil
import subprocess

import pytest
from browsing import current, decisions, each, numbered_site, press, search, settled, shown
from conftest import BINARY, EN, FR, rows, write_site
from firefox import Firefox
from playwright.sync_api import expect

PAIRS = list(zip(EN, FR, strict=True))
DOCUMENTS = ["en.txt", "fr.txt", "--langs", "en,fr", "-o", "out"]
# A spreadsheet takes these for a formula, a number, a date, a truth and a quoted cell.
AWKWARD = ["=1+1", "1,50", "3 March 2024", "TRUE", '"Oui", dit-il; «\u00a0été\u00a0» 博物馆']


@pytest.fixture(autouse=True)
def documents(tmp_path):
    (tmp_path / "en.txt").write_text("\n\n".join(EN))
    (tmp_path / "fr.txt").write_text("\n\n".join(FR))


def written(tmp_path):
    return {(row["src_text"], row["trg_text"]) for row in rows(tmp_path / "out/en-fr.tsv")}


def write(page):
    page.keyboard.press("s")
    page.wait_for_function(
        "() => document.querySelector('#toast').textContent.startsWith('Wrote')", polling=10
    )
    settled(page)


def retype(page, text):
    press(page, "e Control+a")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def correct_and_write(page, tmp_path):
    """Makes every kind of correction from the keyboard, and takes them all back."""
    states = [PAIRS]
    assert shown(page) == PAIRS
    merged = (" ".join(EN[:2]), " ".join(FR[:2]))
    last = [(EN[2], ""), ("", FR[2])]
    for keys, wanted in [
        ("j m", [merged, PAIRS[2]]),
        ("x Tab End Enter", [(EN[0], merged[1]), (EN[1], ""), PAIRS[2]]),
        ("j j d", [(EN[0], merged[1]), (EN[1], ""), *last]),
        ("k p j j p", [(EN[0], merged[1]), (EN[1], FR[2]), last[0]]),
    ]:
        press(page, keys)
        assert shown(page) == wanted, keys
        states.append(wanted)
    retype(page, "Gratuit avant 12 ans.")
    write(page)
    assert written(tmp_path) == {(EN[0], merged[1]), (EN[1], "Gratuit avant 12 ans.")}
    for state in reversed(states):
        press(page, "u")
        assert shown(page) == state
    write(page)
    assert written(tmp_path) == set(PAIRS)


def test_two_documents_are_corrected_from_the_keyboard(serve, visit, tmp_path):
    correct_and_write(visit(serve(*DOCUMENTS)), tmp_path)


def test_and_in_firefox(serve, tmp_path):
    with contextlib.closing(Firefox(tmp_path)) as page:
        page.goto(serve(*DOCUMENTS))
        correct_and_write(settled(page), tmp_path)
        page.goto((tmp_path / "out/report.html").as_uri())
        press(settled(page), "3 j a r")
        page.reload()
        assert decisions(settled(page)) == ["accept", "reject", ""]
        assert search(page, "MUSEE") == PAIRS[:1]


def test_the_mouse_does_the_same(serve, visit):
    page = visit(serve(*DOCUMENTS))

    def click(selector, **options):
        page.locator(selector).first.click(**options)
        settled(page)

    click(f".list >> text={EN[0]}")
    click("#commands >> text=Merge")
    click("#commands >> text=Split")
    click(".cutter >> text=from")
    click(".cutter >> text=à")
    click("text=Done")
    assert current(page) == ("The museum is open every day", "Le musée est ouvert tous les jours")
    click(".list .item:last-child [value=reject]")
    assert decisions(page) == ["", "", "reject"]
    click(".list .item:last-child [value=reject]")
    click(f"text={FR[2]}", click_count=2)
    page.locator("textarea:focus").fill("Un jardin.")
    click("text=Overview")
    expect(page.locator("#toast")).to_contain_text("First finish")
    click("text=Done")
    assert shown(page)[2] == (EN[2], "Un jardin.")
    for _ in range(5):
        click("#commands >> text=Undo")
    assert (shown(page), decisions(page)) == (PAIRS, [""] * 3)


def test_nothing_is_shown_as_decided_that_is_not_on_disk(serve, visit):
    page = visit(serve(*DOCUMENTS))
    # Faster than the server answers.
    page.keyboard.type("jar")
    settled(page)
    serve.kill()
    press(page, "a")
    expect(page.locator("#toast")).to_contain_text("has ended")
    assert decisions(page) == decisions(visit(serve("out"))) == ["accept", "reject", ""]


def test_deciding_does_not_shift_a_list_of_the_undecided(diglot, serve, visit, tmp_path):
    site = write_site(tmp_path / "in.jsonl", numbered_site(1, 150))
    diglot("mine", site, "--langs", "en,fr", "-o", "out")
    page = visit(serve("out"))
    press(page, "3")
    page.select_option("#sentences [name=fate]", "undecided")
    page.locator(".item .text").first.click()
    press(page, "a a a")
    page.locator("#sentences .more").scroll_into_view_if_needed()
    expect(page.locator(".item")).to_have_count(150)
    assert len(set(shown(page))) == 150


def test_the_browser_is_not_given_the_token_on_its_command_line(visit, tmp_path):
    environment = os.environ | {"BROWSER": str(tmp_path / "echo")}
    options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
    (tmp_path / "echo").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    (tmp_path / "echo").chmod(0o700)
    os.mkfifo(tmp_path / "opened")
    with subprocess.Popen([BINARY, "review", *DOCUMENTS], **options) as process:
        try:
            url, opened = process.stdout.readline().strip(), (tmp_path / "opened").read_text()
            assert url.split("/")[3] not in opened
            page = visit(url)
            tab = page.context.new_page()
            tab.goto(opened.strip())
            expect(tab.locator("#page .list .item")).to_have_count(3)
        finally:
            process.kill()


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_decisions_survive_libreoffice_and_a_new_crawl(diglot, serve, visit, tmp_path):
    site = numbered_site(1, 9)
    diglot("mine", write_site(tmp_path / "in.jsonl", site), "--langs", "en,fr", "-o", "out")
    page = visit(serve("out"))
    press(page, "2 j Enter m j m x Enter j")
    for text in AWKWARD:
        retype(page, text)
        press(page, "j")
    press(page, "r")
    write(page)
    wanted = written(tmp_path)
    assert {target for _, target in wanted} > set(AWKWARD)

    # Tabs in, with numbers and dates detected and formulas run; commas out.
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    for step in [
        [
            "--infilter=CSV:9,34,76,1,,0,false,true",
            "--convert-to",
            "xlsx",
            "out/review-decisions.tsv",
        ],
        ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "review-decisions.xlsx"],
    ]:
        subprocess.run(office + step, cwd=tmp_path, check=True, capture_output=True)
    moved = {url.replace("a.example", "b.example"): text for url, text in site.items()}
    write_site(tmp_path / "in.jsonl", moved)
    again = ["--langs", "en,fr", "-o", "new", "--decisions", "review-decisions.csv"]
    assert "warning" not in diglot("mine", "in.jsonl", *again).stderr
    assert {(it["src_text"], it["trg_text"]) for it in rows(tmp_path / "new/en-fr.tsv")} == wanted


def test_a_tab_that_is_behind_cannot_undo_anothers_correction(serve, visit, tmp_path):
    url = serve(*DOCUMENTS)
    first, second = visit(url), visit(url)
    press(first, "j j")
    retype(first, "Gratuit avant 12 ans.")
    press(second, "j m")
    expect(second.locator("#toast")).to_contain_text("Another tab")
    assert shown(second) == [PAIRS[0], (EN[1], "Gratuit avant 12 ans."), PAIRS[2]]
    press(second, "m")
    write(second)
    assert (" ".join(EN[:2]), f"{FR[0]} Gratuit avant 12 ans.") in written(tmp_path)


def test_corrected_rows_keep_their_place_and_outlive_a_rejection(serve, visit, tmp_path):
    page = visit(serve(*DOCUMENTS))
    press(page, "j")
    retype(page, "Ouvert dès 9 heures.")
    press(page, "r k a r k d p j p")
    write(page)
    assert decisions(page)[1] != "reject"
    targets = [row["trg_text"] for row in rows(tmp_path / "out/en-fr.tsv")]
    assert targets == ["Ouvert dès 9 heures.", *FR[1:]]


def test_neither_a_filter_nor_going_back_takes_an_editor_away(serve, visit):
    page = visit(serve(*DOCUMENTS))
    press(page, "3 j e Control+a")
    page.keyboard.insert_text("Pas fini")
    page.select_option("#sentences [name=fate]", "dropped")
    page.evaluate("() => new Promise(done => (addEventListener('popstate', done), history.back()))")
    assert "Pas fini" in each(settled(page), "textarea", "value")
    press(page, "Escape")


def test_other_documents_do_not_cost_the_earlier_ones_their_outputs(serve, tmp_path):
    (tmp_path / "more.txt").write_text(FR[0])
    others = ["en.txt", "more.txt", *DOCUMENTS[2:]]
    serve(*DOCUMENTS)
    second = subprocess.run([BINARY, "review", *others], cwd=tmp_path, capture_output=True)
    assert b"has it open" in second.stderr and written(tmp_path) == set(PAIRS)
    serve(*others)
    assert len(rows(tmp_path / "out/kept/1/en-fr.tsv")) == len(PAIRS)
