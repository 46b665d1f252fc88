"use strict";

// Numbers sort from the highest, ranks from the first, and cells with no value stay last.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const name = heading.textContent;
  const numeric = heading.classList.contains("number") || name === "#";
  const was = heading.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : !numeric || name === "#" || name === "mean rank";
  const key = (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return numeric ? parseFloat(text.replaceAll(",", "")) : text;
  };
  const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "en", { numeric: true }));
  const rows = [...body.rows].map((row) => [key(row), row]);
  rows.sort(([a], [b]) =>
    Number.isNaN(a) - Number.isNaN(b) || (ascending ? order(a, b) : order(b, a)) || 0);
  body.append(...rows.map(([, row]) => row));
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

for (const cell of document.querySelectorAll(".heat td.number")) {
  cell.style.setProperty("--share", Math.max(parseFloat(cell.textContent) / 100 || 0, 0));
}

for (const box of document.querySelectorAll(".confusion")) {
  const matrices = JSON.parse(box.dataset.matrices);
  const choice = box.querySelector("select");
  const draw = () => {
    const { sizes, counts } = matrices[choice.selectedIndex];
    box.querySelectorAll("tbody tr").forEach((row, truth) =>
      row.querySelectorAll("td").forEach((cell, called) => {
        cell.textContent = counts[truth][called];
        cell.style.setProperty("--share", counts[truth][called] / (sizes[truth] || 1));
        cell.classList.toggle("right", truth === called);
      }));
  };
  choice.addEventListener("change", draw);
  draw();
}
