"""report.html in headless Chromium. What `diglot review` shares with it is tried on both."""

import re

import pytest
from browsing import current, decisions, numbered_site, press, search, settled, shown
from conftest import AR, EN, EXAMPLE, FR, rows, write_site
from playwright.sync_api import expect

TWINS = {"http://a.example/en/a": EN, "http://a.example/fr/a": FR}


@pytest.fixture
def report(visit, tmp_path):
    return lambda name="out/report.html", **options: visit((tmp_path / name).as_uri(), **options)


@pytest.fixture
def mine(diglot, tmp_path):
    def run(site, *args, langs="en,fr"):
        write_site(tmp_path / "in.jsonl", site)
        return diglot("mine", "in.jsonl", "--langs", langs, "-o", "out", *args)

    return run


@pytest.fixture(params=["alone", "served"])
def either(request, report, visit, serve):
    """Opens another tab on the run in `out`."""
    urls = []

    def served(**options):
        urls.extend([] if urls else [serve("out")])
        return visit(urls[0], **options)

    return report if request.param == "alone" else served


def download(page, path, action):
    with page.expect_download() as saved:
        action()
    saved.value.save_as(path)
    return path.read_text(encoding="utf-8-sig")


def save(page, path):
    return download(page, path, lambda: press(page, "s"))


def test_a_review_from_the_keyboard_is_obeyed_by_the_next_run(diglot, report, tmp_path):
    mine = ["mine", EXAMPLE, "--langs", "en,fr", "-o", "out"]
    diglot(*mine)
    pairs, pages = (rows(tmp_path / "out" / name) for name in ["en-fr.tsv", "en-fr.pages.tsv"])
    other, victim = sorted(pairs, key=lambda pair: len(pair["trg_text"]))[-2:]
    page = report()

    assert len(search(page, victim["trg_text"])) == 1
    press(page, "Enter r")
    search(page, other["id"])
    press(page, "Enter e Control+a")
    page.keyboard.insert_text('=1+1 "deux"')
    press(page, "Enter 2 j")
    while victim["src_url"] in page.locator(".current").inner_text():
        press(page, "j")
    rejected = page.locator(".current .address").first.inner_text()
    press(page, "r a u")
    page.reload()
    expect(page.locator("#save")).to_have_text("Save 3 decisions")
    saved = save(page, tmp_path / "decisions.tsv")

    assert "Mining: reusing" in diglot(*mine, "--decisions", "decisions.tsv").stderr
    after = rows(tmp_path / "out/en-fr.tsv")
    assert {victim["id"], other["id"]}.isdisjoint(pair["id"] for pair in after)
    assert '=1+1 "deux"' in {pair["trg_text"] for pair in after}
    assert rejected not in {
        pair["src_url"] for pair in after if pair["src_text"] != other["src_text"]
    }
    assert len(rows(tmp_path / "out/en-fr.pages.tsv")) == len(pages) - 1
    # The next report carries the decisions, so that its file can replace this one.
    assert save(report(), tmp_path / "again.tsv") == saved


def test_the_precision_of_a_judged_sample_outlasts_a_rejected_page_pair(diglot, report, tmp_path):
    mine = ["mine", EXAMPLE, "--langs", "en,fr", "-o", "out"]
    diglot(*mine)
    page = report()
    press(page, "4 j a a a r a a a a a r j a")
    # Wilson's interval for 8 of 10. The pair after the skipped one does not count.
    wanted = "Precision 80.0%: 8 of 10 are right (95% interval 49.0% to 94.3%)."
    expect(page.locator(".figure")).to_have_text(wanted)
    page.locator("[data-decision=reject] .text").first.click()
    press(page, "Enter")
    page.locator(".head [value=reject]").click()
    save(page, tmp_path / "decisions.tsv")
    assert "2 rejected-twin" in diglot(*mine, "--decisions", "decisions.tsv").stderr
    page = report()
    press(page, "4")
    expect(page.locator(".figure")).to_have_text(wanted)


def test_every_row_of_a_long_page_can_be_reached_and_a_pair_opens_there(mine, either):
    site = numbered_site(1, 700)
    mine(site)
    lines = list(zip(*site.values(), strict=True))
    page = either()
    assert search(page, f'"{lines[650][0]}"') == [lines[650]]
    press(page, "Enter Enter")
    assert current(page) == lines[650]
    expect(page.locator(".current")).to_be_in_viewport()
    expect(page.locator("#page .about")).to_contain_text("700 rows.")
    page.fill("#page [name=jump]", "300")
    press(page, "Enter j")
    assert current(page) == lines[300]
    page.locator("#page .more").scroll_into_view_if_needed()
    expect(page.get_by_text(lines[420][0])).to_be_attached()


