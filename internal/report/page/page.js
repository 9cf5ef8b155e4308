
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const resources = data.Groups.flatMap((group) => group.Resources.map((resource) => Object.assign(resource, { group })));

const TO_LOOK_AT = ["changed", "missing", "unmanaged", "diverged", "unknown"];
const STATUSES = [...TO_LOOK_AT, "ignored", "in_sync"];
const PAGE = 100; // rows are made a page at a time, which keeps a large report quick
const MOST_OPEN = 30;
const MOST_BARS = 12;

const title = (status) => status[0].toUpperCase() + status.slice(1).replace("_", " ");

// Building blocks

// Children that are strings become text nodes, so nothing in the report can be markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// fill takes a list of any length, where a call's arguments have a limit.
function fill(element, children) {
  for (const child of children) element.append(child);
  return element;
}

const bullets = (items) => fill(make("ul"), items.map((item) => make("li", "", item)));

function table(header, rows) {
  const head = make("thead", "", make("tr", "", ...header.map((name) => make("th", "", name))));
  return make("table", "", head, fill(make("tbody"), rows.map((cells) => make("tr", "", ...cells))));
}

// breakable lets a line break after a dot or slash and before a bracket, so that it need not inside a word.
function breakable(tag, className, text) {
  const pieces = text.split(/(?<=[./])(?!\d)|(?=\[)/).flatMap((piece) => [piece, make("wbr")]);
  return fill(make(tag, className), pieces);
}

const marks = (all = []) => all.map((mark) => make("span", mark.Warns ? "mark warning" : "mark", mark.Text));

function steps(all) {
  return all.flatMap((step) => {
    const code = step.hcl || step.command;
    return code ? [make("p", "", step.text), make("pre", "", code)] : [make("p", "", step.text)];
  });
}

// One resource

function valueCell(className, value) {
  const cell = fill(make("td", className), value.Lines.map((line) => breakable("code", "", line)));
  if (value.Whole) cell.title = value.Whole;
  return cell;
}

function details(resource) {
  const body = make("div", "", breakable("p", "muted", resource.Where));
  if (resource.Changes) {
    const sides = resource.Status === "diverged" ? ["Code", "State and live"] : ["State", "Live"];
    const rows = resource.Changes.map((change) => [
      make("td", "", breakable("code", "", change.Path), ...marks(change.Marks)),
      valueCell("before", change.Before),
      valueCell("after", change.After),
    ]);
    body.append(table(["Attribute", ...sides], rows));
  }
  if (resource.Remarks) body.append(bullets(resource.Remarks));
  if (resource.Steps) body.append(make("details", "", make("summary", "", "What to do"), ...steps(resource.Steps)));
  return body;
}

function row(resource, open) {
  const status = make("span", "status", title(resource.Status));
  const summary = make("summary", "", status, " ", breakable("span", "name", resource.Name), ...marks(resource.Marks));
  if (resource.Status === "in_sync" && resource.Remarks) summary.append(...marks([{ Text: "has notes" }]));
  const element = make("details", "resource " + resource.Status, summary, details(resource));
  element.open = open && resource.group.Kind !== "quiet";
  return element;
}

function searchText(resource) {
  const values = (value) => [...value.Lines, value.Whole];
  const changes = (resource.Changes || []).map((change) => [change.Path, values(change.Before), values(change.After)]);
  const marked = (resource.Marks || []).map((mark) => mark.Text);
  return [resource.Name, resource.Where, changes, resource.Remarks, marked].flat(3).join(" ").toLowerCase();
}

// The list and its filters

let matching = [];
let shownCount = 0;

function groupHeading(group) {
  const count = matching.filter((resource) => resource.group === group).length;
  const all = group.Resources.length;
  const name = `${group.Title} (${count === all ? all : `${count} of ${all}`})`;
  return make("h2", group.Kind, name, make("span", "muted", ": " + group.Meaning));
}

// showMore returns the first row that it adds.
function showMore() {
  const added = matching.slice(shownCount, shownCount + PAGE).map((resource) => {
    if (resource.group !== matching[shownCount - 1]?.group) byId("resources").append(groupHeading(resource.group));
    shownCount++;
    const peers = resource.group.Kind === "risky" ? resource.group.Resources : matching;
    const open = Math.min(peers.length, matching.length) <= MOST_OPEN;
    return byId("resources").appendChild(row(resource, open));
  });
  const left = matching.length - shownCount;
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show ${Math.min(left, PAGE)} more of ${left}`;
  return added[0];
}

function chosenResources() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = ["State", "Project", "Type"].map((key) => [key, byId(key.toLowerCase()).value]);
  const onlyRisky = byId("risky").checked;
  return resources.filter((resource) =>
    (resource.Risky || !onlyRisky) &&
    chosen.every(([key, name]) => !name || resource[key] === name) &&
    words.every((word) => resource.text.includes(word)));
}

function filter() {
  const statuses = [...document.querySelectorAll("#statuses input:checked")].map((box) => box.value);
  // One that is ignored but risky, or in sync but failing, must not vanish with the rest of its status.
  const standsOut = (resource) => resource.group.Kind !== "quiet" && !TO_LOOK_AT.includes(resource.Status);
  const chosen = chosenResources();
  const found = chosen.filter((resource) => statuses.includes(resource.Status) || standsOut(resource));
  const others = found.filter((resource) => resource.group.Kind !== "known");
  const showsKnown = byId("known").getAttribute("aria-expanded") === "true";
  matching = showsKnown ? found : others;

  const knownCount = found.length - others.length;
  byId("known").hidden = knownCount === 0;
  byId("known").textContent = `${showsKnown ? "Hide" : "Show"} ${knownCount} that the baseline knows`;
  const off = chosen.length - found.length;
  const offText = off ? `; ${off} more under the statuses that are off` : "";
  byId("count").textContent = `${matching.length} of ${resources.length} resources${offText}`;
  for (const button of document.querySelectorAll(".chart button")) {
    button.setAttribute("aria-pressed", [byId("project").value, byId("type").value].includes(button.value));
  }
  byId("resources").replaceChildren();
  shownCount = 0;
  showMore();
}

function countBy(key) {
  const groups = new Map();
  for (const resource of resources.filter((resource) => resource[key])) {
    if (!groups.has(resource[key])) groups.set(resource[key], { total: 0 });
    const counts = groups.get(resource[key]);
    counts[resource.Status] = (counts[resource.Status] || 0) + 1;
    counts.total++;
  }
  return groups;
}

function setUpFilters() {
  const totals = countBy("Status");
  const isAllQuiet = !TO_LOOK_AT.some((status) => totals.has(status));
  for (const status of STATUSES.filter((status) => status !== "diverged" || totals.has(status))) {
    const checked = TO_LOOK_AT.includes(status) || isAllQuiet;
    const box = Object.assign(make("input"), { type: "checkbox", value: status, checked });
    byId("statuses").append(make("label", status, box, ` ${title(status)} ${totals.get(status)?.total ?? 0}`));
  }
  const riskyCount = resources.filter((resource) => resource.Risky).length;
  byId("risky").nextElementSibling.textContent = `Only risky (${riskyCount})`;
  byId("risky").parentElement.hidden = riskyCount === 0;
  for (const key of ["State", "Project", "Type"]) {
    const select = byId(key.toLowerCase());
    const names = [...countBy(key).keys()].sort();
    fill(select, names.map((name) => new Option(name, name)));
    select.parentElement.hidden = key === "State" && names.length < 2;
  }

  byId("filters").addEventListener("input", filter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore().firstChild.focus());
  byId("known").addEventListener("click", () => {
    byId("known").setAttribute("aria-expanded", byId("known").getAttribute("aria-expanded") !== "true");
    filter();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
}

// Charts

// Each bar is a button that filters by its project or type. Those with the most to look at are shown.
function chart(key, holder, select) {
  const trouble = (counts) => counts.total - (counts.in_sync || 0) - (counts.ignored || 0);
  const all = [...countBy(key)].sort(([a, aCounts], [b, bCounts]) =>
    trouble(bCounts) - trouble(aCounts) || a.localeCompare(b));
  const shown = all.slice(0, MOST_BARS);
  const largest = Math.max(...shown.map(([, counts]) => counts.total));
  for (const [name, counts] of shown) {
    const button = barButton(name, counts, largest);
    button.addEventListener("click", () => {
      select.value = select.value === name ? "" : name;
      filter();
    });
    holder.append(button);
  }
  if (all.length > shown.length) holder.append(make("p", "muted", `The filter has ${all.length - shown.length} more.`));
}

function barButton(name, counts, largest) {
  const present = STATUSES.filter((status) => counts[status]);
  const bar = make("span", "bar");
  for (const status of present) {
    bar.appendChild(make("span", status)).style.width = (100 * counts[status]) / largest + "%";
  }
  const label = make("span", "", name.replace(/^google_/, ""));
  const button = make("button", "", label, bar, make("span", "muted", String(counts.total)));
  button.value = name;
  button.title = name + ": " + present.map((status) => `${counts[status]} ${title(status).toLowerCase()}`).join(", ");
  button.setAttribute("aria-label", button.title);
  return button;
}

// What follows the findings

// card also puts a link in the header, since a long list of findings stands between the two.
function card(name, content) {
  const section = make("section", "card", make("h2", "", name), fill(make("div", "scroll"), content));
  section.id = "card-" + byId("lists").childElementCount;
  byId("lists").append(section);
  byId("contents").append(Object.assign(make("a", "", name.split(":")[0]), { href: "#" + section.id }));
}

function patchLines(text) {
  const classNames = { "+": "added", "-": "removed", "@": "muted" };
  return fill(make("pre"), text.split("\n").map((line) => make("span", classNames[line[0]], line + "\n")));
}

function closingCards() {
  if (data.Patch) card(data.Patch.Title, [make("p", "muted", data.Patch.Caveat), patchLines(data.Patch.Text)]);
  if (data.Undo.length > 0) card("Undo", steps(data.Undo));
  for (const list of data.Lists) card(list.Title, [bullets(list.Items)]);
  if (data.Projects.length > 1) {
    const rows = data.Projects.map((cells) => cells.map((cell) => make("td", "", cell)));
    card("Projects", [table(data.ProjectHeader, rows), make("p", "muted", data.ManagedMeaning)]);
  }
  if (data.Containers) {
    const rows = data.Containers.map((cells) => cells.map((cell) => make("td", "", cell)));
    card("Folders and organizations", [table(["Name", ...data.ProjectHeader.slice(1)], rows)]);
  }
}

function start() {
  for (const resource of resources) resource.text = searchText(resource);
  byId("product").append(" " + data.Version);
  byId("verdict").textContent = data.Verdict;
  byId("verdict").className = data.Mood;
  byId("coverage").textContent = data.Coverage;
  byId("errors").hidden = data.Errors.length === 0;
  byId("errors").append(make("div", "scroll", bullets(data.Errors)));
  setUpFilters();
  chart("Project", byId("by-project"), byId("project"));
  chart("Type", byId("by-type"), byId("type"));
  closingCards();
  filter();
}

start();
