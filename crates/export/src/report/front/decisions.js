// The decisions, laid over rows and pages that know nothing of them. Each is a row of the file.

const COLUMNS = ["decision", "kind", "id", "source", "target", "source2", "target2", "langs"];
const isRealignment = ({ decision }) => ["merge", "split", "pair"].includes(decision);

// Those that can be undone, in order. They follow those that the run was given.
let log = [];
let verdicts = new Map();

const allDecisions = () => [...(data.decisions ?? []), ...log];

function holdsHere({ langs }) {
  const fit = (a, b) => `${a}-`.startsWith(`${b}-`) || `${b}-`.startsWith(`${a}-`);
  return !langs || langs.toLowerCase().split(",").every((tag, side) => fit(tag.trim(), corpus.langs[side].toLowerCase()));
}

function setLog(decisions) {
  log = decisions;
  verdicts = new Map();
  // A rejected pair that the reviewer makes again is no longer rejected.
  const rejected = new Map();
  for (const it of allDecisions().filter(holdsHere)) {
    if (it.decision === "reject") rejected.set(`${it.source}\n${it.target}`, it.id);
    if (!isRealignment(it)) verdicts.set(it.key || it.id, it);
    for (const made of isRealignment(it) ? [`${it.source}\n${it.target}`, `${it.source2}\n${it.target2}`] : []) {
      if (verdicts.get(rejected.get(made))?.decision === "reject") verdicts.delete(rejected.get(made));
    }
  }
}

const beforeRejection = (row) => allDecisions().findLast((it) => it.id === row.id && it.decision !== "reject" && holdsHere(it));

// What was last decided on a row or a page pair: accept, reject, edit or nothing.
function verdictOn(thing) {
  const decision = verdicts.get(thing.key ?? thing.id)?.decision;
  return decision && decision !== "clear" ? decision : "";
}

function textsOf(row) {
  const verdict = verdicts.get(row.id);
  return verdict?.decision === "edit" ? [verdict.source, verdict.target] : row.texts;
}

const isStray = (row) => textsOf(row).includes("");
const isCorrected = (row) => verdictOn(row) === "edit" || row.state === "made";

// Why a page pair is not kept, or a row not written, as things now stand.

const pageFate = (page) => ({ accept: "", reject: "rejected-twin" })[verdictOn(page)] ?? page.dropped;

function rowFate(row) {
  const verdict = verdictOn(row);
  if (isStray(row)) return "unmatched";
  if (verdict === "reject") return "rejected";
  if (verdict || row.state === "made") return ["excluded", "known"].includes(row.dropped) && verdict !== "edit" ? row.dropped : "";
  return row.dropped || pageFate(row.page);
}

function onPage(decision, { key, urls: [source, target] }) {
  return { decision, kind: "page", source, target, key };
}

function onRows(decision, rows, [source, target, source2, target2]) {
  const id = rows.map((row) => row.id).join(" ");
  return { decision, kind: "sentence", id, source, target, source2, target2, langs: corpus.langs.join() };
}

// The decisions that no later one overrules or takes back.
function standing() {
  const subject = (it, position) => (isRealignment(it) ? position : `${it.key || it.id} ${it.langs || ""}`);
  const last = new Map();
  for (const [position, it] of allDecisions().entries()) {
    last.delete(subject(it, position));
    last.set(subject(it, position), it);
  }
  const clearsAnother = (it) => it.langs && last.has(`${it.id} `);
  return [...last.values()].filter((it) => it.decision !== "clear" || clearsAnother(it));
}

// As decisions.rs writes it: an apostrophe guards what a spreadsheet would run, or save as a number.
function decisionsFile() {
  const cell = (text = "") => {
    const guarded = text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replace(/^(?='*([=+\-@]|(true|false)$|(?!id:)(?=.*\d).{1,24}$))/iu, "'");
    return guarded.includes('"') ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  const lines = [COLUMNS, ...standing().map((it) => COLUMNS.map((name) => cell(it[name])))];
  return `\ufeff# diglot decisions 2\n${lines.map((cells) => `${cells.join("\t")}\n`).join("")}`;
}

