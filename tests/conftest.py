"""Tests that need more than Rust: a browser, outside readers, Slurm and Python.

They run the binary that DIGLOT names, or else the release build. All texts are model-written.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

pytest_plugins = ["browsing"]

ROOT = Path(__file__).parent.parent
BINARY = Path(os.environ.get("DIGLOT", ROOT / "target/release/diglot")).resolve()
EXAMPLE = ROOT / "examples/site"

EN = [
    "The museum is open every day from 9 in the morning.",
    "Children under 12 do not pay for their tickets.",
    "The garden behind the main building was planted in 1874.",
]
FR = [
    "Le musée est ouvert tous les jours à partir de 9 heures du matin.",
    "Les enfants de moins de 12 ans ne paient pas leur billet.",
    "Le jardin derrière le bâtiment principal a été planté en 1874.",
]
AR = [
    "يفتح المتحف أبوابه كل يوم من الساعة 9 صباحًا.",
    "لا يدفع الأطفال دون سن 12 عامًا ثمن تذاكرهم.",
    "زُرعت الحديقة الواقعة خلف المبنى الرئيسي عام 1874.",
]


def write_site(path, pages):
    """Writes addresses with their paragraphs as JSON Lines."""
    records = ({"url": url, "text": "\n\n".join(text)} for url, text in pages.items())
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_pdf(path, lines):
    """Writes one page with a paragraph for each line of ASCII."""
    text = "".join(f"({line}) Tj 0 -40 Td " for line in lines)
    content = f"BT /F 12 Tf 72 700 Td {text}ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 612 792]>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    pdf, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{body}\nendobj\n"
    path.write_text(f"{pdf}{table}trailer<</Size 5/Root 1 0 R>>\nstartxref\n{len(pdf)}\n%%EOF\n")
    return path


def rows(path):
    """The rows of an unquoted table, by column name."""
    header, *lines = (line.split("\t") for line in path.read_text().split("\n")[:-1])
    return [dict(zip(header, cells, strict=True)) for cells in lines]


@pytest.fixture
def diglot(tmp_path):
    """Runs the binary in the test's folder, and expects it to succeed."""

    def run(*args, check=True, **options):
        command = [BINARY, *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == 0 or not check, done.stderr
        return done

    return run
