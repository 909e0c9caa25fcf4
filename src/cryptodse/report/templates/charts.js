// The report's figures. Each takes a workload's group and its points that pass the filters.
const MOST_BARS = 14;
const MOST_LINES = 10;
const KNOWN_COUPLINGS = ["software", "tight", "coprocessor", "mmio", "dma", "rocc", "mailbox"];
const MIXED_SYMBOLS = ["pentagon", "triangle-down", "hexagram", "hourglass", "bowtie"];
const couplings = [...new Set([...KNOWN_COUPLINGS, ...data.points.map((p) => p.coupling)])];

// A mix of couplings must not look like a single one, so it takes a shape that none of them has.
function look(coupling) {
  const index = couplings.indexOf(coupling);
  const mix = index - KNOWN_COUPLINGS.length;
  if (mix < 0) return { color: COLOURS[index], symbol: SYMBOLS[index] };
  return { color: COLOURS[(mix + 4) % COLOURS.length], symbol: MIXED_SYMBOLS[mix % MIXED_SYMBOLS.length] };
}

const has = (point, metric) => point.metrics[metric] !== undefined;
const heading = (metric, group) => data.metrics[metric].heading.replace("LUT", group.unit?.startsWith("LUT") ? group.unit : "LUT");
const hasMark = (point, word) => point.marks.includes(word);
const isGuess = (point) => point.texts.cycles?.startsWith("~");
const unroutable = (point) => hasMark(point, "misses clock") || hasMark(point, "does not fit");
const breaksLimit = (point) => hasMark(point, "breaks a constraint");
const warnings = (point) => point.marks.filter((word) => data.marks[word].is_warning).map((word) => `<br>(${word})`).join("");

// Of the metrics x and y, and any `resources`. It comes in the order of x.
function paretoFront(points, x, y, resources = []) {
  const cost = (point, metric) => (point.metrics[metric] ?? 0) * (data.metrics[metric].higherIsBetter ? -1 : 1);
  const metrics = [x, y, ...resources];
  const differences = (a, b) => metrics.map((metric) => cost(a, metric) - cost(b, metric));
  const beats = (a, b) => differences(a, b).every((each) => each <= 0) && differences(a, b).some((each) => each < 0);
  const front = [];
  for (const point of [...points].sort((a, b) => differences(a, b).find(Boolean) ?? 0)) {
    if (!front.findLast((other) => beats(other, point))) front.push(point);
  }
  return front;
}

// The constraints on `metric`, as lines across the axis `name`.
function limitLines(group, metric, name) {
  const other = name === "x" ? "y" : "x";
  return group.limits.filter((each) => each.metric === metric).map(({ limit, text }) => ({
    type: "line", [`${name}0`]: limit, [`${name}1`]: limit, [`${other}ref`]: "paper", [`${other}0`]: 0, [`${other}1`]: 1,
    line: { color: "#D55E00", dash: "dash", width: 1.4 }, layer: "between", name: plain(text), showlegend: true,
  }));
}

