// The table of points, and the panel that describes one of them.
const tag = (text, kind = "", title = "") => element("span", { className: `tag ${kind}`, title }, text);

function tagsOf(point) {
  const choice = data.groups[point.group].choice;
  return [
    choice?.id === point.id && tag(choice.meets ? "best" : "nearest miss", "best"),
    choice?.ties.includes(point.id) && tag("tie", "plain"),
    point.baseline === point.id && tag("baseline", "plain"),
    ...point.marks.map((word) => tag(word, data.marks[word].is_warning ? "bad" : "", data.marks[word].meaning)),
  ].filter(Boolean).flatMap((each) => [" ", each]);
}

// Rows are sorted within their workload, so that unlike areas are never ranked together.
function rowOrder({ column, ascending }) {
  const sign = ascending ? 1 : -1;
  return (a, b) => {
    if (a.group !== b.group || !column) return a.group - b.group;
    if (column === "design") return sign * a.label.localeCompare(b.label, "en", { numeric: true });
    return has(b, column) - has(a, column) || sign * (a.metrics[column] - b.metrics[column]) || 0;
  };
}

function drawTable(points, view, { onSort, onPick }) {
  const header = (column, text, className) => {
    const cell = element("th", { className }, element("button", { onclick: () => onSort(column) }, text));
    cell.dataset.column = column;
    if (view.sort.column === column) cell.ariaSort = view.sort.ascending ? "ascending" : "descending";
    return cell;
  };
  const columns = view.columns.filter((metric) => points.some((point) => has(point, metric)));
  const headers = columns.map((metric) => header(metric, data.metrics[metric].heading, ""));
  byId("points").tHead.replaceChildren(element("tr", {}, header("design", "Design", "text"), ...headers));

  const rows = document.createDocumentFragment();
  let group;
  for (const point of [...points].sort(rowOrder(view.sort))) {
    if (point.group !== group) {
      group = point.group;
      const title = element("th", { colSpan: columns.length + 1, className: "text" }, data.groups[group].title);
      rows.append(element("tr", { className: "group" }, title));
    }
    const cells = columns.map((metric) => {
      const cell = element("td", {}, point.texts[metric] ?? "-");
      Object.assign(cell.dataset, { metric, value: point.metrics[metric] ?? "" });
      return cell;
    });
    const name = element("td", { className: "text" }, element("button", {}, point.label), ...tagsOf(point));
    const row = element("tr", { onclick: () => onPick(point.id) }, name, ...cells);
    row.dataset.id = point.id;
    rows.append(row);
  }
  byId("points").tBodies[0].replaceChildren(rows);
}

function copyable(command) {
  const text = element("pre", {}, command);
  const button = element("button", { id: "copy", ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch { // a page served over plain HTTP has no clipboard
      getSelection().selectAllChildren(text);
      button.textContent = "Selected: copy it with your keyboard";
    }
  };
  return [text, button];
}

function drawDetail(point) {
  for (const row of byId("points").tBodies[0].rows) row.classList.toggle("picked", row.dataset.id === point?.id);
  if (!point) return byId("detail").replaceChildren();
  const list = (pairs) => element("dl", {}, ...pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  const section = (title, ...content) => element("div", {}, element("h4", {}, title), ...content);
  const baseline = data.points.find((other) => other.id === point.baseline);
  const sentences = [point.verification, point.error, ...point.remarks, baseline && `Speed-up is against ${baseline.label}.`];
  return byId("detail").replaceChildren(
    element("h3", {}, point.label, ...tagsOf(point)),
    element("p", { className: "note" }, `${data.groups[point.group].title}; point ${point.id}`),
    section("Verification and status", element("p", {}, sentences.filter(Boolean).join(" "))),
    section("Reproduce", ...(point.command ? copyable(point.command) : ["Not recorded."])),
    section("Parameters", list(Object.entries(point.params))),
    section("Figures", list(Object.entries(point.texts).map(([metric, text]) => [data.metrics[metric].heading, text]))),
    section("Tools", element("p", {}, data.tools)),
  );
}
