// A number that is cut by the edge of a scrolling table reads as another number. So it is blurred.
function blurCutColumns(scroller) {
  const table = scroller.querySelector("table");
  const left = scroller.getBoundingClientRect().left;
  const right = left + scroller.clientWidth;
  const PADDING = 6;
  const headers = [...table.tHead.rows[0]?.cells ?? []];
  const areCut = headers.map((header) => {
    const box = header.getBoundingClientRect();
    return !header.matches(".text") && (box.left + PADDING < left || box.right - PADDING > right);
  });
  areCut.forEach((isCut, column) => {
    if (isCut === headers[column].classList.contains("cut")) return;
    for (const row of table.rows) row.cells[column]?.classList.toggle("cut", isCut);
  });
}

for (const table of document.querySelectorAll(".scroll > table")) {
  const update = () => blurCutColumns(table.parentNode);
  table.parentNode.addEventListener("scroll", update);
  new MutationObserver(update).observe(table.tBodies[0], { childList: true });
  new ResizeObserver(update).observe(table.parentNode);
}