function tradeOff(group, points, view) {
  const { x, y } = view;
  const measured = points.filter((p) => has(p, x) && has(p, y));
  const resources = [x, y].some((metric) => data.metrics[metric]?.countsLuts) ? group.resources : [];
  const front = paretoFront(measured, x, y, resources);
  const line = paretoFront(front, x, y);
  const thrifty = front.filter((p) => !line.includes(p));
  // A log scale has no place for 0, so it gives way if it would lose half of the designs.
  const suitsLog = (metric) => 2 * measured.filter((p) => p.metrics[metric] > 0).length > measured.length;
  const [xLog, yLog] = [view.xLog && suitsLog(x), view.yLog && suitsLog(y)];
  const drawable = (p) => !(xLog && p.metrics[x] <= 0) && !(yLog && p.metrics[y] <= 0);
  const shown = measured.filter(drawable);
  const at = (own) => ({ x: own.map((p) => p.metrics[x]), y: own.map((p) => p.metrics[y]) });
  const best = shown.filter((p) => p.id === group.choice?.id);
  const markers = couplings.map((coupling) => {
    const own = shown.filter((p) => p.coupling === coupling);
    const { color, symbol } = look(coupling);
    const crowded = (p) => shown.length > 60 && !front.includes(p);
    return {
      name: plain(coupling), legendgroup: coupling, mode: "markers", ...at(own), customdata: own.map((p) => p.id), hoverinfo: "text",
      hovertext: own.map((p) => `${wrapped(p.label, 60)}<br>${heading(x, group)}: ${p.texts[x]}<br>${heading(y, group)}: ${p.texts[y]}${warnings(p)}`),
      marker: {
        color, line: { color, width: 1.2 },
        symbol: own.map((p) => symbol + (unroutable(p) ? "-open" : "")),
        size: own.map((p) => (crowded(p) ? 6 : 10)), opacity: own.map((p) => (breaksLimit(p) ? 0.3 : crowded(p) ? 0.6 : 0.95)),
      },
      legendMarker: { color, symbol, size: 10, line: { color, width: 1.2 } },
    };
  });
  const notes = [
    points.length > measured.length && `${points.length - measured.length} without these figures`,
    measured.length > shown.length && `${measured.length - shown.length} at 0, which a log scale cannot show`,
    (xLog !== view.xLog || yLog !== view.yLog) && "linear, since a log scale cannot show 0",
    shown.some(isGuess) && "~ extrapolated",
    shown.some(breaksLimit) && "pale: breaks a constraint",
    shown.some(unroutable) && "hollow: misses the clock or does not fit",
  ];
  // The top is the highest marker, and the best on y, whichever way that metric is better.
  const byHeight = [...shown].sort((a, b) => b.metrics[y] - a.metrics[y]);
  const needed = [...best, ...byHeight.slice(0, 1), ...line.filter(drawable).slice(-1)];
  const named = new Set([...needed, ...front.filter(drawable), ...(shown.length > 20 ? [] : shown)]);
  return {
    name: "trade-off",
    names: [...named].map((p) => ({
      text: p.label + (isGuess(p) ? " ~" : ""), x: p.metrics[x], y: p.metrics[y], series: p.coupling, isNeeded: needed.includes(p),
    })),
    title: `${heading(y, group)} against ${heading(x, group).replace(/^[A-Z](?=[a-z])/, (c) => c.toLowerCase())}`,
    subtitle: [group.title, ...notes.filter(Boolean)].join("; "),
    traces: [
      { name: "Pareto front", mode: "lines", hoverinfo: "skip", ...at(line.filter(drawable)), line: { shape: "hv", dash: "dot", color: "#7b8593", width: 1.5 } },
      ...markers,
      { name: "on it by fewer BRAMs or DSPs", mode: "markers", hoverinfo: "skip", ...at(thrifty.filter(drawable)), marker: { symbol: "square-open", size: 16, color: "#7b8593" } },
      { name: group.choice?.meets ? "best" : "nearest miss", legendgroup: best[0]?.coupling, mode: "markers", hoverinfo: "skip", ...at(best), marker: { symbol: "circle-open", size: 20, color: INK } },
    ].filter((trace) => trace.x.length),
    layout: {
      xaxis: axis(heading(x, group), xLog, at(shown).x),
      yaxis: axis(heading(y, group), yLog, at(shown).y),
      shapes: [...limitLines(group, x, "x"), ...limitLines(group, y, "y")],
    },
  };
}

