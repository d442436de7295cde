// Searching and reviewing. Crawled text only ever becomes a text node, so it cannot be markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const reasons = new Map(data.reasons);
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = (n) => n.toLocaleString("en");
const PAGE_SIZE = 50;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Decisions: rows of decision, kind, id, source and target, as in the file.

const keyOf = ([, kind, id, source, target]) => (kind === "page" ? `${source}\t${target}` : id);
const decisions = new Map((recall() ?? data.decisions ?? []).map((row) => [keyOf(row), row]));
let isUnsaved = recall() !== null;
let lastJudged = null;

// Storage may be forbidden or full. It only guards against a reload, so its failures do no harm.
function recall() {
  try {
    return JSON.parse(localStorage.getItem(data.key));
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(data.key, JSON.stringify([...decisions.values()]));
  } catch {
    addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
  }
}

function decide(item, decision) {
  if (!item.subject) return;
  const row = [decision, ...item.subject];
  if (decision) decisions.set(keyOf(row), row);
  else decisions.delete(keyOf(row));
  [isUnsaved, lastJudged] = [true, item];
  remember();
  showDecisions();
}

// Judging moves on, so the pair to undo is often the one before.
function undo(focused) {
  const item = focused?.dataset.decision ? focused : lastJudged;
  if (!item?.isConnected) return;
  decide(item, "");
  item.focus();
}

function showDecisions() {
  for (const item of $$(".item").filter((item) => item.subject)) {
    item.dataset.decision = decisions.get(keyOf(["", ...item.subject]))?.[0] ?? "";
    for (const button of $$("button", item)) button.ariaPressed = button.value === item.dataset.decision;
  }
  const label = `Save ${number(decisions.size)} decision${decisions.size === 1 ? "" : "s"}`;
  Object.assign($("#save"), { textContent: label, hidden: !decisions.size && !isUnsaved });
  $("#save").classList.toggle("unsaved", isUnsaved);
  if (tab === "precision") $("#precision .about").textContent = precision();
}

// A spreadsheet would run a cell that starts like a formula, and unquote one that starts with a quote.
function cell(text) {
  const plain = text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replace(/^[=+\-@]/, "'$&");
  return plain.includes('"') ? `"${plain.replaceAll('"', '""')}"` : plain;
}

function save() {
  const rows = [["decision", "kind", "id", "source", "target"], ...decisions.values()];
  const text = `\ufeff# diglot decisions 1\n${rows.map((row) => `${row.map(cell).join("\t")}\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: "decisions.tsv" }).click();
  isUnsaved = false;
  const earlier = data.decisions ? "" : " Your earlier decisions are too many to be in it, so give their file first.";
  const textContent = `Run the same command with --decisions and the saved file, decisions.tsv.${earlier}`;
  Object.assign($("#saved"), { textContent, hidden: false });
  showDecisions();
}

// Items: a pair of texts or pages, with the link between them.

function address(url) {
  const link = /^https?:\/\//.test(url) ? { href: url, target: "_blank", tabIndex: -1 } : null;
  return element(link ? "a" : "span", { className: "address", dir: "ltr", title: url, ...link }, url);
}

// By most of the letters. The browser would go by the first, which may be that of a Latin name.
function direction(text) {
  const count = (letters) => text.match(letters)?.length ?? 0;
  return 2 * count(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

function item(subject, texts, urls, score, notes, dropped) {
  const side = (i) =>
    element("div", {}, element("div", { className: "text", dir: direction(texts[i]), lang: corpus.langs[i] }, texts[i]), urls && address(urls[i]));
  const figure = subject && element("b", {}, (score / 1000).toFixed(2));
  const words = [dropped, ...notes.split(",")].filter(Boolean).join(", ");
  const link = element("div", { className: "link", title: reasons.get(dropped) ?? "" }, figure, words);
  const button = (value, sign) => element("button", { value, title: value, ariaLabel: value, tabIndex: -1 }, sign);
  const buttons = subject && element("div", { className: "buttons" }, button("accept", "✓"), button("reject", "✕"));
  const className = dropped ? "item dropped" : "item";
  return element("div", { className, tabIndex: 0, subject }, side(0), link, side(1), buttons);
}

function sentenceItem([id, source, target, score, flags, dropped], urls) {
  const subject = dropped === "unmatched" ? null : ["sentence", `id:${id}`, source, target];
  return item(subject, [source, target], urls, score, subject ? flags : "", dropped);
}

function pageItem(pages) {
  const titles = [1, 2].map((side) => pages.beads.find((bead) => bead[side])?.[side] ?? "");
  const made = item(["page", "", ...pages.urls], titles, pages.urls, pages.score, pages.evidence, pages.dropped);
  made.classList.add("page");
  return Object.assign(made, { pages, ariaExpanded: "false" });
}

function toggle(item) {
  const isOpen = item.ariaExpanded === "true";
  item.ariaExpanded = !isOpen;
  if (isOpen) return item.nextSibling.remove();
  const { beads, bead_count } = item.pages;
  const rest = bead_count > beads.length && element("p", { className: "muted" }, `The first ${beads.length} of ${number(bead_count)} rows.`);
  item.after(element("div", { className: "beads" }, ...beads.map((bead) => sentenceItem(bead)), rest));
  showDecisions();
}

// Panels: each gives what it lists, how to show one, and a line about the list.

const fold = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f\u064b-\u0652\u0591-\u05c7]/g, "");
const folded = new WeakMap();

function search(panel, things, text) {
  const words = fold($("input", panel).value).split(/\s+/).filter(Boolean);
  const haystack = (thing) => folded.get(thing) ?? folded.set(thing, fold(text(thing))).get(thing);
  return things.filter((thing) => words.every((word) => haystack(thing).includes(word)));
}

