// What sums up the chosen resources: charts, tables and the commands that undo several at once.

const MOST_BARS = 12;

function stackedBar(counts, largest) {
  const bar = make("span", "bar");
  for (const status of present(counts)) {
    bar.appendChild(make("span", status)).style.width = (100 * counts[status]) / largest + "%";
  }
  return bar;
}

// Each bar is a button that filters by its project or type. The largest are shown.
function showChart(filter, view, found) {
  const all = [...groupBy(found, (resource) => SELECTS[filter](resource)[0])];
  all.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || a.localeCompare(b));
  const holder = byId("by-" + filter);
  const hadFocus = holder.contains(document.activeElement);
  fill(holder, all.slice(0, MOST_BARS).map(([name, members]) => {
    const counts = countByStatus(members);
    const isChosen = view.get(filter) === name;
    const bar = button("", () => setFilter(filter, isChosen ? "" : name),
      make("span", "", name.replace(/^google_/, "")),
      stackedBar(counts, all[0][1].length),
      make("span", "muted", String(members.length)));
    bar.title = `${name}: ${inWords(counts)}`;
    bar.setAttribute("aria-label", bar.title);
    bar.setAttribute("aria-pressed", isChosen);
    return bar;
  }));
  if (all.length > MOST_BARS) holder.append(make("p", "muted", `The filter has ${all.length - MOST_BARS} more.`));
  holder.parentElement.hidden = all.length === 0;
  if (hadFocus) holder.firstChild?.focus();
}

// The trend has a column for each day's open findings, with the new ones on top.
function showTrend() {
  const largest = Math.max(1, ...data.Trend.map((day) => day.open));
  const words = (day) => `${day.date}: ${day.open} open, ${day.new} new, ${day.resolved} resolved`;
  const columns = data.Trend.map((day) => {
    const column = Object.assign(make("span", "column"), { title: words(day) });
    const fresh = Math.min(day.new, day.open);
    column.appendChild(make("span", "ignored")).style.height = (100 * (day.open - fresh)) / largest + "%";
    column.appendChild(make("span", "changed")).style.height = (100 * fresh) / largest + "%";
    return column;
  });
  const ends = [data.Trend[0], data.Trend.at(-1)].map((day) => make("span", "", `${day.date}: ${day.open}`));
  byId("trend").append(
    fill(make("div", "trend"), columns),
    make("p", "ends muted", ...ends),
    make("details", "", make("summary", "muted", "Day by day"), bullets(data.Trend.map(words).reverse())));
  byId("trend").hidden = false;
}

// A place that was not read has no resources, and must not vanish for that.
function showPlaces(view, chosen) {
  const byPlace = groupBy(chosen, (resource) => resource.Project);
  const statuses = STATUSES.filter((status) => status !== "ignored");
  const isFiltered = testsOf(view).length > 0;
  const rows = data.Places.filter((place) => !isFiltered || byPlace.has(place.Name)).map((place) => {
    const counts = countByStatus(byPlace.get(place.Name) ?? []);
    const cells = [place.Name, ...statuses.map((status) => counts[status] ?? 0), place.Managed];
    return cells.map((cell) => make("td", "", String(cell)));
  });
  const header = ["Name", ...statuses.map(title), "Managed"];
  fill(byId("places").lastElementChild, [table("places", header, rows), make("p", "muted", data.ManagedMeaning)]);
  byId("places").hidden = data.Places.length < 2 || rows.length === 0;
}

// narrowUndo keeps the targets of the findings that are listed. A single finding has a command of its own.
function narrowUndo(undo, members = []) {
  const count = new Set(members.map((resource) => resource.Name)).size;
  if (count < 2) return [];
  const wanted = new Set(members.flatMap((resource) => resource.Targets));
  const words = undo.Words.filter((word) => !word.IsTarget || wanted.has(word.Text));
  const text = `${undo.State}: ${undo.Text.replace(/\d+/, count)}`;
  return [step({ text, command: words.map((word) => word.Text).join(" ") })];
}

function showUndo(found) {
  const byState = groupBy(found, (resource) => resource.Targets && resource.State);
  const steps = data.Undo.flatMap((undo) => narrowUndo(undo, byState.get(undo.State)));
  fill(byId("undo").lastElementChild, [...steps, make("p", "muted", data.UndoCaveat)]);
  byId("undo").hidden = steps.length === 0;
}