function throughputBySize(group, points, view) {
  const { metric } = group.throughput;
  const sizeOf = (point) => data.groups[point.group].bytes;
  const family = view.anySize.filter((p) => data.groups[p.group].anySize === group.anySize && p.metrics[metric] > 0 && sizeOf(p) > 0);
  const sizes = new Map(family.map((p) => [sizeOf(p), data.groups[p.group].size]));
  if (sizes.size < 2) return null;
  const fastest = points.filter((p) => has(p, metric)).sort((a, b) => b.metrics[metric] - a.metrics[metric]);
  const leaders = couplings.flatMap((coupling) => fastest.find((p) => p.coupling === coupling) ?? []);
  const byMerit = [...fastest.filter((p) => p.id === group.choice?.id), ...leaders, ...fastest.filter((p) => hasMark(p, "Pareto")), ...fastest];
  const kept = new Set([...new Set(byMerit)].slice(0, MOST_LINES));
  const drawn = fastest.filter((p) => kept.has(p));
  const traces = drawn.map((design) => {
    const own = family.filter((p) => p.label === design.label).sort((a, b) => sizeOf(a) - sizeOf(b));
    const { color, symbol } = look(design.coupling);
    const variant = drawn.filter((p) => p.coupling === design.coupling).indexOf(design);
    return {
      name: wrapped(design.label, 34), mode: "lines+markers", x: own.map(sizeOf), y: own.map((p) => p.metrics[metric]),
      customdata: own.map((p) => p.id), hoverinfo: "text",
      hovertext: own.map((p) => `${wrapped(p.label, 60)}<br>${plain(data.groups[p.group].size)}: ${p.texts[metric]} ${data.metrics[metric].unit}`),
      line: { color, width: 1.6, dash: DASHES[variant % DASHES.length] }, marker: { color, symbol: own.map((p) => symbol + (isGuess(p) ? "-open" : "")), size: 7 },
    };
  });
  const evens = family.filter((p) => drawn.some((design) => design.label === p.label) && p.metrics.break_even_bytes === sizeOf(p));
  const breakEven = {
    name: "beats software from here", mode: "markers", hoverinfo: "skip", marker: { symbol: "circle-open", size: 15, color: INK },
    x: evens.map(sizeOf), y: evens.map((p) => p.metrics[metric]),
  };
  const ticks = sizes.size > 10 ? {} : { dtick: undefined, tickvals: [...sizes.keys()], ticktext: [...sizes.values()].map(plain), tickangle: sizes.size > 6 ? -45 : 0 };
  return {
    name: "payload", hasLongLegend: true, title: "Throughput against payload size",
    subtitle: group.anySize + (drawn.length < fastest.length ? `; ${drawn.length} of ${fastest.length} designs` : "") + (family.some(isGuess) ? "; hollow: extrapolated" : ""),
    traces: evens.length ? [...traces, breakEven] : traces,
    layout: {
      xaxis: { ...axis("Payload (bytes)", true, [...sizes.keys()]), ...ticks },
      yaxis: axis(heading(metric, group), true, traces.flatMap((trace) => trace.y)),
    },
  };
}

// `series` holds [metric, name, colour]. The points come best first.
function bars({ name, title, subtitle, unit, points, series, limits = [], label = (p) => p.label, stacked = false, value = (p, metric) => p.metrics[metric] }) {
  if (!points.length) return null;
  const shown = points.slice(0, MOST_BARS);
  const measured = series.filter(([metric]) => shown.some((p) => value(p, metric) != null));
  const traces = measured.map(([metric, seriesName, color]) => ({
    type: "bar", orientation: "h", name: seriesName, marker: { color }, customdata: shown.map((p) => p.id),
    y: shown.map((_, index) => index), x: shown.map((p) => value(p, metric) ?? null), text: shown.map((p) => p.texts[metric] ?? ""),
    textposition: stacked ? "none" : "outside", cliponaxis: false, constraintext: "none", textfont: { size: 10 }, hoverinfo: "text",
    hovertext: shown.map((p) => `${wrapped(p.label, 60)}<br>${seriesName}: ${p.texts[metric]}${p.remarks.map((text) => `<br>${wrapped(text, 60)}`).join("")}`),
  }));
  return {
    name, title, traces,
    rows: shown.map((p) => label(p) + (breaksLimit(p) ? " OUT" : "")),
    leastRowHeight: stacked ? 0 : 11 * measured.length + 6,
    subtitle: [
      subtitle,
      shown.some(breaksLimit) && "OUT breaks a constraint",
      shown.some(isGuess) && name !== "area-parts" && "~ extrapolated",
      shown.length < points.length && `the first ${shown.length} of ${points.length}`,
    ].filter(Boolean).join("; "),
    layout: {
      barmode: stacked ? "stack" : "group",
      xaxis: axis(unit, false),
      shapes: limits,
      yaxis: { autorange: "reversed", automargin: true, ticks: "outside", tickcolor: "white", tickfont: { size: 11 }, showgrid: false, zeroline: false },
    },
  };
}

const ranked = (points, metric) => points.filter((p) => has(p, metric)).sort((a, b) => b.metrics[metric] - a.metrics[metric]);

