// The list of findings.

const PAGE = 100; // rows are made a page at a time, which keeps a large report quick
const MOST_OPEN = 30;

// A command breaks between its words, and not after a flag's dashes.
function commandLine(command) {
  return fill(make("pre"), command.split(/(\s+)/).map((piece) => (piece.trim() ? make("span", "word", piece) : piece)));
}

function step({ text, hcl, command, destructive }) {
  const element = make("div", "", make("p", destructive ? "removed" : "", text));
  if (hcl) element.append(copyable(hcl));
  if (command) element.append(copyable(command, commandLine(command)));
  return element;
}

function valueCell(className, value) {
  if (!value) return make("td", "muted", "not known");
  const cell = fill(make("td", className), value.Lines.map((line) => breakable("code", "", line)));
  if (value.Whole) {
    cell.append(make("details", "whole", make("summary", "", "Whole value"), make("code", "", value.Whole)));
  }
  return cell;
}

function changeTable(changes) {
  const sides = changes.some((change) => change.Code) ? ["Code", "State", "Live"] : ["State", "Live"];
  const rows = changes.map((change) => [
    make("td", "", breakable("code", "", change.Path), ...marks(change.Marks)),
    ...sides.map((side) => valueCell("in-" + side.toLowerCase(), change[side])),
  ]);
  return table("changes", ["Attribute", ...sides], rows);
}

function details(resource, withSteps) {
  const where = breakable("p", "muted", resource.Where);
  if (resource.Key) {
    const href = "#" + new URLSearchParams({ finding: resource.Key });
    where.append(" · ", Object.assign(make("a", "link", resource.Key), { href, title: "Link to this finding" }));
  }
  const body = make("div", "", where);
  if (resource.Changes) body.append(changeTable(resource.Changes));
  if (resource.Remarks) body.append(bullets(resource.Remarks));
  if (resource.Steps) {
    const steps = make("details", "steps", make("summary", "", "What to do"), ...resource.Steps.map(step));
    steps.open = withSteps;
    body.append(steps);
  }
  return body;
}

function row(resource, open, withSteps) {
  const status = make("span", "status", title(resource.Status));
  const summary = make("summary", "", status, " ", breakable("span", "name", resource.Name), ...marks(resource.Marks));
  if (resource.Status === "in_sync" && resource.Remarks) summary.append(...marks([{ Text: "has notes" }]));
  const element = make("details", "resource " + resource.Status, summary, details(resource, withSteps));
  element.open = open;
  return element;
}

function heading(group, members) {
  const meaning = group.Meaning || inWords(countByStatus(members));
  return make("h2", group.Kind, `${group.Title} (${members.length})`, make("span", "muted", ": " + meaning));
}

// showList fills a holder with the first page of resources, and has a button for the next.
function showList(holder, listed, page) {
  const groups = groupBy(listed, (resource) => resource.group);
  const isAlone = listed.length === 1;
  const startsOpen = ({ group }) => {
    const peers = ["new", "risky"].includes(group.Kind) ? groups.get(group) : listed;
    return isAlone || (group.Kind !== "quiet" && peers.length <= MOST_OPEN);
  };
  let shown = 0;
  const more = button("more", () => addPage().firstChild.focus());
  function addPage() {
    const added = listed.slice(shown, shown + page).map((resource) => {
      if (resource.group !== listed[shown - 1]?.group) more.before(heading(resource.group, groups.get(resource.group)));
      shown++;
      return holder.insertBefore(row(resource, startsOpen(resource), isAlone), more);
    });
    const left = listed.length - shown;
    more.hidden = left === 0;
    more.textContent = `Show ${Math.min(left, page)} more of ${left}`;
    return added[0];
  }
  holder.replaceChildren(more);
  addPage();
}

function countLine(view, chosen, found) {
  if (view.has("finding") && found.length === 0) return "This scan has no such finding. It may have been resolved.";
  const off = chosen.length - found.length;
  const offText = off ? `; ${off} more under the statuses that are off` : "";
  return `${found.length} of ${plural(resources.length, "resource")}${offText}.`;
}

// The known findings have a list of their own, so that they need not wait for the last page of the others.
function showFindings(view, chosen, found, isWhole) {
  const isKnown = (resource) => resource.group.Kind === "known";
  const known = found.filter(isKnown);
  const hasKnownRisk = found.some((resource) => resource.group.Kind === "known-risk");
  const showsKnown = isWhole || view.has("known") || view.has("finding");
  const page = isWhole ? Infinity : PAGE;
  byId("count").textContent = countLine(view, chosen, found);
  showList(byId("resources"), found.filter((resource) => !isKnown(resource)), page);
  showList(byId("known-resources"), showsKnown ? known : [], page);
  byId("known").hidden = known.length === 0 || view.has("finding");
  byId("known").setAttribute("aria-expanded", showsKnown);
  const howMany = known.length + (hasKnownRisk ? " more" : "");
  byId("known").textContent = `${showsKnown ? "Hide" : "Show"} ${howMany} that the baseline knows`;
}
