"""Users' text stays text in every format."""

import csv
import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from aabench.reporting.formats import render_tables
from aabench.reporting.tables import Table

NASTY = "=1+1 <script>alert(1)</script> a|b 50%_x $y$ \\input{z} *b* [l](u) &lt; '\" `c` ~#^ αé核"
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def report(every_part, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nasty")
    every_part(NASTY).write(folder)
    return folder


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text("\\`*_[]()<>|~&#!$:;=+-.1aé ", min_size=1, max_size=10).map(str.strip).filter(bool))
def test_markdown_renders_any_text_as_itself(text):
    source = render_tables([Table(text, [text, "b"], [[text, "1"]], [text])], "markdown")
    tokens = GITHUB.parse(source)
    blocks = [token.tag for token in tokens if token.nesting == 1]
    assert blocks == ["h3", "table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td", "p"]
    inline = [[(c.type, c.content) for c in t.children] for t in tokens if t.type == "inline"]
    assert inline == [[("text", each)] for each in (text, text, "b", text, "1", text)]


def test_the_markdown_report_has_no_markup_of_the_users(report):
    rendered = GITHUB.render((report / "README.md").read_text())
    assert not re.search("<script|<em>|href=.u", rendered)
    assert f"<h1>{NASTY}</h1>" in html.unescape(rendered)
    assert f">my{NASTY}</td>" in html.unescape(rendered)


def test_the_page_and_the_notebook_escape_text(report, every_part):
    page, notebook = (report / "index.html").read_text(), every_part(NASTY)._repr_html_()
    assert (page.count("<script"), notebook.count("<script")) == (1, 0)
    for text in (page, notebook):
        assert f"<td>my{NASTY}</td>" in html.unescape(text)


def test_the_figure_is_valid_svg_with_literal_text(every_part, tmp_path):
    every_part("<b>$x$&核").write(tmp_path)
    texts = list(ElementTree.parse(tmp_path / "leaderboard.svg").getroot().itertext())
    assert "<b>$x$&核: accuracy" in texts and "floor / b" in texts


@pytest.mark.parametrize("name", ["scores", "comparisons", "predictions", "papers"])
def test_no_csv_cell_is_a_formula(report, name):
    with (report / f"{name}.csv").open() as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert f"'{NASTY}" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_latex_escapes():
    table = Table("t", ["a", "b"], [["[x] 50%_x a|b <--> \\é", "-1.0 [-2.0, 3.0]"]], [], {1})
    assert (
        r"{[}x{]} 50\%\_x a\textbar{}b \textless{}-{}-\textgreater{} \textbackslash{}\'{e}"
        r" & $-$1.0 {[}$-$2.0, 3.0{]} \\"
    ) in render_tables([table], "latex")


def test_latex_compiles_and_fits_the_page(report, tmp_path, missing):
    if not shutil.which("pdflatex"):
        missing("needs pdflatex")
    letters = "".join(map(chr, [*range(0x250), *range(0x391, 0x3CA), *range(0x2010, 0x2027)]))
    rows = [[letters[start : start + 7], "*[1]"] for start in range(0, len(letters), 7)]
    long = render_tables([Table("long", ["a", "b"], rows)], "latex")
    (tmp_path / "paper.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n"
        f"{(report / 'tables.tex').read_text()}\\clearpage{long}\\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout


@pytest.mark.parametrize("columns", [80, 120])
def test_a_wide_table_continues_below_and_loses_no_cell(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    header = ["name", *(f"metric{number:02}" for number in range(30))]
    row = ["\x1b[31mrow", *(f"{number}.5" for number in range(30))]
    text = render_tables([Table("t", header, [row], [], frozenset(range(1, 31)))], "table")
    lines = text.splitlines()
    assert "\x1b" not in text and max(map(len, lines)) <= columns
    assert [cell for line in lines if "row" in line for cell in line.split()[1:]] == row[1:]
    assert [c for line in lines if line.startswith("name") for c in line.split()[1:]] == header[1:]