function throughputPerArea(group, points) {
  const { perArea: [added, system], perAreaAtMax: [addedAtMax, systemAtMax], perAreaUnit } = group.throughput;
  const flagged = (point) => hasMark(point, "area caveat");
  const notes = [points.some(flagged) && "^ uses BRAM or DSP, or holds other algorithms", points.some(unroutable) && "SLOW misses the clock"];
  return group.unit && bars({
    name: "per-area", title: "Throughput per area", unit: `Throughput per area (${perAreaUnit} per ${group.unit})`,
    subtitle: [group.title, ...notes.filter(Boolean)].join("; "),
    points: ranked(points, system), label: (p) => p.label + (flagged(p) ? " ^" : "") + (unroutable(p) ? " SLOW" : ""),
    series: [
      [added, "by added area", "#56B4E9"], [addedAtMax, "the same at its estimated max clock", "#F0C566"],
      [system, "by system area, with the CPU", "#0b3d66"], [systemAtMax, "the same at its estimated max clock", "#B36B00"],
    ],
  });
}

function areaParts(group, points) {
  const { added, core, coupling } = group.area;
  const hardware = ranked(points, added).filter((p) => p.metrics[added] && has(p, core));
  const frontFirst = hardware.length > MOST_BARS ? hardware.sort((a, b) => hasMark(b, "Pareto") - hasMark(a, "Pareto")) : hardware;
  return bars({
    name: "area-parts", title: "Area of core and coupling", unit: `Area (${group.unit})`,
    subtitle: `${group.title}; each synthesised alone, so they need not sum`, points: frontFirst, limits: limitLines(group, added, "x"),
    series: [[core, "core alone", "#0072B2"], [coupling, "coupling alone", "#E69F00"], [added, "together", "#999999"]],
  });
}

function survivingGain(group, points) {
  if (points.every((p) => p.texts.primitive_speedup === p.texts.speedup)) return null; // the program is all cryptography
  const figure = bars({
    name: "surviving-gain", title: "How much of the gain survives", subtitle: group.title, unit: "Speed-up (x)",
    points: ranked(points, "speedup").filter((p) => has(p, "primitive_speedup")),
    series: [["primitive_speedup", "of the primitives alone", "#56B4E9"], ["speedup", "of the whole program", "#0b3d66"]],
  });
  if (figure) figure.layout.xaxis = axis("Speed-up (x)", true, [0.5, ...figure.traces.flatMap((trace) => trace.x)]);
  return figure;
}

function linuxParts(group, points) {
  return bars({
    name: "linux-parts", title: "Where the cycles go under Linux", subtitle: group.title, unit: "Share of the design's cycles (%)", stacked: true,
    points: ranked(points, "cycles").reverse().filter((p) => has(p, "user_cycles")), label: (p) => `${p.label} (${p.texts.cycles})`,
    value: (p, metric) => (100 * p.metrics[metric]) / p.metrics.cycles,
    series: [
      ["engine_cycles", "engine, and moving its data", "#0072B2"], ["kernel_driver_cycles", "driver, or the kernel's software", "#999999"],
      ["upkeep_cycles", "cache upkeep", "#009E73"], ["copy_cycles", "copies and pinning", "#E69F00"],
      ["system_call_cycles", "system calls and scheduling", "#CC79A7"], ["user_cycles", "the process", "#000000"],
    ],
  });
}

function cycleParts(group, points) {
  const split = ranked(points, "cycles").reverse().filter((p) => has(p, "driver_cycles") && !has(p, "user_cycles"));
  const leaders = split.length > MOST_BARS ? couplings.flatMap((c) => split.find((p) => p.coupling === c) ?? []) : [];
  const kept = new Set([...new Set([...leaders, ...split])].slice(0, MOST_BARS));
  const withOs = split.some((p) => p.metrics.os_cycles);
  return bars({
    name: "cycle-parts", title: "Where the cycles go", unit: "Share of the design's cycles (%)", stacked: true,
    subtitle: group.title + (split.some((p) => p.metrics.assumed_cycles) ? "; the OS includes assumed cycles" : ""),
    points: [...split.filter((p) => kept.has(p)), ...split.filter((p) => !kept.has(p))], label: (p) => `${p.label} (${p.texts.cycles})`,
    value: (p, metric) => (100 * ((p.metrics[metric] ?? 0) - (metric === "overhead_cycles" ? p.metrics.os_cycles ?? 0 : 0))) / p.metrics.cycles,
    series: [
      ["waiting_cycles", "waiting for the engine", "#0072B2"], ["movement_cycles", "data movement", "#E69F00"],
      ["driver_cycles", "driver or software", "#999999"], ["overhead_cycles", "call overhead", "#000000"],
      ...(split.some((p) => p.metrics.upkeep_cycles) ? [["upkeep_cycles", "fences and cache upkeep", "#009E73"]] : []),
      ...(withOs ? [["os_cycles", "OS", "#CC79A7"]] : []),
    ],
  });
}

