import html
import json
import os
import re
import shutil
import subprocess

import pytest

from aabench.reporting import charts
from aabench.reporting.page import to_page

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --dump-dom"
)
CLICKS = """<script>
const board = document.querySelector(".board"), box = document.querySelector(".confusion");
const texts = (root, query) => [...root.querySelectorAll(query)].map((cell) => cell.textContent);
const seen = [];
for (const name of ["jackknife", "jackknife", "encoder", "#"]) {
  [...board.querySelectorAll("button")].find((button) => button.textContent === name).click();
  seen.push(texts(board, "tbody td:nth-child(2)").join(" "));
}
seen.push(texts(box, "tbody td").join(" "));
box.querySelector("select").selectedIndex = 2;
box.querySelector("select").dispatchEvent(new Event("change"));
seen.push(texts(box, "tbody td").join(" "));
document.title = JSON.stringify(seen);
</script>"""


def test_a_browser_sorts_a_board_and_switches_a_matrix(every_part, tmp_path, missing):
    browser = shutil.which("chromium") or missing("needs chromium")
    results = every_part()
    results.trials[0].entries[2].predicted = results.trials[0].truth  # 100.0 sorts above 90.0
    (tmp_path / "page.html").write_text(to_page(results) + CLICKS)
    flags = [*FLAGS.split(), f"--user-data-dir={tmp_path}/profile"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run(
        [browser, *flags, (tmp_path / "page.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout)[1])) == [
        "two one myx floor broken",
        "floor myx one two broken",
        "broken floor myx one two",
        "one myx two broken floor",
        "15 5 0 0 15 5 5 0 15",
        "2 18 0 0 2 18 19 0 1",
    ]


def test_the_page_has_every_part_and_needs_no_network(every_part):
    page = to_page(every_part())
    for part in (
        "Verdict: myx on x",
        "jackknife against familyx",
        "Encoding time against score",
        "Sweep: two / svm",
        "sensitivity in %",
        "Confusion matrix",
        "Quoted, not measured here",
        "the ladder on x",
        "numpy 2.0",
    ):
        assert part in page
    assert not re.search(r'https?:|src=|url\(|@import|href="(?!#|data:)', page)


def test_dots_lie_where_their_scores_say(every_part):
    protocols, _, sweep = charts.dataset_charts(every_part().by_dataset["x"])
    dot = protocols.dots[0]
    assert (dot.name, dot.x, dot.y) == ("one", 54 / 60, 45 / 60)
    assert (protocols.y.low, protocols.y.high) == (0, 1)
    assert protocols.down(dot.y) == pytest.approx(0.25 * charts.BOTTOM + 0.75 * charts.TOP)
    assert (sweep.x.title, list(sweep.x.ticks.values())) == ("k", ["1", "x"])
    assert [round(60 * dot.y) for dot in sweep.dots] == [4, 5, 13, 14]


@pytest.mark.parametrize("values", [[0], [1], [0.5], [0, 1], [0.999, 1], [0.31, 0.58]])
def test_an_axis_encloses_its_values(values):
    axis = charts.share_axis("", values)
    assert 0 <= axis.low <= min(values) <= max(values) <= axis.high <= 1
    assert 2 <= len(axis.ticks) <= 7
