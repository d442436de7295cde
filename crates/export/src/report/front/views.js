// What is on the screen. All of it follows from the address, so a reload or a step back finds it again.

let place = {};
let list = null;
// The rows of the page pair that is open.
let pageRows = null;

const hashOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== ""))}`;

// Browsers limit how often the address may change, and a key that is held down would pass that.
let pause = null;

function note(changes) {
  Object.assign(place, changes);
  if (pause || location.hash === hashOf(place)) return;
  history.replaceState(history.state, "", hashOf(place));
  pause = setTimeout(() => ((pause = null), note({})), 80);
}

function go(to, state = null) {
  history.replaceState(history.state, "", hashOf(place));
  history.pushState(state, "", hashOf({ corpus: place.corpus, ...to }));
  return render();
}

// Where the reader last was in each tab.
const lastPlaces = new Map();
const goToTab = (tab) => (tab === place.tab ? go({ tab }) : go(lastPlaces.get(`${corpus.name} ${tab}`) ?? { tab }));

function setOptions(select, options) {
  select.replaceChildren(...options.map(([value, name]) => new Option(name ?? value, value)));
  select.hidden = options.length < 2;
}

function showFilters(frame, isOfPages) {
  const { sites, flags, reasons } = backend.choices();
  const fates = isOfPages
    ? [["", "Kept or not"], ["written", "Kept"], ["dropped", "Not kept"]]
    : [["", "Written or not"], ["written", "Written"], ["dropped", "Not written"], ...reasons.map((it) => [it, `Not written: ${it}`])];
  const decided = [["undecided", "Undecided"], ["accept", "Accepted"], ["reject", "Rejected"], ...(isOfPages ? [] : [["edit", "Corrected"]])];
  const orders = [["", "Doubtful first"], ["low", "Lowest score first"], ["high", "Highest score first"]];
  const options = {
    fate: [...fates, ...decided],
    flag: [["", "Any flag or none"], ...flags.map((it) => [it])],
    site: [["", "All sites"], ...(sites.length > 1 ? sites.map((it) => [it]) : [])],
    order: [...orders, ...(isOfPages ? [["page", "By address"]] : [["page", "In the order of the pages"], ["random", "At random"]])],
  };
  for (const control of $$(".tools [name]", frame)) {
    if (options[control.name]) setOptions(control, options[control.name]);
    if (control !== document.activeElement || control.matches("select")) control.value = place[control.name] ?? "";
  }
}

function query() {
  const { text, fate, flag, site, min, max, order } = place;
  return { text, fate, flag, site, min, max, order };
}

async function pageView() {
  const found = await backend.page(Number(place.page));
  $("#page .head").replaceChildren();
  if (!found) return pagesView((place = { corpus: place.corpus, tab: "pages" }));
  [$("#page-list").hidden, $("#page").hidden, $("#back").hidden] = [true, false, Boolean(data.served?.isSingle)];
  $("[name=find]").value = place.find ?? "";
  pageRows = found.rows ?? [];
  const head = pageItem(found.page);
  const marks = ownersList("machine-translated")?.rows.filter(([url]) => found.page.urls.includes(url)) ?? [];
  const notices = marks.map(([url, markup]) => `${url} says that a machine translated it: ${markup}`);
  if (!found.rows) notices.push(`This report had no room for these ${counted(found.page.size, "row")}. To see them, run diglot review on its folder.`);
  $("#page .head").append(head, ...notices.map((words) => element("p", { className: "notice" }, words)));
  if (place.row) note({ row: "", at: Math.max(0, pageRows.findIndex((row) => row.id === place.row)) });
  // The owner's lists know a row only by its text.
  if (place.near) note({ near: "", at: Math.max(0, pageRows.findIndex((row) => row.texts.some((it) => it.startsWith(place.near)))) });
  const source = (from, count) => inMemory(pageRows, !data.served && "To merge, split or pair them, use diglot review.")(from, count);
  return new List($("#page"), "row", source, (row) => rowItem(row, { terms: () => termsOf(place.find) }), head);
}

function pagesView() {
  [$("#page-list").hidden, $("#page").hidden] = [false, true];
  showFilters($("#page-list"), true);
  return new List($("#page-list"), "page pair", backend.pages(query()), pageItem);
}

// The first pairs of the sample, up to one that is not judged.
let judged = null;

const views = {
  overview: () => null,
  async pages() {
    // The owner's lists know a page pair only by its addresses.
    if (place.source) {
      const { source, target } = place;
      const { things } = await backend.pages({ text: `"${source}" "${target}"` })(0, STRIDE);
      const page = things.find(({ urls }) => urls[0] === source && urls[1] === target);
      note({ source: "", target: "", ...(page ? { page: `${page.position}` } : { text: source }) });
    }
    if (data.served?.isSingle) place.page ??= "0";
    return place.page ? pageView() : pagesView();
  },
  sentences() {
    showFilters($("#sentences"), false);
    const terms = termsOf(place.text);
    return new List($("#sentences"), "row", backend.rows(query()), (row) => rowItem(row, { terms: () => terms, hasAddresses: !data.served?.isSingle }));
  },
  precision() {
    judged = [];
    return new List($("#precision"), "pair", backend.sample(), (row) => rowItem(row, { hasAddresses: true, isBlind: true }));
  },
  owner() {
    $("#owner").replaceChildren(...ownersSections());
    for (const section of $$("#owner details.list")) {
      section.open = names(place.open ?? "outdated").includes(section.id.slice("list-".length));
      section.ontoggle = () => place.tab === "owner" && note({ open: $$("#owner details.list[open]").map((it) => it.id.slice("list-".length)).join() || "none" });
    }
    return null;
  },
};

async function render() {
  if (place.tab) lastPlaces.set(`${corpus.name} ${place.tab}`, place);
  const before = place;
  place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!Object.hasOwn(views, place.tab)) place.tab = data.served?.isSingle ? "pages" : "overview";
  corpus = data.corpora.find(({ name }) => name === place.corpus) ?? data.corpora[0];
  setLog(log);
  $("#corpus").value = corpus.name;
  for (const button of $$("[role=tab]")) button.ariaSelected = button.dataset.tab === place.tab;
  for (const panel of $$("[role=tabpanel]")) panel.hidden = panel.id !== place.tab;
  for (const part of $$("[data-corpus]")) part.hidden = part.dataset.corpus !== corpus.name;
  [list, pageRows] = [null, null];
  const next = await views[place.tab]();
  for (const box of $$("div.list")) if (box !== next?.box) box.replaceChildren();
  const at = Number.parseInt(place.at);
  await next?.show(Math.max(0, (at || 0) - STRIDE / 2));
  list = next;
  if (before.tab && (before.tab !== place.tab || before.page !== place.page)) scrollTo(0, Math.min(scrollY, $("main").offsetTop));
  if (!Number.isNaN(at)) await list?.moveTo(at, { block: "center" });
}

// The share that is right, with Wilson's 95% interval.
async function precision() {
  const verdict = (row) => (row.state === "replaced" ? "edit" : verdictOn(row));
  while (judged.length < list.total && judged.every(verdict)) judged.push(...(await list.source(judged.length, STRIDE)).things);
  if (!judged.length) return "There is no pair to judge.";
  const n = [...judged.map(verdict), ""].indexOf("");
  if (!n) return "Accept or reject the first pair to begin. A hundred take about ten minutes.";
  const right = judged.slice(0, n).filter((row) => verdict(row) === "accept").length;
  const z = 1.96;
  const centre = (right + (z * z) / 2) / (n + z * z);
  const margin = (z * Math.sqrt((right * (n - right)) / n + (z * z) / 4)) / (n + z * z);
  return `Precision ${percent(right / n, 1)}: ${right} of ${n} are right (95% interval ${percent(centre - margin, 1)} to ${percent(centre + margin, 1)}).`;
}

async function showDecisions() {
  list?.paint();
  const name = backend.saveLabel();
  Object.assign($("#save"), { textContent: name, hidden: !name, className: backend.isUnsaved ? "primary" : "" });
  if (place.tab === "precision" && list) $("#precision .figure").textContent = await precision();
}