function energyParts(group, points) {
  return bars({
    name: "energy-parts", title: "Where the energy goes", unit: "Share of the design's estimated energy (%)", stacked: true,
    subtitle: `${group.title}; that of memory is assumed`,
    points: ranked(points, "energy_pj").reverse(), label: (p) => `${p.label} (${p.texts.energy_pj} pJ)`,
    value: (p, metric) => (100 * p.metrics[metric]) / p.metrics.energy_pj,
    series: [
      ["cpu_energy_pj", "CPU", "#999999"], ["core_energy_pj", "core", "#0072B2"], ["coupling_energy_pj", "coupling", "#E69F00"],
      ["memory_energy_pj", "memory", "#009E73"], ["leakage_energy_pj", "leakage", "#000000"],
    ],
  });
}

function engineUse(group, points) {
  return bars({
    name: "engine-use", title: "Use of the engine", subtitle: group.title, unit: "Share (%)", points: ranked(points, "utilisation_percent"),
    series: [["utilisation_percent", "cycles in which the core works", "#56B4E9"], ["limit_percent", "throughput over the core's limit", "#0b3d66"]],
  });
}

function throughputAlone(group, points) {
  const { metric } = group.throughput;
  return !group.unit && metric in data.metrics && bars({
    name: "throughput", title: "Throughput", subtitle: group.title, unit: heading(metric, group),
    points: ranked(points, metric), limits: limitLines(group, metric, "x"), series: [[metric, "at the assumed clock", "#0072B2"]],
  });
}

// Each design is drawn from its own fastest run, so that a few cycles show beside thousands.
function cyclesByInput(group, points) {
  const spread = (design) => Math.max(...design.bySeed) - Math.min(...design.bySeed);
  const seeded = points.filter((p) => p.bySeed?.length > 1);
  // A design that is not constant time must never be the one left out.
  const drawn = seeded.sort((a, b) => spread(b) - spread(a)).slice(0, MOST_LINES);
  const which = drawn.length < seeded.length ? `; the ${drawn.length} of ${seeded.length} that vary most` : "";
  const traces = drawn.map((design) => {
    const [fewest, most] = [Math.min, Math.max].map((end) => end(...design.bySeed));
    const { color, symbol } = look(design.coupling);
    const variant = drawn.filter((p) => p.coupling === design.coupling).indexOf(design);
    const range = [...new Set([fewest, most])].map((cycles) => cycles.toLocaleString("en")).join(" to ");
    return {
      name: `${wrapped(design.label, 34)}: ${range}`, mode: "lines+markers", hoverinfo: "text",
      x: design.bySeed.map((_, seed) => seed), y: design.bySeed.map((cycles) => cycles - fewest),
      customdata: design.bySeed.map(() => design.id),
      hovertext: design.bySeed.map((cycles, seed) => `${wrapped(design.label, 60)}<br>input ${seed}: ${cycles.toLocaleString("en")} cycles`),
      line: { color, width: 1.2, dash: DASHES[variant % DASHES.length] }, marker: { color, symbol: symbol + (variant % 2 ? "-open" : ""), size: 5 },
    };
  });
  return traces.length > 0 && {
    name: "by-input", hasLongLegend: true, title: "Cycles against input", subtitle: `${group.title}${which}; a flat line is constant time`, traces,
    layout: {
      xaxis: axis("Random input and key, by seed", false),
      yaxis: { ...axis("Cycles above the design's fastest run", false), rangemode: "tozero" },
    },
  };
}

const CHARTS = [tradeOff, energyParts, cyclesByInput, throughputBySize, survivingGain, linuxParts, cycleParts, engineUse, throughputPerArea, areaParts, throughputAlone];
