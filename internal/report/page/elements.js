// The report's data, and the small elements that the rest is built of.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const resources = data.Groups.flatMap((group) => group.Resources.map((resource) => Object.assign(resource, { group })));

const TO_LOOK_AT = ["changed", "missing", "unmanaged", "diverged", "unknown"];
const STATUSES = [...TO_LOOK_AT, "ignored", "in_sync"];

const title = (status) => status[0].toUpperCase() + status.slice(1).replace("_", " ");
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// groupBy leaves out the items that have no name.
function groupBy(items, nameOf) {
  const groups = new Map();
  for (const item of items) {
    const name = nameOf(item);
    if (!name) continue;
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

function countByStatus(some) {
  const counts = {};
  for (const resource of some) counts[resource.Status] = (counts[resource.Status] ?? 0) + 1;
  return counts;
}

const present = (counts) => STATUSES.filter((status) => counts[status]);
const inWords = (counts) => present(counts).map((status) => `${counts[status]} ${status.replace("_", " ")}`).join(", ");

// Children that are strings become text nodes, so nothing in the report can be markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// fill takes a list of any length, where a call's arguments have a limit.
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) element.append(child);
  return element;
}

function button(className, onClick, ...children) {
  const element = make("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", () => onClick(element));
  return element;
}

const bullets = (items) => fill(make("ul"), items.map((item) => make("li", "", item)));

// Each cell carries its column's name, for screens on which the columns are stacked.
function table(className, header, rows) {
  for (const cells of rows) cells.forEach((cell, i) => (cell.dataset.column = header[i]));
  const head = make("thead", "", make("tr", "", ...header.map((name) => make("th", "", name))));
  return make("table", className, head, fill(make("tbody"), rows.map((cells) => make("tr", "", ...cells))));
}

// breakable lets a line break after a dot or slash and before a bracket, so that it need not inside a word.
function breakable(tag, className, text) {
  const pieces = text.split(/(?<=[./])(?!\d)|(?=\[)/).flatMap((piece) => [piece, make("wbr")]);
  return fill(make(tag, className), pieces);
}

const marks = (all = []) => all.map((mark) => make("span", mark.Warns ? "mark warning" : "mark", mark.Text));

// copy uses the old command, since a page that a CI server sends over plain HTTP has no navigator.clipboard.
function copy(text) {
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  return isCopied;
}

// copyable has a button that copies the exact text, of which the element may show a tidier form.
function copyable(text, shown = make("pre", "", text)) {
  const onClick = (element) => {
    element.textContent = copy(text) ? "Copied" : "Not copied";
    setTimeout(() => (element.textContent = "Copy"), 2000);
  };
  return make("div", "copyable", shown, button("copy", onClick, "Copy"));
}
