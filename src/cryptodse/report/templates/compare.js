// The overlaid fronts, and sorting by a ratio.
const FIGURES_AT_ONCE = 6;

function overlay({ workload, unit, series }, index) {
  const traces = series.flatMap(({ sweep, target, front, others }, order) => {
    const color = COLOURS[[4, 5, 2, 3, 1, 6, 0][sweep % 7]];
    const symbol = SYMBOLS[[4, 2, 0, 1, 3, 5, 6][sweep % 7]];
    const name = wrapped(data.sweeps[sweep] + target, 60);
    const trace = (points) => ({
      name, legendgroup: `${order}`, x: points.map(([area]) => area), y: points.map(([, cycles]) => cycles), hoverinfo: "text",
      hovertext: points.map(([area, cycles, label]) => `${name}<br>${wrapped(label, 60)}<br>${cycles?.toLocaleString("en")} cycles, ${area?.toLocaleString("en")} ${unit}`),
    });
    // A point that is on the front only by its BRAMs or DSPs lies above the line.
    const line = front.filter(([, cycles], place) => front.slice(0, place).every(([, earlier]) => earlier >= cycles));
    return [
      { ...trace(others), mode: "markers", showlegend: false, marker: { color, symbol: `${symbol}-open`, size: 7, opacity: 0.6 } },
      { ...trace(front.filter((point) => !line.includes(point))), mode: "markers", showlegend: false, marker: { color, symbol, size: 9 } },
      { ...trace(line), mode: "lines+markers", marker: { color, symbol, size: 9 }, line: { color, shape: "hv", width: 1.6, dash: DASHES[order % DASHES.length] } },
    ];
  });
  // A design that lies in the same place in several sweeps is named once.
  const names = series.flatMap(({ front }, order) => front.map(([x, y, text], place) => (
    { text, x, y, series: `${order}`, isNeeded: place === front.length - 1 })));
  const distinct = names.filter((name, place) => place === names.findIndex(({ text, x, y }) => text === name.text && x === name.x && y === name.y));
  return {
    names: distinct.sort((a, b) => b.isNeeded - a.isNeeded),
    name: `fronts-${index + 1}`, title: "Cycles against added area", subtitle: `${workload}; hollow: not on its front`, traces,
    layout: { xaxis: axis(`Added area (${unit})`, false), yaxis: axis("Cycles", true, traces.flatMap((trace) => trace.y)) },
  };
}

function drawFrom(first) {
  drawFigures(byId("charts"), data.overlays.map(overlay).slice(first, first + FIGURES_AT_ONCE));
}

function sortBy(header) {
  const ascending = header.ariaSort !== "ascending";
  for (const other of header.parentNode.children) other.ariaSort = null;
  header.ariaSort = ascending ? "ascending" : "descending";
  const body = header.closest("table").tBodies[0];
  const sign = ascending ? 1 : -1;
  const number = (cell) => (cell.dataset.value === "new" ? Number.MAX_VALUE : Number(cell.dataset.value.replace("~", "")));
  body.append(...[...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
    if (!a.dataset.value) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    return Number.isNaN(number(a)) - Number.isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
  }));
}

for (const header of document.querySelectorAll(".ratios th")) header.onclick = () => sortBy(header);
if (data.overlays.length > FIGURES_AT_ONCE) {
  byId("pager").hidden = false;
  for (let first = 0; first < data.overlays.length; first += FIGURES_AT_ONCE) {
    byId("page").append(element("option", { value: first }, `from ${data.overlays[first].workload}`));
  }
  byId("page").onchange = ({ target }) => drawFrom(Number(target.value));
}
drawFrom(0);
