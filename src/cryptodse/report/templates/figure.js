"use strict";
// What the pages share: building elements from text, and drawing a figure.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Okabe and Ito's palette, with a shape for each colour, stays readable without colour vision.
const COLOURS = ["#555555", "#E69F00", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#56B4E9"];
const SYMBOLS = ["square", "triangle-up", "diamond", "cross", "circle", "x", "star"];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const INK = "#1c2430";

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

async function download(plot, name) {
  const url = await Plotly.toImage(plot, { format: "svg", width: plot.clientWidth, height: plot.clientHeight });
  const svg = decodeURIComponent(url.slice(url.indexOf(",") + 1));
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  element("a", { href, download: `${name}.svg` }).click();
}

// Each figure is {name, title, subtitle, traces, layout}. A trace's customdata holds point ids.
function drawFigures(parent, figures, onPick) {
  parent.querySelectorAll(".plot").forEach((plot) => Plotly.purge(plot));
  const plots = figures.map(() => element("div", { className: "plot" }));
  parent.replaceChildren(...figures.map(({ name }, index) => {
    const button = element("button", { title: "Download as SVG", onclick: () => download(plots[index], name) }, "SVG");
    return element("figure", { id: `figure-${name}` }, plots[index], button);
  }));
  // Drawn only once all have their place in the grid, so that each knows its width.
  figures.forEach(({ title, subtitle, traces, layout }, index) => {
    const width = Math.floor(plots[index].clientWidth / 6.6);
    const below = wrapped(subtitle, width);
    Plotly.newPlot(plots[index], traces, {
      title: {
        text: `<b>${plain(title)}</b>`, x: 0.012, y: 1, yanchor: "top", pad: { t: 12 }, font: { size: 15 },
        subtitle: { text: below, font: { size: 12, color: "#515c6b" } },
      },
      font: { family: "Helvetica, Arial, sans-serif", size: 12, color: INK },
      height: 460,
      margin: { l: 60, r: 24, t: 56 + 16 * below.split("<br>").length, b: 56 },
      showlegend: true,
      legend: { orientation: "h", x: 0, xref: "container", y: 0, yref: "container", yanchor: "bottom", traceorder: "normal" },
      hovermode: "closest",
      ...layout,
    }, { responsive: true, displayModeBar: false });
    plots[index].on("plotly_click", ({ points: [first] }) => first.customdata && onPick?.(first.customdata));
  });
}