def test_a_search_finds_what_people_type_and_no_word_in_an_address(mine, either):
    french = [*FR, "Un fauteuil est manœuvrable dans l\u2019espace d\u2019accueil."]
    english = [*EN, "A wheelchair can be manoeuvred in the reception area."]
    site = {"http://a.example/en/news": english, "http://a.example/fr/news": french}
    mine(site | {"http://a.example/ar/news": AR}, langs="en,fr,ar")
    page = either()
    for words, count in [
        ("l'espace", 1),
        ("MANOEUVRABLE", 1),
        ('"le musee est"', 1),
        ('"est le musee"', 0),
        ("est le musee", 1),
        ("news", 0),
        ("/fr/news 1874", 1),
    ]:
        assert len(search(page, words)) == count, words
    expect(page.locator("mark")).to_have_text(["1874", "1874"])
    page.select_option("#corpus", "en-ar")
    expect(page.locator(".text[lang=ar]").first).to_be_visible()
    page.locator("h1").click()
    assert search(page, "الاطفال عاما") == [(EN[1], AR[1])]


def test_rows_are_filtered_by_fate_flag_site_and_score(mine, either):
    wrong = FR[2].replace("1874", "1847")
    other = {"http://b.example/en/b": EN, "http://b.example/fr/b": [*FR[:2], wrong]}
    mine(TWINS | other, "--drop", "numbers-differ")
    page = either()
    press(page, "3")

    def found(name, value):
        control = page.locator(f"#sentences [name={name}]")
        choose = control.fill if name in ["min", "max"] else control.select_option
        choose(value)
        targets = {target for _, target in shown(settled(page))}
        choose("")
        settled(page)
        return targets

    assert found("flag", "numbers-differ") == found("fate", "flagged") == {wrong}
    assert found("fate", "written") == found("site", "a.example") == set(FR)
    assert found("max", "0") == set() and found("min", "0.5") >= set(FR)


def test_two_tabs_keep_each_others_decisions(mine, either):
    mine(TWINS)
    first, second = either(), either()
    press(first, "3 j a")
    press(second, "3 j j r")
    press(first, "j a")
    first.reload()
    assert decisions(settled(first)) == ["accept", "reject", "accept"]


def test_undo_goes_back_last_first(mine, either):
    mine(numbered_site(1, 5))
    page = either()
    press(page, "3 j a a a k k k r u")
    assert decisions(page) == ["accept"] * 3 + [""] * 2
    press(page, "u u y")
    assert decisions(page) == ["accept"] * 2 + [""] * 3


def test_a_reload_or_a_step_back_finds_the_same_place(mine, either):
    mine(numbered_site(2, 9))
    page = either()
    found = search(page, "garden")
    press(page, "Enter j j")
    row = current(page)
    press(page, "Enter k")
    above = current(page)
    page.wait_for_url(re.compile(f"at={page.evaluate('list.cursor.index')}"))
    page.reload()
    assert current(settled(page)) == above != row
    page.go_back()
    expect(page.locator("#sentences [name=text]")).to_be_visible()
    assert (shown(settled(page)), current(page)) == (found, row)


def test_another_run_of_the_same_input_starts_without_decisions(mine, report):
    site = TWINS | {"http://a.example/ar/a": AR}
    mine(site)
    press(report(), "3 j a")
    mine(site, langs="en,ar")
    expect(report().locator("#save")).to_be_hidden()


def test_crawled_text_and_addresses_stay_text(mine, either):
    markup = '</script><img src=x onerror=alert(1)><!-- "quoted"'
    lost = f"This whole sentence has never been put into French by anyone {markup}."
    site = {
        'javascript:alert(2)//"><b>/en/a': [EN[0], f"{EN[1]} {markup}", EN[2], lost],
        'javascript:alert(2)//"><b>/fr/a': [FR[0], f"{FR[1]} {markup}", FR[2]],
        "http://a.example/<script>alert(3)</script>": [markup],
    }
    mine(site, "--keep", "garbled")
    page = either()
    for keys in ["1", "5", "2 j Enter j e", "Escape 4", "3"]:
        press(page, keys)
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert page.locator("script").count() == 2
    assert any(markup in source for source, _ in search(page, "onerror"))


