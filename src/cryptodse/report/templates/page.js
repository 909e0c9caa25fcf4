// The controls, and what they select.
const pointsById = new Map(data.points.map((point) => [point.id, point]));
const MOST_CHIPS = 16;
let state;

// A point to which a key does not apply, such as software to `core.*`, passes its filter.
const passes = (point, ignored) => [...state.filters].every(([key, kept]) => key === ignored || !(key in point.params) || kept.has(point.params[key]));
const option = (value, text) => element("option", { value }, text);

function chip(text, onchange, checked = false) {
  const box = element("input", { type: "checkbox", value: text, checked, onchange, autocomplete: "off" });
  return element("label", { className: "chip", title: text }, box, element("span", {}, text));
}

function buildFilters() {
  byId("filters").replaceChildren();
  const axes = new Map();
  for (const point of data.points) {
    for (const [key, value] of Object.entries(point.params)) axes.set(key, (axes.get(key) ?? new Set()).add(value));
  }
  for (const [key, found] of axes) {
    if (found.size < 2) continue;
    const values = [...found];
    if (values.every((value) => !Number.isNaN(Number(value)))) values.sort((a, b) => a - b);
    const keep = (kept) => {
      if (kept.length) state.filters.set(key, new Set(kept)); else state.filters.delete(key);
      drawAll();
    };
    const row = element("div", { className: "chips" }, element("b", {}, key));
    row.dataset.key = key;
    if (values.length > MOST_CHIPS) {
      const onchange = ({ target }) => keep(target.value ? [target.value] : []);
      const select = element("select", { onchange, ariaLabel: key, autocomplete: "off" }, option("", "any"), ...values.map((value) => option(value, value)));
      select.value = [...state.filters.get(key) ?? [""]][0];
      row.append(select);
    } else {
      const onchange = () => keep([...row.querySelectorAll(":checked")].map((box) => box.value));
      row.append(...values.map((value) => chip(value, onchange, state.filters.get(key)?.has(value))));
    }
    byId("filters").append(row);
  }
}

function buildColumns() {
  const metrics = Object.keys(data.metrics);
  const update = () => {
    state.columns = metrics.filter((_, index) => byId("columns").children[index].firstChild.checked);
    drawRows();
  };
  byId("columns").replaceChildren(...metrics.map((metric) => chip(data.metrics[metric].heading, update, state.columns.includes(metric))));
}

// Each workload offers the metrics that it has, and keeps the axes chosen so far if it can.
function offerAxes(group) {
  const own = data.points.filter((point) => point.group === state.group);
  const offered = Object.keys(data.metrics).filter((metric) => own.some((point) => has(point, metric) && (group.unit || point.metrics[metric])));
  for (const [name, usual] of [["x", [group.usualAxes.x, "code_bytes"]], ["y", [group.usualAxes.y]]]) {
    const select = byId(name);
    const wanted = [state[name], ...usual, ...offered].find((metric) => offered.includes(metric));
    select.replaceChildren(...offered.map((metric) => option(metric, heading(metric, group))));
    select.value = wanted ?? "";
  }
}

function drawChoice(group) {
  const { choice } = group;
  byId("choice").classList.toggle("missed", !choice?.meets);
  if (!choice) return byId("choice").replaceChildren(element("h2", {}, `Every design for ${group.title} failed.`));
  const point = pointsById.get(choice.id);
  const figures = [...new Set(["cycles", "speedup", group.throughput.metric, ...(group.unit ? [group.area.added] : []), "estimated_fmax_mhz", "gate_delays", "fmax_mhz", "energy_pj", "code_bytes"])];
  const reasons = [...choice.reasons, ...(state.filters.size ? ["The filters do not affect this choice."] : [])];
  return byId("choice").replaceChildren(
    element("div", {},
      element("p", { className: "note" }, `${choice.heading} for ${group.title}`),
      element("h2", {}, point.label),
      element("p", {}, reasons.join(" "))),
    element("div", { className: "figures" }, ...figures.filter((metric) => has(point, metric)).map((metric) => (
      element("div", {}, element("b", {}, point.texts[metric]), heading(metric, group))))),
  );
}

