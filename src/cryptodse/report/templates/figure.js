"use strict";
// What the pages share: building elements from text, and drawing a figure.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Okabe and Ito's palette, with a shape for each colour, stays readable without colour vision.
const COLOURS = ["#555555", "#E69F00", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#56B4E9"];
const SYMBOLS = ["square", "triangle-up", "diamond", "cross", "circle", "x", "star"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const INK = "#1c2430";
const FONT = "Helvetica, Arial, sans-serif";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

// Plotly reads tags and %{templates} in any text that it draws.
const plain = (text) => String(text).replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/%\{/g, "%\u200b{");

function wrapped(text, width) {
  const lines = [""];
  for (const word of String(text).split(" ")) {
    if (lines.at(-1) && lines.at(-1).length + word.length >= width) lines.push("");
    lines.push(`${lines.pop()} ${word.length > width ? `${word.slice(0, width)}\u2026` : word}`.trim());
  }
  return lines.map(plain).join("<br>");
}

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Lines of at most `pixels`. A word that is longer than that is broken.
function linesWithin(text, pixels, size, weight) {
  const fits = (line) => widthOf(line, size, weight) <= pixels;
  const lines = [];
  for (const word of String(text).split(" ")) {
    if (lines.length && fits(`${lines.at(-1)} ${word}`)) {
      lines.push(`${lines.pop()} ${word}`);
      continue;
    }
    lines.push("");
    for (const letter of word) {
      if (lines.at(-1) && !fits(lines.at(-1) + letter)) lines.push("");
      lines.push(lines.pop() + letter);
    }
  }
  return lines;
}

const asPlotted = (lines) => lines.map(plain).join("<br>");

function axis(title, log, values) {
  const frame = { showline: true, linecolor: INK, ticks: "outside", gridcolor: "#e9ecf0", zeroline: false, automargin: true };
  const text = plain(title) + (log ? ", log scale" : "");
  if (!log) return { ...frame, title: { text, standoff: 10 }, tickformat: ",~r" };
  const [low, high] = [Math.min, Math.max].map((end) => Math.log10(values.length ? end(...values) : 1));
  const dtick = high - low > 3 ? 1 : high - low > 0.7 ? "D2" : undefined;
  // Left to itself, Plotly finds no tick near a lone value.
  const range = high - low < 0.1 ? [low - 0.1, high + 0.1] : undefined;
  return { ...frame, title: { text, standoff: 10 }, type: "log", dtick, range, tickformat: ",~r", minorloglabels: "complete" };
}

async function download(plot, words) {
  const name = words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 120);
  const url = await Plotly.toImage(plot, { format: "svg", width: plot.clientWidth, height: plot.clientHeight });
  const svg = decodeURIComponent(url.slice(url.indexOf(",") + 1));
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  element("a", { href, download: `${name}.svg` }).click();
}

// The names of a bar chart's rows may take two fifths of its width.
function rowsLayout({ rows, leastRowHeight, layout }, width) {
  const names = rows.map((name) => linesWithin(name, Math.min(260, 0.4 * width), 11));
  const rowHeight = Math.max(leastRowHeight, ...names.map((lines) => 14 * lines.length + 4));
  const widest = Math.max(...names.flat().map((line) => widthOf(line, 11)));
  return {
    left: widest + 18,
    height: Math.max(400, 100 + rows.length * rowHeight),
    axes: { yaxis: { ...layout.yaxis, tickvals: rows.map((_, index) => index), ticktext: names.map(asPlotted) } },
  };
}

function layoutAt(width, figure) {
  const title = linesWithin(figure.title, width - 64, 15, "bold"); // beside the button
  const subtitle = linesWithin(figure.subtitle, width - 24, 12);
  const top = 36 + 20 * title.length + 16 * subtitle.length;
  const { left, height, axes } = figure.rows ? rowsLayout(figure, width) : { left: 60, height: 430 };
  // On a phone, each entry of the legend takes a line.
  const isNarrow = width < 480;
  const legendLines = isNarrow ? figure.traces.filter((trace) => trace.showlegend !== false).length : 0;
  const below = { orientation: "h", x: 0, xref: "container", y: 0, yref: "container", yanchor: "bottom", traceorder: "normal" };
  return {
    title: {
      text: `<b>${asPlotted(title)}</b>`, x: 0.012, y: 1, yanchor: "top", pad: { t: title.length > 1 ? 26 : 12 }, font: { size: 15 },
      subtitle: { text: asPlotted(subtitle), font: { size: 12, color: "#515c6b" } },
    },
    font: { family: FONT, size: 12, color: INK },
    width,
    height: top + height + 19 * legendLines,
    margin: { l: left, r: 24, t: top, b: 56 },
    showlegend: true,
    legend: figure.hasLongLegend && !isNarrow ? { font: { size: 11 } } : below,
    hovermode: "closest",
    ...figure.layout,
    ...axes,
  };
}

// Among markers that overlap, Plotly answers with the one drawn last. Among points that have no
// marker it answers with the nearest. So an invisible twin of each trace takes the pointer.
function withTargets(traces) {
  const isTarget = (trace) => trace.legendgroup !== undefined && trace.hovertext;
  const twins = traces.filter(isTarget).map(({ x, y, hovertext, legendgroup, customdata, marker }) => ({
    x, y, hovertext, legendgroup, meta: customdata, mode: "none", hoverinfo: "text", showlegend: false, hoverlabel: { bgcolor: marker.color },
  }));
  return [...traces.map((trace) => (isTarget(trace) ? { ...trace, hoverinfo: "skip" } : trace)), ...twins];
}

// Plotly's legend shows a trace's first symbol at its mean opacity, so one pale or hollow design
// would mark its whole coupling. An empty trace stands in the legend for one with a `legendMarker`.
function withLegendMarkers(traces) {
  return traces.flatMap(({ legendMarker, ...trace }) => {
    if (!legendMarker) return [trace];
    const { name, legendgroup } = trace;
    return [{ ...trace, showlegend: false }, { name, legendgroup, mode: "markers", x: [null], y: [null], marker: legendMarker }];
  });
}

// A plot is drawn once it has its place, and again whenever its width changes.
const resizes = new ResizeObserver((entries) => requestAnimationFrame(() => {
  for (const { target } of entries) if (target.isConnected) target.redraw();
}));

function plotOf(figure, onPick) {
  const plot = element("div", { className: "plot" });
  const traces = withLegendMarkers(withTargets(figure.traces));
  plot.redraw = () => {
    const width = plot.clientWidth;
    if (width === plot.layout?.width) return;
    const isFirst = !plot.layout;
    Plotly.react(plot, traces, layoutAt(width, figure), { displayModeBar: false });
    if (!isFirst) return;
    plot.on("plotly_click", ({ points: [first] }) => {
      const id = first.customdata ?? first.data.meta?.[first.pointNumber];
      if (id) onPick?.(id);
    });
    if (figure.names?.length) keepNamed(plot, figure.names);
  };
  return plot;
}

// Each figure is {name, title, subtitle, traces, layout}, and may have `rows` of bars or `names` of markers.
// A trace's customdata holds point ids.
function drawFigures(parent, figures, onPick) {
  for (const plot of parent.querySelectorAll(".plot")) {
    resizes.unobserve(plot);
    Plotly.purge(plot);
  }
  const plots = figures.map((figure) => plotOf(figure, onPick));
  parent.replaceChildren(...figures.map(({ name, title, subtitle }, index) => {
    const words = `${title} ${subtitle.split(";")[0]}`; // a subtitle begins with the workload
    const button = element("button", { title: "Download as SVG", onclick: () => download(plots[index], words) }, "SVG");
    return element("figure", { id: `figure-${name}` }, plots[index], button);
  }));
  for (const plot of plots) {
    plot.redraw();
    resizes.observe(plot);
  }
}
