"use strict";
const groups = JSON.parse(document.getElementById("data").textContent);

// Okabe and Ito's palette, with a shape for each colour, stays readable without colour vision.
const COLOURS = ["#555555", "#E69F00", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#56B4E9"];
const SYMBOLS = ["square", "triangle-up", "diamond", "cross", "circle", "x", "star"];
const couplings = [...new Set(groups.flatMap((group) => group.points.map((p) => p.coupling)))];

// Plotly reads tags in any text that it draws.
const plain = (text) => String(text).replace(/&/g, "&amp;").replace(/</g, "&lt;");

function plot(parent, title, traces, layout) {
  const element = parent.appendChild(document.createElement("div"));
  return () => Plotly.newPlot(element, traces, {
    title: { text: title, x: 0, xref: "paper", font: { size: 15 } },
    font: { family: "system-ui, sans-serif", size: 12, color: "#1c2430" },
    height: 440,
    margin: { l: 70, r: 16, t: 40, b: 90 },
    legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom" },
    ...layout,
  }, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
    toImageButtonOptions: { format: "svg", filename: "cryptodse" },
  });
}

function cyclesAgainstArea(parent, group, points) {
  const front = group.front.map((id) => points.find((p) => p.id === id));
  const line = {
    name: "Pareto front", mode: "lines", hoverinfo: "skip",
    x: front.map((p) => p.luts), y: front.map((p) => p.cycles),
    line: { shape: "hv", dash: "dot", color: "#8b95a3", width: 1.5 },
  };
  const markers = couplings.map((coupling, index) => {
    const own = points.filter((p) => p.coupling === coupling);
    return {
      name: plain(coupling), mode: "markers",
      x: own.map((p) => p.luts), y: own.map((p) => p.cycles), text: own.map((p) => plain(p.label)),
      hovertemplate: "%{text}<br>%{y:,} cycles<br>%{x:,} LUTs<extra></extra>",
      marker: { color: COLOURS[index % 7], symbol: SYMBOLS[index % 7], size: 11, opacity: 0.9 },
    };
  });
  return plot(parent, "Cycles against area", [line, ...markers], {
    xaxis: { title: { text: "Added area (LUTs)" }, tickformat: ",", zeroline: false },
    yaxis: { title: { text: "Cycles per call (log scale)" }, type: "log", dtick: "D2", tickformat: ",", minorloglabels: "complete" },
  });
}

function bars(parent, title, unit, points, series) {
  const [rankedBy] = series.at(-1);
  const best = [...points].sort((a, b) => b[rankedBy] - a[rankedBy]).slice(0, 16);
  const traces = series.map(([metric, name, color]) => ({
    type: "bar", orientation: "h", name, marker: { color },
    y: best.map((p) => plain(p.label)), x: best.map((p) => p[metric]),
    text: best.map((p) => (p[metric] === null ? "" : p[metric].toLocaleString("en", { maximumSignificantDigits: 3 }))),
    textposition: "outside", cliponaxis: false,
    hovertemplate: "%{y}<br>%{x:,.4r}<extra></extra>",
  }));
  const shown = best.length < points.length ? ` (best ${best.length} of ${points.length})` : "";
  return plot(parent, title + shown, traces, {
    xaxis: { title: { text: unit } },
    yaxis: { autorange: "reversed", automargin: true, type: "category", ticksuffix: " " },
  });
}

function drawCharts(parent) {
  const group = groups[parent.dataset.group];
  const synthesised = group.points.filter((p) => p.system_luts !== null);
  const charts = synthesised.length ? [
    cyclesAgainstArea(parent, group, synthesised),
    bars(parent, "Throughput per area", "kb/s per LUT", synthesised, [
      ["kbps_per_lut", "by added area", "#56B4E9"],
      ["kbps_per_system_lut", "by system area, with the CPU", "#1c4470"],
    ]),
  ] : [
    bars(parent, "Throughput", "Mb/s", group.points, [["throughput_mbps", "Mb/s", "#1c4470"]]),
  ];
  // Drawn only once all have their place in the grid, so that each knows its width.
  charts.forEach((draw) => draw());
}

function sortBy(header) {
  const ascending = header.getAttribute("aria-sort") !== "ascending";
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const body = header.closest("table").tBodies[0];
  const sign = ascending ? 1 : -1;
  body.append(...[...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
    if (a.dataset.value === undefined) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const missing = (a.dataset.value === "") - (b.dataset.value === "");
    return missing || sign * (a.dataset.value - b.dataset.value);
  }));
}

for (const header of document.querySelectorAll(".sortable th")) {
  header.addEventListener("click", () => sortBy(header));
}

// A sweep can have hundreds of workloads, so charts wait until they are nearly in view.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    drawCharts(target);
  }
}, { rootMargin: "3000px" });
document.querySelectorAll(".charts").forEach((element) => watcher.observe(element));
