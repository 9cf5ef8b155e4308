// The view is what the filters choose. It lives in the address's fragment, so links, Back and reload keep it.

const readView = () => new URLSearchParams(location.hash.slice(1));

const isAllQuiet = !resources.some((resource) => TO_LOOK_AT.includes(resource.Status));
const USUAL_STATUSES = isAllQuiet ? STATUSES : TO_LOOK_AT;
const statusesOf = (view) => view.get("status")?.split(",") ?? USUAL_STATUSES;

const SELECTS = {
  stack: (resource) => [resource.State],
  project: (resource) => [resource.Project],
  type: (resource) => [resource.Type],
  owner: (resource) => resource.Owners ?? [],
};
const SWITCHES = { risky: (resource) => resource.Risky, new: (resource) => resource.New };

function searchText(resource) {
  const sides = (change) => [change.Code, change.State, change.Live].map((side) => [side?.Lines, side?.Whole]);
  const changes = (resource.Changes ?? []).map((change) => [change.Path, sides(change)]);
  const marked = (resource.Marks ?? []).map((mark) => mark.Text);
  const all = [resource.Name, resource.Key, resource.Where, resource.Owners, changes, resource.Remarks, marked];
  return all.flat(Infinity).join(" ").toLowerCase();
}

// A stack has its own resources, and what no state manages in their projects.
function isOfStack(name) {
  const projects = new Set(resources.filter((resource) => resource.State === name).map((own) => own.Project));
  return (resource) => (resource.State ? resource.State === name : projects.has(resource.Project));
}

// testsOf returns a test for each filter that is set, other than the statuses.
function testsOf(view) {
  const tests = [];
  for (const [name, wanted] of view) {
    if (name === "finding") tests.push((resource) => resource.Key === wanted);
    else if (name === "stack") tests.push(isOfStack(wanted));
    else if (Object.hasOwn(SELECTS, name)) tests.push((resource) => SELECTS[name](resource).includes(wanted));
    else if (Object.hasOwn(SWITCHES, name)) tests.push(SWITCHES[name]);
  }
  for (const word of view.get("search")?.toLowerCase().match(/\S+/g) ?? []) {
    tests.push((resource) => (resource.text ??= searchText(resource)).includes(word));
  }
  return tests;
}

// choose returns the resources that pass the other filters, and those of them whose status is on too.
function choose(view) {
  const tests = testsOf(view);
  const chosen = resources.filter((resource) => tests.every((test) => test(resource)));
  if (view.has("finding")) return { chosen, found: chosen };
  const statuses = statusesOf(view);
  // One that is ignored but risky, or in sync but failing, must not vanish with the rest of its status.
  const standsOut = (resource) => resource.group.Kind !== "quiet" && !TO_LOOK_AT.includes(resource.Status);
  return { chosen, found: chosen.filter((resource) => statuses.includes(resource.Status) || standsOut(resource)) };
}

// go makes one step in the history of a search, however many keys it takes.
function go(view, cause = "") {
  const isStillTyping = cause === "search" && history.state === cause;
  history[isStillTyping ? "replaceState" : "pushState"](cause, "", "#" + view);
  render();
}

// setFilter takes the filter off if the value is empty.
function setFilter(name, value) {
  const view = readView();
  view.delete("finding");
  if (value) view.set(name, value);
  else view.delete(name);
  go(view, name);
}

function onInput({ target }) {
  if (target.name !== "status") {
    setFilter(target.id, target.type === "checkbox" ? target.checked && "yes" : target.value);
    return;
  }
  const statuses = [...byId("statuses").querySelectorAll(":checked")].map((box) => box.value).join();
  const usual = USUAL_STATUSES.filter((status) => byId("statuses").querySelector(`[value=${status}]`)).join();
  setFilter("status", statuses === usual ? "" : statuses || "none");
}

function setUpFilters() {
  const totals = countByStatus(resources);
  for (const status of STATUSES.filter((status) => status !== "diverged" || totals.diverged)) {
    const box = Object.assign(make("input"), { type: "checkbox", name: "status", value: status });
    byId("statuses").append(make("label", status, box, " ", make("span")));
  }
  for (const [id, namesOf] of Object.entries(SELECTS)) {
    const names = [...new Set(resources.flatMap(namesOf))].filter(Boolean).sort();
    fill(byId(id), [new Option("All", ""), ...names.map((name) => new Option(name, name))]);
    byId(id).parentElement.hidden = names.length < (id === "stack" ? 2 : 1);
  }
  byId("risky").parentElement.hidden = !resources.some(SWITCHES.risky);
  byId("new").parentElement.hidden = !data.KnowsWhatIsNew;

  byId("filters").addEventListener("input", onInput);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => go(new URLSearchParams()));
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
}

function showFilters(view, chosen, found) {
  const counts = countByStatus(chosen);
  for (const box of byId("statuses").querySelectorAll("input")) {
    box.checked = statusesOf(view).includes(box.value);
    box.nextElementSibling.textContent = `${title(box.value)} ${counts[box.value] ?? 0}`;
  }
  for (const [id, test] of Object.entries(SWITCHES)) {
    byId(id).checked = view.has(id);
    byId(id).nextElementSibling.textContent = `Only ${id} (${found.filter(test).length})`;
  }
  for (const id of [...Object.keys(SELECTS), "search"]) {
    const wanted = view.get(id) ?? "";
    if (byId(id).value !== wanted) byId(id).value = wanted;
  }
  // A link may be from another night's page, and name what this one has no control for.
  const set = [...view].map(([name, value]) => `${name}: ${value}`);
  byId("chosen").textContent = set.length > 0 ? `Filtered by ${set.join("; ")}.` : "";
  byId("clear").disabled = set.length === 0;
}
