// What holds for the whole scan, and the start.

const HOUR = 3600 * 1000;
const STILL_FRESH = 36 * HOUR; // a night's scan, and time for the next to run

function ago(time) {
  const hours = Math.floor((Date.now() - Date.parse(time)) / HOUR);
  if (hours < 1) return "under an hour";
  return hours < 48 ? plural(hours, "hour") : plural(Math.floor(hours / 24), "day");
}

// The age of the data is worked out here, since a page may be opened long after it was written.
function showHeader() {
  const doubts = [...data.Doubts];
  if (Date.now() - Date.parse(data.ReadAt) > STILL_FRESH) doubts.unshift(`The live data is ${ago(data.ReadAt)} old.`);
  const minute = data.ScannedAt.slice(0, 16).replace("T", " ");
  const when = minute && `Scanned ${minute} UTC, ${ago(data.ScannedAt)} ago.`;
  byId("product").append(" " + data.Version);
  byId("verdict").textContent = data.Verdict;
  byId("verdict").className = data.Mood === "calm" && doubts.length > 0 ? "drifted" : data.Mood;
  byId("news").textContent = `${when} ${data.News}`;
  byId("doubts").textContent = doubts.join(" ");
  byId("coverage").textContent = data.Coverage;
  byId("errors").hidden = data.Errors.length === 0;
  byId("errors").append(make("div", "scroll", bullets(data.Errors)));
}

function card(name, ...content) {
  return byId("lists").appendChild(make("section", "card", make("h2", "", name), ...content));
}

function showPatch({ Title, Caveat, Shown, Text }) {
  const classNames = { "+": "added", "-": "removed", "@": "muted" };
  const lines = Shown.map((line) => make("span", classNames[line[0]], line + "\n"));
  const patch = Text ? copyable(Text, fill(make("pre", "scroll"), lines)) : "";
  card(Title, make("p", "muted", Caveat), patch).id = "patch";
}

// A long list of findings stands between the header and the cards. Links would take the view's place in the address.
function showContents() {
  const cards = [...byId("lists").children].filter((section) => !section.hidden);
  fill(byId("contents"), cards.map((section) => {
    const goThere = () => {
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    };
    return button("", goThere, section.firstElementChild.textContent.split(":")[0]);
  }));
}

// render shows the view that the address has. Whole, it holds nothing back for a click.
function render(isWhole = false) {
  const view = readView();
  const { chosen, found } = choose(view);
  showFilters(view, chosen, found);
  showFindings(view, chosen, found, isWhole);
  showChart("project", view, found);
  showChart("type", view, found);
  showUndo(found);
  showPlaces(view, chosen);
  showContents();
}

function prepareToPrint() {
  render(true);
  for (const folded of document.querySelectorAll(".resource, .resource details")) folded.open = true;
}

showHeader();
setUpFilters();
if (data.Trend.length > 1) showTrend();
if (data.Patch) showPatch(data.Patch);
for (const list of data.Lists) card(list.Title, make("div", "scroll", bullets(list.Items)));
byId("known").addEventListener("click", () => setFilter("known", readView().has("known") ? "" : "shown"));
addEventListener("popstate", () => render());
addEventListener("beforeprint", prepareToPrint);
addEventListener("afterprint", () => render());
render();
