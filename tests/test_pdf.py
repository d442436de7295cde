"""PDFs that Chromium prints, and scans of them."""

import base64
import os
import shutil

import pytest
from conftest import AR, EN, FR, rows
from playwright.sync_api import sync_playwright

TEXTS = {
    "ar": [*AR, "استخدم (TLS 1.3) في كل الاتصالات."],
    "he": ["המוזיאון (ובו 12 חדרים) פתוח בכל יום משעה 9 בבוקר.", "ילדים אינם משלמים על הכרטיס."],
    "fr": FR,
}


@pytest.fixture(scope="module")
def printer():
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def show(printer, texts, style="", direction="ltr"):
    body = "".join(f"<p>{text}" for text in texts)
    style = f"font: 14px 'DejaVu Sans'; {style}"
    printer.set_content(f'<!doctype html><div dir={direction} style="{style}">{body}</div>')


@pytest.mark.parametrize("lang", TEXTS)
def test_narrow_justified_lines_read_as_they_were_written(lang, printer, diglot, tmp_path):
    show(printer, TEXTS[lang], "width: 17em; text-align: justify", "ltr" if lang == "fr" else "rtl")
    printer.pdf(path=tmp_path / "a.pdf")
    text = diglot("extract", "a.pdf", "--all", "--format", "text").stdout
    assert text.strip().split("\n") == TEXTS[lang]


def test_a_table_without_padding_gives_whole_sentences(printer, diglot, tmp_path):
    rows = "".join(f"<tr><td>{n}<td>{text} {text}<td>✓<td>Yes" for n, text in enumerate(EN, 1))
    show(printer, [f"<table style='width: 19em'>{rows}</table>"])
    printer.pdf(path=tmp_path / "a.pdf")
    blocks = diglot("extract", "a.pdf", "--all", "--format", "text").stdout.split("\n")
    assert [it for it in blocks if len(it) > 3] == [f"{text} {text}" for text in EN]


def scan(printer, texts, path, turn=0):
    """Prints a page that is only a picture of its text."""
    show(printer, texts, f"font-size: 32px; padding: 60px; rotate: {turn}deg")
    picture = base64.b64encode(printer.screenshot()).decode()
    printer.set_content(
        f'<img style="width: 100%; height: 60vh" src="data:image/png;base64,{picture}">'
    )
    printer.pdf(path=path, width="1280px", height="1200px")


def test_scans_are_read_once_and_only_when_asked(printer, diglot, tmp_path):
    (tmp_path / "in").mkdir()
    scan(printer, EN, tmp_path / "in/a.en.pdf")
    scan(printer, FR, tmp_path / "in/a.fr.pdf", turn=180)
    mine = ("mine", "in", "--langs", "en,fr", "-o", "out")
    assert "2 PDFs had only pictures of pages" in diglot(*mine).stderr

    diglot(*mine, "--ocr")
    pairs = [(row["src_text"], row["trg_text"]) for row in rows(tmp_path / "out/en-fr.tsv")]
    assert pairs == list(zip(EN, FR, strict=True))

    # This Tesseract can only name its version and its models.
    stub = tmp_path / "bin/tesseract"
    stub.parent.mkdir()
    stub.write_text(f"#!/bin/sh\n[ $# = 1 ] && exec {shutil.which('tesseract')} $1\n")
    stub.chmod(0o755)
    (tmp_path / "in/a.en.pdf").rename(tmp_path / "in/b.en.pdf")
    diglot(*mine, "--ocr", env=os.environ | {"PATH": str(stub.parent)})
    assert len(rows(tmp_path / "out/en-fr.tsv")) == len(EN)


def test_a_missing_model_is_named(diglot):
    done = diglot("mine", ".", "--langs", "en,dv", "--ocr", "-o", "../out", check=False)
    assert done.returncode == 2 and "tesseract-ocr-div" in done.stderr
