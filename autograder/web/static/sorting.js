// The report is also a file with no server behind it, so its tables are sorted in the browser.
function sortBy(heading) {
  const goesDown = heading.ariaSort === "ascending";
  const body = heading.closest("table").tBodies[0];
  const textOf = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.matches(".number")
    ? (a, b) => parseFloat(a) - parseFloat(b)
    : new Intl.Collator(undefined, { numeric: true }).compare;
  const known = [...body.rows].filter((row) => textOf(row) !== "–");
  body.prepend(...known.sort((a, b) => compare(textOf(a), textOf(b)) * (goesDown ? -1 : 1)));
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = goesDown ? "descending" : "ascending";
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("th > .sorts")) sortBy(target.parentElement);
});
