// The plots of a TRNG's statistics.
const limitLine = (name, x, y) => ({ name, x, y, mode: "lines", hoverinfo: "skip", line: { color: "#D55E00", dash: "dash", width: 1.2 } });
const between = (name, end, low, high) => limitLine(name, [0, end, null, 0, end], [low, low, null, high, high]);

function byteCounts({ byteCounts: counts }) {
  const mean = counts.reduce((sum, each) => sum + each) / counts.length;
  const spread = 3 * Math.sqrt(mean);
  return {
    name: "byte-counts", title: "How often each byte comes", subtitle: "Chi-square sums the squares of the distances from the mean",
    traces: [
      { name: "count", y: counts, mode: "markers", marker: { color: "#0072B2", size: 4 } },
      between("three standard deviations", counts.length - 1, mean - spread, mean + spread),
    ],
    layout: { xaxis: axis("Byte", false), yaxis: axis("Count", false) },
  };
}

function distribution({ deviations, deviationLimit }) {
  return {
    name: "distribution", title: "The words against a uniform distribution", subtitle: "Kolmogorov-Smirnov takes the largest distance from zero",
    traces: [
      { name: "difference", x: deviations.map((_, step) => step / (deviations.length - 1)), y: deviations, mode: "lines", line: { color: "#0072B2", width: 1.4 } },
      between("fails beyond", 1, -deviationLimit, deviationLimit),
    ],
    layout: { xaxis: axis("Word, as a share of 2^32", false), yaxis: axis("Share of words below it, less the expected", false) },
  };
}

function bitmap({ bitmap: rows }) {
  return {
    name: "bitmap", title: "The first bits", subtitle: "Black is 1. Any pattern is a fault",
    traces: [{ type: "heatmap", z: rows, zmin: 0, zmax: 1, colorscale: [[0, "white"], [1, INK]], showscale: false, hoverinfo: "skip" }],
    layout: { showlegend: false, xaxis: axis("Bit of the row", false), yaxis: { ...axis("Row", false), autorange: "reversed" } },
  };
}

data.forEach((each, index) => drawFigures(byId(`plots${index}`), [byteCounts, distribution, bitmap].map((figure) => figure(each))));