def test_arabic_runs_right_to_left_in_a_dark_narrow_window(mine, either):
    mine({"http://a.example/en/a": EN, "http://a.example/ar/a": AR}, langs="en,ar")
    page = either(width=340, dark=True)
    for keys in ["1", "2", "j Enter", "4", "5", "3 j e"]:
        press(page, keys)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    expect(page.locator("textarea[lang=ar]")).to_have_css("direction", "rtl")
    press(page, "Escape")
    expect(page.locator(".text[lang=ar]").first).to_have_css("direction", "rtl")
    expect(page.locator(".text[lang=en]").first).to_have_css("direction", "ltr")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")


def test_the_owner_sees_what_lags_and_can_save_the_list(mine, either, tmp_path):
    new = "A new wing for modern paintings will open to visitors next spring."
    mine(TWINS | {"http://a.example/en/a": [*EN, new]})
    page = either()
    press(page, "5")
    page.get_by_text("70% translated").click()
    expect(page.locator(".gap").last).to_have_text(f"Not translated{new}")
    saved = download(page, tmp_path / "saved.tsv", page.get_by_text("Save the pages").click)
    assert saved == (tmp_path / "out/lists/en-fr.outdated.tsv").read_text()
    page.get_by_text("See the pages side by side").click()
    expect(page.locator("#page .list .item")).to_have_count(4)


def test_a_page_says_why_it_counts_as_machine_translated(diglot, either, tmp_path):
    for lang, tag, lines in [("en", "en", EN), ("fr", "fr-x-mtfrom-en", FR)]:
        (tmp_path / "site" / lang).mkdir(parents=True)
        html = f"<meta charset=utf-8><html lang={tag}><p>{'<p>'.join(lines)}"
        (tmp_path / "site" / lang / "a.html").write_text(html)
    diglot("mine", "site", "--langs", "en,fr", "-o", "out")
    page = either()
    press(page, "3 j Enter")
    expect(page.locator(".head .notice")).to_contain_text('<html lang="fr-x-mtfrom-en">')


def test_chinese_is_counted_in_characters(mine, report):
    chinese = ["博物馆每天早上9点开门。", "12岁以下的儿童不用买票。", "主楼后面的花园建于1874年。"]
    mine({"http://a.example/en/a": EN, "http://a.example/zh/a": chinese}, langs="zh,en")
    expect(report().locator(".tiles")).to_contain_text(f"characters in zh{len(''.join(chinese))}")


def test_an_empty_run_says_why(diglot, either):
    diglot("mine", EXAMPLE, "--langs", "en,de", "-o", "out")
    page = either()
    expect(page.locator(".notice:visible")).to_contain_text("found no page in de")
    page.get_by_text("other-language").first.click()
    expect(page.get_by_text("lighthouse.example/fr/visite.html").first).to_be_visible()
    press(page, "2 j 3 j a 4 j 5")
    expect(page.locator("#toast")).to_be_hidden()


def test_a_large_run_is_sampled_alike_with_a_language_that_it_lacks(mine, report, tmp_path):
    site, sizes = numbered_site(400, 40, figures=40), []
    for langs in ["en,fr", "en,fr,de"]:
        mine(site, "--keep", "garbled,no-words", langs=langs)
        assert (tmp_path / "out/en-fr.tsv").stat().st_size > 10_000_000
        assert (tmp_path / "out/report.html").stat().st_size < 10_000_000
        page = report()
        press(page, "3")
        about = page.locator("#sentences .about").inner_text()
        assert "holds a sample of the run's 16,000" in about
        sizes.append(int(about.split()[0].replace(",", "")))
    assert sizes[1] == pytest.approx(sizes[0], rel=0.02)


def test_recall_and_coverage_have_the_same_look(diglot, report, tmp_path):
    diglot("mine", EXAMPLE, "--langs", "en,fr", "-o", "out")
    diglot("recall", "out", "--key", "out/en-fr.tsv", "--html", "recall.html")
    (tmp_path / "table").write_text("hash a b\n1 1 1\n2 1 0\n3 0 1\n4 1 1\n")
    diglot("coverage", "table", "--html", "coverage.html")
    for name in ["out/report.html", "recall.html", "coverage.html"]:
        page = report(name, width=340)
        expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
