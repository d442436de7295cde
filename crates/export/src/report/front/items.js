// Items: two texts or two pages side by side, with the link between them.

function text(words, side, terms = []) {
  return element("div", { className: "text", dir: direction(words), lang: corpus.langs[side] }, ...marked(words, terms));
}

const label = (name, kind = "") => name && element("span", { className: `label ${kind}`, title: data.meanings[name] ?? "" }, name);

function buttons(verdict, commands) {
  const signs = { accept: "✓", reject: "✕", edit: "✎" };
  const button = (value) =>
    element("button", { value, title: value, ariaLabel: value, tabIndex: -1, ariaPressed: String(value === verdict) }, signs[value]);
  return element("div", { className: "buttons" }, ...commands.map(button));
}

// An item draws itself anew whenever what `look` gives has changed.
function item(thing, look, draw) {
  const made = element("div", { className: "item", tabIndex: 0, thing });
  let drawn;
  made.paint = () => {
    const now = look();
    if (drawn === JSON.stringify(now) || made.classList.contains("editing")) return;
    drawn = JSON.stringify(now);
    made.dataset.decision = now.verdict;
    made.classList.toggle("dropped", Boolean(now.fate));
    made.replaceChildren(...draw(now));
  };
  made.paint();
  return made;
}

function link(score, ...labels) {
  return element("div", { className: "link" }, score !== null && element("b", {}, (score / 1000).toFixed(2)), ...labels);
}

// Where it `isBlind`, nothing shows that would sway the judge.
function rowItem(row, { terms = () => [], hasAddresses, isBlind }) {
  const look = () => ({ verdict: verdictOn(row), fate: isBlind ? "" : rowFate(row), texts: textsOf(row), terms: terms() });
  return item(row, look, ({ verdict, fate, texts, terms }) => {
    const side = (i) => element("div", { className: texts[i] ? "side" : "side blank" }, text(texts[i], i, terms), hasAddresses && address(row.page.urls[i]));
    const done = verdict === "edit" ? "edited" : row.state && "realigned";
    const notes = isBlind ? [] : [label(fate, "fate"), ...(isStray(row) ? [] : row.flags.map((flag) => label(flag)))];
    const score = isBlind || isStray(row) || isCorrected(row) ? null : row.score;
    const middle = link(score, label(done, "done"), ...notes);
    return [side(0), middle, side(1), buttons(verdict, isStray(row) ? ["edit"] : ["accept", "reject", "edit"])];
  });
}

function pageItem(page) {
  const made = item(page, () => ({ verdict: verdictOn(page), fate: pageFate(page) }), ({ verdict, fate }) => {
    const side = (i) => element("div", { className: "side" }, text(page.titles[i], i), address(page.urls[i]));
    const size = element("span", {}, counted(page.size, "row"));
    const strays = page.strays > 0 && element("span", {}, `${number(page.strays)} unmatched`);
    const evidence = element("span", { title: "What paired the pages" }, page.evidence.join(" + "));
    return [side(0), link(page.score, label(fate, "fate"), evidence, size, strays), side(1), buttons(verdict, ["accept", "reject"])];
  });
  made.classList.add("page");
  return made;
}

