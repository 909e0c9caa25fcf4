// Names beside the markers of a scatter plot.
//
// Positions are worked out in pixels, from the plot as it was drawn. A name takes the nearest place
// where it covers no marker and no other name, and is left out if there is none. One that `isNeeded`
// goes further afield, with a line to its marker that crosses nothing, if it can.
const NAME_SIZE = 11;
const NAME_PIXELS = 200; // a longer name takes several lines
const MARKER_RADIUS = 7;
const DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// A log axis gives its range, and takes an annotation's place, as logarithms.
const along = (axisLayout, value) => (axisLayout.type === "log" ? Math.log10(value) : value);

function pixelsOf(plot) {
  const { width, height } = plot.querySelector(".nsewdrag").getBBox();
  const share = (axisLayout, value) => {
    const [low, high] = axisLayout.range;
    return (along(axisLayout, value) - low) / (high - low);
  };
  const at = (x, y) => ({ x: share(plot.layout.xaxis, x) * width, y: (1 - share(plot.layout.yaxis, y)) * height });
  return { width, height, at };
}

function* placesAround(centre, size, distances) {
  for (const distance of distances) {
    for (const [across, down] of DIRECTIONS) {
      const gap = across && down ? 0.75 * distance : distance;
      const [dx, dy] = [across * (gap + size.width / 2), down * (gap + size.height / 2)];
      const [left, top] = [centre.x + dx - size.width / 2, centre.y + dy - size.height / 2];
      yield { dx, dy, isFar: distance > distances[0], left, top, right: left + size.width, bottom: top + size.height };
    }
  }
}

// The line from a far name to the edge of its marker, as a row of dots.
function dotsTo(centre, { dx, dy, isFar }) {
  const dots = [];
  const length = isFar ? Math.hypot(dx, dy) : 0;
  for (let step = 1.5 * MARKER_RADIUS; step < length; step += 3) {
    const [x, y] = [centre.x + (dx * step) / length, centre.y + (dy * step) / length];
    dots.push({ left: x, right: x, top: y, bottom: y });
  }
  return dots;
}

// `names` holds {text, x, y, series, isNeeded}, the most important first. `series` is a legendgroup.
function annotationsFor(plot, names) {
  const { width, height, at } = pixelsOf(plot);
  const visible = plot.data.filter((trace) => trace.visible !== "legendonly" && trace.mode.includes("markers") && trace.x[0] !== null);
  const taken = visible.flatMap((trace) => trace.x.map((x, index) => {
    const centre = at(x, trace.y[index]);
    return { left: centre.x - MARKER_RADIUS, right: centre.x + MARKER_RADIUS, top: centre.y - MARKER_RADIUS, bottom: centre.y + MARKER_RADIUS };
  }));
  const isInside = (box) => box.left >= 0 && box.right <= width + 20 && box.top >= -14 && box.bottom <= height;
  const annotations = [];
  for (const { text, x, y, series, isNeeded } of names) {
    const centre = at(x, y);
    const isShown = centre.x >= 0 && centre.x <= width && centre.y >= 0 && centre.y <= height;
    if (!isShown || !visible.some((trace) => trace.legendgroup === series)) continue;
    const lines = linesWithin(text, Math.min(NAME_PIXELS, 0.6 * width), NAME_SIZE);
    // A saved figure may be opened with a wider font.
    const size = { width: 1.08 * Math.max(...lines.map((line) => widthOf(line, NAME_SIZE))), height: 14.3 * lines.length };
    const places = [...placesAround(centre, size, isNeeded ? [12, 26, 44, 66, 92, 124] : [12])].filter(isInside);
    const covered = (box) => taken.filter((other) => overlap(box, other)).length;
    let place = places.find((box) => !covered(box) && !dotsTo(centre, box).some(covered));
    if (isNeeded) place ??= places.sort((a, b) => covered(a) - covered(b))[0];
    if (!place) continue;
    const bgcolor = covered(place) ? undefined : "#ffffffcc"; // over the lines, but never a marker
    taken.push(place, ...dotsTo(centre, place));
    const offset = place.isFar
      ? { showarrow: true, ax: place.dx, ay: place.dy, arrowhead: 0, arrowwidth: 0.8, arrowcolor: "#7b8593", standoff: 5 }
      : { showarrow: false, xshift: place.dx, yshift: -place.dy };
    annotations.push({
      x: along(plot.layout.xaxis, x), y: along(plot.layout.yaxis, y), text: asPlotted(lines), font: { size: NAME_SIZE },
      xanchor: "center", yanchor: "middle", borderpad: 0, bgcolor, ...offset,
    });
  }
  return annotations;
}

// After each drawing: the first, a zoom, a resize, or a click on the legend.
function keepNamed(plot, names) {
  let isNaming = false; // which draws the plot too
  plot.on("plotly_afterplot", async () => {
    if (isNaming) return;
    isNaming = true;
    await null; // until Plotly has finished this drawing
    // An automatic range would grow to hold the names, and so move the markers.
    const fixed = { "xaxis.autorange": false, "yaxis.autorange": false };
    if (plot.isConnected) await Plotly.relayout(plot, { annotations: annotationsFor(plot, names), ...fixed });
    isNaming = false;
  });
}
