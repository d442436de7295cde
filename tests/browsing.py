"""What the tests of report.html and of `diglot review` share."""

import os
import random
import shutil
import subprocess

import pytest
from conftest import BINARY, EN, FR
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens an address in a new tab of one profile. Any error or outside request fails the test."""
    faults, context = [], browser.new_context()

    def open_tab(url, width=1280, dark=False):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(color_scheme="dark" if dark else "light")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda it: "ERR_CONNECTION" in it.text or faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(url) or faults.append(it.url))
        page.goto(url)
        return settled(page)

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def serve(tmp_path):
    """Starts `diglot review`, after killing the last one, and gives its address."""
    running = []

    def kill():
        while running:
            with running.pop() as process:
                process.kill()

    def start(*args):
        kill()
        command = [BINARY, "review", "--no-open", *args]
        running.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return running[0].stdout.readline().strip()

    start.kill = kill
    yield start
    kill()


def settled(page):
    """The page, once it has done all that it was asked to."""
    page.wait_for_function("() => !document.querySelector('main[aria-busy=true]')", polling=10)
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        settled(page)


def search(page, words):
    press(page, "Escape /")
    page.keyboard.insert_text(words)
    return shown(settled(page))


def each(page, selector, value):
    return page.evaluate(
        f"() => [...document.querySelectorAll('{selector}')].map(it => it.{value})"
    )


def shown(page):
    """The two texts of each row in the list."""
    texts = each(page, "div.list .text", "textContent")
    return list(zip(texts[::2], texts[1::2], strict=True))


def current(page):
    return tuple(each(page, ".current .text", "textContent"))


def decisions(page):
    return each(page, "div.list .item", "dataset.decision")


def numbered_site(pages, lines, figures=2):
    """Twins whose sentences all differ."""
    dice, site = random.Random(1), {}
    for number in range(pages):
        notes = [" < ".join(map(str, dice.sample(range(9999), figures))) for _ in range(lines)]
        for lang, text in [("en", EN), ("fr", FR)]:
            sentences = [f"{text[i % 3][:-1]} ({it})." for i, it in enumerate(notes)]
            site[f"http://a.example/{lang}/{number}"] = sentences
    return site