const pairUrls = ([, places]) => places.map((place) => corpus.urls[place]);
const randomSample = () => corpus.pairs.filter(([, , isWritten]) => isWritten);

const panels = {
  pages(panel) {
    const wanted = [() => true, (it) => !it.dropped, (it) => it.dropped][$("select", panel).selectedIndex];
    const text = (it) => [...it.urls, ...it.beads.flatMap((bead) => [bead[1], bead[2]])].join(" ");
    const found = search(panel, corpus.pages.filter(wanted), text);
    const part = corpus.pages.length < corpus.page_count ? `the ${number(corpus.pages.length)} most doubtful of ` : "";
    return [found, pageItem, `${number(found.length)} of ${part}${number(corpus.page_count)} page pairs, kept or not.`];
  },
  sentences(panel) {
    const choice = $("select", panel).selectedIndex;
    const wanted = [() => true, ([row]) => !row[5], ([row]) => row[5], ([row]) => row[4]][choice];
    const found = search(panel, corpus.pairs.filter(wanted), (it) => [...it[0].slice(0, 3), ...pairUrls(it)].join(" "));
    const doubt = ([row]) => Math.abs(row[3] - corpus.threshold);
    if (choice !== 1) found.sort((a, b) => doubt(a) - doubt(b));
    const all = `${number(corpus.pair_count)} sentence pairs`;
    const part = corpus.pairs.length < corpus.pair_count ? `a random ${number(corpus.pairs.length)} of ${all}. To search them all, use the corpus files` : all;
    return [found, (it) => sentenceItem(it[0], pairUrls(it)), `${number(found.length)} of ${part}.`];
  },
  precision() {
    // The score would sway the judge, so it is hidden.
    const show = (it) => {
      const made = sentenceItem(it[0], pairUrls(it));
      $(".link", made).replaceChildren();
      return made;
    };
    return [randomSample(), show, precision()];
  },
};

// The share accepted, with Wilson's 95% interval.
function precision() {
  const verdicts = randomSample().map(([[id]]) => decisions.get(`id:${id}`)?.[0]);
  if (!verdicts.length) return "There is no pair to judge.";
  const n = [...verdicts, undefined].indexOf(undefined);
  if (!n) return "Accept or reject the first pair to begin. A hundred take about ten minutes.";
  const right = verdicts.slice(0, n).filter((verdict) => verdict === "accept").length;
  const z = 1.96;
  const centre = (right + (z * z) / 2) / (n + z * z);
  const margin = (z * Math.sqrt((right * (n - right)) / n + (z * z) / 4)) / (n + z * z);
  const percent = (share) => `${(100 * Math.max(share, 0)).toFixed(1)}%`;
  return `Precision ${percent(right / n)}: ${right} of ${n} are right (95% interval ${percent(centre - margin)} to ${percent(centre + margin)}).`;
}

let [tab, corpus, waiting, makeItem] = ["overview", data.corpora[0], [], null];

function show(name) {
  tab = name;
  for (const button of $$("[role=tab]")) button.ariaSelected = button.dataset.tab === tab;
  for (const panel of $$("[role=tabpanel]")) panel.hidden = panel.id !== tab;
  for (const part of $$("[data-corpus]")) part.hidden = data.corpora[part.dataset.corpus] !== corpus;
  for (const list of $$("div.list")) list.replaceChildren();
  if (tab in panels) {
    [waiting, makeItem, $(`#${tab} .about`).textContent] = panels[tab]($(`#${tab}`));
    showMore();
  }
  showDecisions();
}

function showMore() {
  $(`#${tab} div.list`).append(...waiting.splice(0, PAGE_SIZE).map(makeItem));
  $(`#${tab} .more`).hidden = !waiting.length;
  showDecisions();
}

function move(from, step) {
  if (step > 0 && from === $$(".item").at(-1) && waiting.length) showMore();
  const items = $$(".item");
  (from ? items[items.indexOf(from) + step] : items[0])?.focus();
}

addEventListener("click", ({ target }) => {
  const item = target.closest(".item");
  if (target.matches("[role=tab]")) show(target.dataset.tab);
  else if (target.matches("#save")) save();
  else if (target.matches(".more")) showMore();
  else if (item && target.matches("button")) decide(item, item.dataset.decision === target.value ? "" : target.value);
  else if (item?.pages && !target.matches("a") && getSelection().isCollapsed) toggle(item);
});

addEventListener("input", () => {
  corpus = data.corpora[$("#corpus").selectedIndex];
  show(tab);
});

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.matches("select")) return;
  // On a keyboard of another script, a key goes by its place.
  const key = /^[^\0-\x7f]$/.test(event.key) ? event.code.replace(/^(Key|Digit)/, "").toLowerCase() : event.key.toLowerCase();
  const item = target.closest(".item");
  const judge = (decision) => item && (() => (decide(item, decision), move(item, 1)));
  const [next, previous] = [1, -1].map((step) => () => move(item, step));
  const tabs = $$("[role=tab]").map((button, i) => [i + 1, () => (button.focus(), show(button.dataset.tab))]);
  const actions = target.matches("input")
    ? { enter: next, arrowdown: next }
    : {
        j: next, k: previous, arrowdown: item && next, arrowup: item && previous,
        a: judge("accept"), r: judge("reject"), u: () => undo(item), s: save,
        enter: item?.pages && (() => toggle(item)),
        "/": () => (tab === "pages" || show("sentences"), $(`#${tab} input`).focus()),
        ...Object.fromEntries(tabs),
      };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
});

corpus = data.corpora[$("#corpus").selectedIndex];
show(tab);
