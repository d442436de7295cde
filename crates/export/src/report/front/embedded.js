// The store of a report that stands alone: its samples, and decisions in the browser's storage.
// It answers as served.js does.

const unpacked = new Map();

function samples() {
  if (!unpacked.has(corpus)) {
    const pages = corpus.pages.map(([head], position) => pageOf(head, position));
    const rows = corpus.rows.map(([cells, page]) => rowOf(cells, pages[page]));
    corpus.pages.forEach(([, own], position) => (pages[position].rows = own?.map((at) => rows[at])));
    const whole = pages.filter((page) => page.rows);
    whole.flatMap((page) => page.rows).forEach((row, place) => (row.place ??= place));
    unpacked.set(corpus, { pages, whole, rows });
  }
  return unpacked.get(corpus);
}

function passes(thing, { fate, site, min, max }, dropped) {
  const verdict = thing.texts && isCorrected(thing) && verdictOn(thing) !== "reject" ? "edit" : verdictOn(thing);
  const fates = ["", dropped ? "dropped" : "written", dropped, verdict || "undecided"];
  const isInRange = thing.score >= 1000 * (min || 0) && thing.score <= 1000 * (max || 1);
  return fates.includes(fate ?? "") && isInRange && (!site || site === (thing.page ?? thing).site);
}

function sorted(things, order, keys) {
  const key = { low: (it) => it.score, high: (it) => -it.score, ...keys }[order || "doubt"];
  return things.map((it) => [key(it), it]).sort(([a], [b]) => (a > b) - (a < b)).map(([, it]) => it);
}

const inMemory = (things, about) => async (from, count) => ({ total: things.length, things: things.slice(from, from + count), about });

// Storage may be forbidden or full. The decisions then last only as long as the tab.
let isStored = true;

function stored() {
  try {
    return isStored ? (JSON.parse(localStorage.getItem(data.key)) ?? { log: [] }) : { log, isUnsaved: embedded.isUnsaved };
  } catch {
    return { log };
  }
}

function store(decisions, isUnsaved) {
  setLog(decisions);
  embedded.isUnsaved = isUnsaved;
  try {
    localStorage.setItem(data.key, JSON.stringify({ log, isUnsaved }));
  } catch {
    isStored = false;
  }
}

const embedded = {
  corpora: data.corpora.map(({ name }) => name),
  isUnsaved: false,
  mayLose: () => !isStored && embedded.isUnsaved,
  saveLabel: () => (standing().length || embedded.isUnsaved ? `Save ${counted(standing().length, "decision")}` : ""),

  choices() {
    const { pages, rows } = samples();
    const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
    const [sites, flags] = [pages.map((it) => it.site), rows.flatMap((it) => it.flags)].map(distinct);
    return { sites, flags, reasons: distinct(rows.map((it) => it.dropped)) };
  },

  rows(query) {
    const terms = termsOf(query.text);
    const { whole, rows } = samples();
    const onPages = new Map(terms.map((term) => [term, new Set(whole.filter((it) => hasAddress(it, term)).flatMap((it) => it.rows))]));
    const has = (row, term) => hasTerm(row, textsOf(row), term) || hasAddress(row.page, term) || onPages.get(term).has(row);
    const isWanted = (row) => row.state !== "replaced" && (!query.flag || row.flags.includes(query.flag)) && passes(row, query, rowFate(row));
    const doubt = (row) => Math.abs(row.score - corpus.threshold) + (["", "low-score"].includes(row.dropped) ? 0 : 1000);
    const found = rows.filter((row) => isWanted(row) && terms.every((term) => has(row, term)));
    const isPart = corpus.drawn < corpus.pairCount && whole.length < corpus.pageCount;
    const about = isPart && `This report holds a sample of the run's ${number(corpus.pairCount)} sentence pairs; diglot review has them all.`;
    return inMemory(sorted(found, query.order, { doubt, random: (it) => it.id, page: (it) => it.place ?? Infinity }), about);
  },

  sample: () => inMemory(samples().rows.slice(0, corpus.drawn).filter((row) => !row.dropped && !row.page.dropped)),

  pages(query) {
    const { whole } = samples();
    const has = (page) => {
      const rest = termsOf(query.text).filter((term) => !hasAddress(page, term));
      return !rest.length || page.rows.some((row) => rest.every((term) => hasTerm(row, textsOf(row), term)));
    };
    const found = whole.filter((page) => passes(page, query, pageFate(page)) && has(page));
    const about = whole.length < corpus.pageCount && `This report holds the ${number(whole.length)} most doubtful of ${number(corpus.pageCount)}; diglot review has them all.`;
    return inMemory(sorted(found, query.order, { doubt: (it) => it.position, page: (it) => it.urls[0] }), about);
  },

  async page(position) {
    const page = samples().pages[position];
    return page && { page, rows: page.rows?.map((row) => ({ ...row, page })) };
  },

  // Another tab may have decided since, so each of these starts from what is stored.
  async sync() {
    const { log: decisions, isUnsaved } = stored();
    setLog(decisions);
    embedded.isUnsaved = Boolean(isUnsaved);
  },

  async decide(decision) {
    store([...stored().log, decision], true);
  },

  async undo() {
    const decisions = stored().log;
    if (decisions.length) store(decisions.slice(0, -1), true);
    return decisions.at(-1);
  },

  async save() {
    store(stored().log, false);
    download("decisions.tsv", decisionsFile());
    const earlier = data.decisions ? "" : " Your earlier decisions are not in it, so give their file first.";
    tell(`Run the same command with --decisions and the saved file, decisions.tsv.${earlier}`);
  },
};

