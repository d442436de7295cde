"""report.html in headless Chromium."""

import os
import random
import shutil

import pytest
from conftest import AR, EN, EXAMPLE, FR, rows, write_site
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def report(browser, tmp_path):
    """Opens a page of the test's folder. Any error or further request fails the test."""
    faults = []

    def open_page(name="out/report.html", **options):
        page, url = browser.new_page(**options), (tmp_path / name).as_uri()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url != url and faults.append(request.url))
        page.goto(url)
        return page

    yield open_page
    assert faults == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def save(page, path):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)


def test_a_review_from_the_keyboard_is_obeyed_by_the_next_run(diglot, report, tmp_path):
    mine = ["mine", EXAMPLE, "--langs", "en,fr", "-o", "out"]
    diglot(*mine)
    pairs, pages = (rows(tmp_path / "out" / name) for name in ["en-fr.tsv", "en-fr.pages.tsv"])
    victim = max(pairs, key=lambda pair: ("é" in pair["trg_text"], len(pair["trg_text"])))
    page = report()

    press(page, "/")
    page.keyboard.insert_text(victim["trg_text"].replace("é", "E"))
    expect(page.locator(".item")).to_have_count(1)
    press(page, "Enter r 2 j")
    while victim["src_url"] in page.locator(".item:focus").inner_text():
        press(page, "j")
    rejected = page.locator(".item:focus .address").first.inner_text()
    press(page, "Enter")
    assert page.locator(".beads .item").count() > 3
    press(page, "r a u")
    page.reload()
    expect(page.locator("#save")).to_have_text("Save 2 decisions")
    save(page, tmp_path / "decisions.tsv")

    assert "Mining: reusing" in diglot(*mine, "--decisions", "decisions.tsv").stderr
    after = rows(tmp_path / "out/en-fr.tsv")
    assert victim["id"] not in {pair["id"] for pair in after}
    assert rejected in {pair["src_url"] for pair in pairs} - {pair["src_url"] for pair in after}
    assert len(rows(tmp_path / "out/en-fr.pages.tsv")) == len(pages) - 1
    # The next report carries the decisions, so that its file can replace this one.
    save(report(), tmp_path / "again.tsv")
    assert (tmp_path / "again.tsv").read_text() == (tmp_path / "decisions.tsv").read_text()


def test_a_judged_sample_gives_the_precision_with_its_interval(diglot, report):
    diglot("mine", EXAMPLE, "--langs", "en,fr", "-o", "out")
    page = report()
    press(page, "4 j a a a r a a a a a r j a")
    # Wilson's interval for 8 of 10. The pair after the skipped one does not count.
    wanted = "Precision 80.0%: 8 of 10 are right (95% interval 49.0% to 94.3%)."
    expect(page.locator("#precision .about")).to_have_text(wanted)


def test_crawled_text_and_addresses_stay_text(diglot, report, tmp_path):
    attack = '</script><img src=x onerror=alert(1)><!-- "quoted"'
    site = {
        'javascript:alert(2)//"><b>/en/a': [f"={EN[0]}", f"{EN[1]} {attack}", EN[2]],
        'javascript:alert(2)//"><b>/fr/a': [f"={FR[0]}", f"{FR[1]} {attack}", FR[2]],
        "http://a.example/<script>alert(3)</script>": [attack],
    }
    mine = ["mine", write_site(tmp_path / "in.jsonl", site), "--langs", "en,fr", "-o", "out"]
    diglot(*mine, "--keep", "garbled")
    page = report()
    for keys in ["1", "5", "2 j Enter", "4", "3"]:
        press(page, keys)
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert page.locator("script").count() == 2
    expect(page.locator("#sentences")).to_contain_text(attack)
    count = page.locator(".item").count()
    press(page, "j" + " r" * count)
    save(page, tmp_path / "decisions.tsv")
    assert f"\t'={EN[0]}" in (tmp_path / "decisions.tsv").read_text()
    diglot(*mine, "--keep", "garbled", "--decisions", "decisions.tsv")
    assert rows(tmp_path / "out/en-fr.tsv") == []


def test_arabic_runs_right_to_left_in_a_dark_narrow_window(diglot, report, tmp_path):
    site = {"http://a.example/en/a": EN, "http://a.example/ar/a": AR, "http://a.example/fr/a": FR}
    diglot("mine", write_site(tmp_path / "in.jsonl", site), "--langs", "en,fr,ar", "-o", "out")
    page = report(viewport={"width": 340, "height": 700}, color_scheme="dark")
    page.select_option("#corpus", "en-ar")
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    press(page, "3")
    expect(page.locator("[lang=ar]").first).to_have_css("direction", "rtl")
    expect(page.locator(".text[lang=en]").first).to_have_css("direction", "ltr")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")


def test_an_empty_run_says_why(diglot, report):
    diglot("mine", EXAMPLE, "--langs", "en,de", "-o", "out")
    page = report()
    expect(page.locator(".notice:visible")).to_contain_text("found no page in de")
    page.get_by_text("other-language").first.click()
    expect(page.get_by_text("lighthouse.example/fr/visite.html").first).to_be_visible()
    press(page, "2 j 3 j a 4 j 5")


def test_a_large_run_is_sampled_and_says_so(diglot, report, tmp_path):
    dice, site = random.Random(1), {}
    for number in range(400):
        figures = [" < ".join(map(str, dice.sample(range(9999), 40))) for _ in range(40)]
        for lang, text in [("en", EN), ("fr", FR)]:
            lines = [f"{text[i % 3][:-1]} ({it})." for i, it in enumerate(figures)]
            site[f"http://a.example/{lang}/{number}"] = lines
    write_site(tmp_path / "in.jsonl", site)
    diglot("mine", "in.jsonl", "--langs", "en,fr", "-o", "out", "--keep", "garbled,no-words")
    assert (tmp_path / "out/en-fr.tsv").stat().st_size > 10_000_000
    assert (tmp_path / "out/report.html").stat().st_size < 10_000_000
    page = report()
    press(page, "3")
    expect(page.locator("#sentences .about")).to_contain_text("of a random")


def test_recall_and_coverage_have_the_same_look(diglot, report, tmp_path):
    diglot("mine", EXAMPLE, "--langs", "en,fr", "-o", "out")
    diglot("recall", "out", "--key", "out/en-fr.tsv", "--html", "recall.html")
    (tmp_path / "table").write_text("hash a b\n1 1 1\n2 1 0\n3 0 1\n4 1 1\n")
    diglot("coverage", "table", "--html", "coverage.html")
    for name in ["out/report.html", "recall.html", "coverage.html"]:
        page = report(name, viewport={"width": 340, "height": 700})
        expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
