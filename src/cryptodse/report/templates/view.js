// What the reader has chosen. It is kept in the URL, so that a reload or a colleague gets the same view.
const usualView = () => ({
  group: 0, x: null, y: null, xLog: false, yLog: true, filters: new Map(),
  columns: data.columns, sort: {}, everyWorkload: false, picked: null,
});
const SWITCHES = ["xLog", "yLog", "everyWorkload"];
const FILTER = "only.";

// Only what differs from the usual view is written.
function viewAsText(view) {
  const usual = usualView();
  const fields = new URLSearchParams();
  if (view.group) fields.set("workload", data.groups[view.group].title);
  for (const name of ["x", "y"]) if (view[name]) fields.set(name, view[name]);
  for (const name of SWITCHES) if (view[name] !== usual[name]) fields.set(name, view[name]);
  for (const [key, kept] of view.filters) for (const value of kept) fields.append(FILTER + key, value);
  if (`${view.columns}` !== `${usual.columns}`) fields.set("columns", view.columns.join(" "));
  if (view.sort.column) fields.set(view.sort.ascending ? "ascending" : "descending", view.sort.column);
  if (view.picked && view.picked !== data.groups[view.group].choice?.id) fields.set("point", view.picked);
  return `${fields}`;
}

// A link may be older than the results. What they no longer have is left as usual.
function viewFromText(text) {
  const view = usualView();
  const fields = new URLSearchParams(text);
  const isMetric = (name) => Object.hasOwn(data.metrics, name);
  view.group = Math.max(0, data.groups.findIndex((group) => group.title === fields.get("workload")));
  for (const name of ["x", "y"]) if (isMetric(fields.get(name))) view[name] = fields.get(name);
  for (const name of SWITCHES) if (fields.has(name)) view[name] = fields.get(name) === "true";
  for (const [field, value] of fields) {
    const key = field.slice(FILTER.length);
    if (field.startsWith(FILTER) && data.points.some((point) => point.params[key] === value)) {
      view.filters.set(key, (view.filters.get(key) ?? new Set()).add(value));
    }
  }
  if (fields.has("columns")) view.columns = fields.get("columns").split(" ").filter(isMetric);
  for (const order of ["ascending", "descending"]) {
    const column = fields.get(order);
    if (column === "design" || isMetric(column)) view.sort = { column, ascending: order === "ascending" };
  }
  view.picked = fields.get("point");
  return view;
}