function drawCharts() {
  const group = data.groups[state.group];
  const finished = data.points.filter((point) => point.ok);
  const points = finished.filter((point) => point.group === state.group && passes(point));
  const view = {
    x: byId("x").value, y: byId("y").value, xLog: state.xLog, yLog: state.yLog,
    anySize: finished.filter((point) => passes(point, "workload.bytes")),
  };
  const figures = points.length ? CHARTS.map((chart) => chart(group, points, view)).filter(Boolean) : [];
  drawFigures(byId("charts"), figures, (id) => {
    pickAnywhere(id);
    byId("detail").scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}

function pick(id) {
  state.picked = id;
  drawDetail(pointsById.get(id));
  saveView();
}

function saveView() {
  const address = new URL(location);
  address.hash = viewAsText(state);
  history.replaceState(null, "", address);
}

// A figure or the table may show a point of another workload.
function pickAnywhere(id) {
  const { group } = pointsById.get(id);
  if (group === state.group) return pick(id);
  Object.assign(state, { group, picked: id });
  return drawAll();
}

function drawRows() {
  const shown = data.points.filter((point) => passes(point) && (state.everyWorkload || point.group === state.group));
  byId("count").textContent = `${shown.length.toLocaleString("en")} of ${data.points.length.toLocaleString("en")}`;
  drawTable(shown, state, {
    onPick: pickAnywhere,
    onSort(column) {
      const bestFirst = !data.metrics[column]?.higherIsBetter;
      state.sort = { column, ascending: state.sort.column === column ? !state.sort.ascending : bestFirst };
      drawRows();
      byId("points").querySelector("th[aria-sort] button").focus({ preventScroll: true });
    },
  });
  const own = shown.filter((point) => point.group === state.group);
  const candidates = [state.picked, data.groups[state.group].choice?.id, own[0]?.id];
  pick(candidates.find((id) => own.some((point) => point.id === id)));
}

function drawAll() {
  const offered = [...new Set(data.points.filter((point) => passes(point)).map((point) => point.group))];
  if (!offered.includes(state.group)) state.group = offered[0] ?? state.group;
  byId("workload").replaceChildren(...offered.map((index) => option(index, data.groups[index].title)));
  byId("workload").value = state.group;
  byId("reset").hidden = !state.filters.size;
  const group = data.groups[state.group];
  byId("conditions").textContent = offered.length ? group.note : "No point passes these filters.";
  offerAxes(group);
  drawChoice(group);
  drawCharts();
  drawRows();
}

byId("workload").onchange = ({ target }) => {
  // A design that the reader has picked stays picked. Otherwise the best one is.
  const group = Number(target.value);
  const isOwnPick = state.picked !== data.groups[state.group].choice?.id;
  const same = data.points.find((point) => point.group === group && point.label === pointsById.get(state.picked)?.label);
  Object.assign(state, { group, picked: isOwnPick ? same?.id : null });
  drawAll();
};
byId("every-workload").onchange = ({ target }) => {
  state.everyWorkload = target.checked;
  drawRows();
};
for (const name of ["x", "y"]) {
  const choose = (key, value) => {
    state[key] = value;
    drawCharts();
    saveView();
  };
  byId(name).onchange = ({ target }) => choose(name, target.value);
  byId(`${name}-log`).onchange = ({ target }) => choose(`${name}Log`, target.checked);
}
byId("reset").onclick = () => {
  state.filters.clear();
  buildFilters();
  drawAll();
};
// Following this link would put its own name in the view's place.
byId("to-failures")?.addEventListener("click", (click) => {
  click.preventDefault();
  byId("failures").scrollIntoView();
});

function showViewOfAddress() {
  state = viewFromText(location.hash.slice(1));
  byId("x-log").checked = state.xLog;
  byId("y-log").checked = state.yLog;
  byId("every-workload").checked = state.everyWorkload;
  buildFilters();
  buildColumns();
  if (data.points.length) drawAll();
}

addEventListener("hashchange", showViewOfAddress);
showViewOfAddress();
