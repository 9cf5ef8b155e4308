
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const STATUSES = ["changed", "missing", "unmanaged", "diverged", "unknown", "ignored", "in_sync"];
const PAGE = 100; // rows are made a page at a time, which keeps a large report quick
const MOST_OPEN = 30;
const title = (status) => status[0].toUpperCase() + status.slice(1).replace("_", " ");

// Children that are strings become text nodes, so nothing in the report can be markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function bullets(items) {
  const list = make("ul");
  for (const item of items) list.append(make("li", "", item));
  return list;
}

function table(header, rows) {
  const body = make("tbody");
  for (const cells of rows) body.append(make("tr", "", ...cells));
  return make("table", "", make("thead", "", make("tr", "", ...header.map((name) => make("th", "", name)))), body);
}

const marks = (all = []) => all.map((mark) => make("span", mark.Warns ? "mark warning" : "mark", mark.Text));

function details(resource) {
  const body = make("div", "", make("p", "muted", resource.Where));
  if (resource.Changes) {
    const sides = resource.Status === "diverged" ? ["Code", "State and live"] : ["Before (state)", "After (live)"];
    body.append(table(["Attribute", ...sides], resource.Changes.map((change) => [
      make("td", "", make("code", "", change.Path), ...marks(change.Marks)),
      make("td", "before", make("code", "", change.State)),
      make("td", "after", make("code", "", change.Live)),
    ])));
  }
  if (resource.Remarks) body.append(bullets(resource.Remarks));
  if (resource.Steps) {
    const steps = resource.Steps.flatMap((step) => {
      const code = step.hcl || step.command;
      return [make("p", "", step.text), ...(code ? [make("pre", "", code)] : [])];
    });
    body.append(make("details", "", make("summary", "", "What to do"), ...steps));
  }
  return body;
}

function row(resource, open) {
  const summary = make("summary", "", make("span", "status", title(resource.Status)), " ", make("span", "name", resource.Name), ...marks(resource.Marks));
  if (resource.Status === "in_sync" && resource.Remarks) summary.append(...marks([{ Text: "has notes" }]));
  const element = make("details", "resource " + resource.Status, summary, details(resource));
  element.open = open && resource.Status !== "in_sync";
  return element;
}

let matching = [];

function showMore() {
  const list = byId("resources");
  const start = list.childElementCount;
  list.append(...matching.slice(start, start + PAGE).map((resource) => row(resource, matching.length <= MOST_OPEN)));
  const left = matching.length - list.childElementCount;
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show ${Math.min(left, PAGE)} more of ${left}`;
  return list.children[start];
}

function filter() {
  const statuses = [...document.querySelectorAll("#statuses input:checked")].map((box) => box.value);
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const project = byId("project").value;
  const type = byId("type").value;
  const found = data.Resources.filter((resource) =>
    (!project || resource.Project === project) && (!type || resource.Type === type) && words.every((word) => resource.text.includes(word)));
  matching = found.filter((resource) => statuses.includes(resource.Status));
  const others = found.length - matching.length;
  byId("count").textContent = `${matching.length} of ${data.Resources.length} resources` + (others ? `; ${others} more under the statuses that are off` : "");
  for (const button of document.querySelectorAll(".chart button")) button.setAttribute("aria-pressed", [project, type].includes(button.value));
  byId("resources").replaceChildren();
  showMore();
}

function countBy(key) {
  const groups = new Map();
  for (const resource of data.Resources) {
    if (!groups.has(resource[key])) groups.set(resource[key], { total: 0 });
    const counts = groups.get(resource[key]);
    counts[resource.Status] = (counts[resource.Status] || 0) + 1;
    counts.total++;
  }
  return groups;
}

// Each bar is a button that filters by its project or type. Those with the most to look at come first.
function chart(key, holder, select) {
  const groups = [...countBy(key)].filter(([name]) => name).sort(([a], [b]) => a.localeCompare(b));
  for (const [name] of groups) select.append(new Option(name, name));
  const trouble = (counts) => counts.total - (counts.in_sync || 0) - (counts.ignored || 0);
  const largest = groups.reduce((most, [, counts]) => Math.max(most, counts.total), 1);
  for (const [name, counts] of groups.sort(([, a], [, b]) => trouble(b) - trouble(a))) {
    const present = STATUSES.filter((status) => counts[status]);
    const bar = make("span", "bar");
    for (const status of present) {
      bar.appendChild(make("span", status)).style.width = (100 * counts[status]) / largest + "%";
    }
    const button = make("button", "", make("span", "", name.replace(/^google_/, "")), bar, make("span", "muted", String(counts.total)));
    button.value = name;
    button.title = name + ": " + present.map((status) => `${counts[status]} ${title(status).toLowerCase()}`).join(", ");
    button.setAttribute("aria-label", button.title);
    button.addEventListener("click", () => {
      select.value = select.value === name ? "" : name;
      filter();
    });
    holder.append(button);
  }
}

function start() {
  data.Resources.sort((a, b) => STATUSES.indexOf(a.Status) - STATUSES.indexOf(b.Status) || !a.Risky - !b.Risky);
  for (const resource of data.Resources) {
    const changes = (resource.Changes || []).flatMap((change) => [change.Path, change.State, change.Live]);
    const marked = (resource.Marks || []).map((mark) => mark.Text);
    resource.text = [resource.Name, resource.Where, changes, resource.Remarks, marked].flat().join(" ").toLowerCase();
  }
  byId("product").append(" " + data.Version);
  byId("verdict").textContent = data.Verdict;
  byId("verdict").className = !data.Complete ? "missing" : data.Failing || data.Diverged || data.Risks.Items.length ? "changed" : "in_sync";
  byId("unchecked").textContent = data.Unchecked + " " + data.Origin;
  byId("errors").hidden = data.Errors.length === 0;
  byId("errors").append(bullets(data.Errors));
  byId("risks").hidden = data.Risks.Items.length === 0;
  byId("risks").append(make("h2", "", data.Risks.Title), bullets(data.Risks.Items));
  chart("Project", byId("by-project"), byId("project"));
  chart("Type", byId("by-type"), byId("type"));

  const totals = countBy("Status");
  const toLookAt = STATUSES.slice(0, 5);
  for (const status of STATUSES) {
    if (status === "diverged" && !totals.has(status)) continue;
    const checked = toLookAt.includes(status) || !toLookAt.some((other) => totals.has(other));
    const box = Object.assign(make("input"), { type: "checkbox", value: status, checked });
    byId("statuses").append(make("label", status, box, ` ${title(status)} ${totals.get(status)?.total ?? 0}`));
  }
  if (data.Projects.length > 1) {
    const rows = data.Projects.map((cells) => cells.map((cell) => make("td", "", cell)));
    byId("lists").append(make("section", "card", make("h2", "", "Projects"), table(data.ProjectHeader, rows)));
  }
  if (data.Patch) {
    const [title, caveat, patch] = data.Patch;
    byId("lists").append(make("section", "card", make("h2", "", title), make("p", "muted", caveat), make("pre", "", patch)));
  }
  for (const list of data.Lists) byId("lists").append(make("section", "card", make("h2", "", list.Title), bullets(list.Items)));

  byId("filters").addEventListener("input", filter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore().firstChild.focus());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
  filter();
}

start();
