// The lists for the site's owner.

const FAULTS = {
  missing: "Not translated",
  untranslated: "Left in the source language",
  extra: "Not in the source",
  reworded: "Says something else",
  "numbers-differ": "Numbers differ",
  "code-differs": "Code differs",
};

const ownersList = (name) => corpus.lists.find((list) => list.name === name);

// Adds some of the things to `box`, and gives a button that adds more.
function inParts(box, things, make) {
  const more = element("button", { className: "rest" }, "Show more");
  more.onclick = () => {
    box.append(...things.slice(box.childElementCount, box.childElementCount + STRIDE).map(make));
    more.hidden = box.childElementCount >= things.length;
  };
  more.onclick();
  return more;
}

function table({ columns, rows }) {
  const cell = (words, i) => {
    const [name] = columns[i];
    const side = ["src_text", "trg_text"].indexOf(name);
    const plain = name === "reason" ? (data.meanings[words] ?? words) : words;
    return element("td", {}, name.endsWith("url") ? address(words) : side < 0 ? element("bdi", {}, plain) : text(words, side));
  };
  const head = element("tr", {}, ...columns.map(([name, heading]) => element("th", { scope: "col", className: name }, heading)));
  const body = element("tbody");
  const more = inParts(body, rows, (cells) => element("tr", {}, ...cells.map(cell)));
  return [element("div", { className: "scroll", tabIndex: 0 }, element("table", {}, element("thead", {}, head), body)), more];
}

function lagging({ rows }) {
  const gaps = ownersList("outdated-sentences") ?? { rows: [], file: "the run's folder" };
  const byPages = Map.groupBy(gaps.rows, ([source, target]) => `${source} ${target}`);
  const gap = ([, , fault, ...texts]) =>
    element("div", { className: "gap" }, element("span", { className: "label fate" }, FAULTS[fault] ?? fault), ...SIDES.map((side) => text(texts[side], side)));
  const page = ([source, target, coverage, ...counts]) => {
    const words = ["not translated", "not in the source", "differing"];
    const faults = counts.map((count, i) => count > 0 && `${number(+count)} ${words[i]}`).filter(Boolean).join(", ");
    const bar = element("span", { className: "bar" }, element("i", { className: "kept", style: `width:${100 * coverage}%` }));
    const name = element("span", { className: "label" }, element("span", { className: "address", dir: "ltr" }, target), element("small", { className: "muted" }, faults));
    const figure = element("span", { className: "number" }, `${percent(Math.floor(100 * coverage) / 100, 0)} translated`);
    const made = element("details", {}, element("summary", {}, element("span", { className: "row" }, name, bar, figure)));
    made.ontoggle = () => {
      if (made.childElementCount > 1) return;
      const [own, box] = [byPages.get(`${source} ${target}`) ?? [], element("div")];
      const isCut = own.length < counts.reduce((sum, count) => sum + +count, 0);
      const open = element("a", { href: `#${new URLSearchParams({ corpus: corpus.name, tab: "pages", source, target, near: own[0]?.slice(3).find(Boolean)?.slice(0, 80) ?? "" })}` }, "See the pages side by side");
      const rest = isCut && element("p", { className: "muted" }, `All its sentences are in ${gaps.file}.`);
      made.append(element("div", {}, element("div", { className: "gap" }, element("span"), address(source), address(target)), box, inParts(box, own, gap), rest, element("p", {}, open)));
    };
    return made;
  };
  const box = element("div", { className: "lagging" });
  return [box, inParts(box, rows, page)];
}

// A report that was sent alone has no files beside it, so it makes them from what it holds.
function saver({ file, columns, rows, total }, what) {
  if (data.served) return element("a", { className: "button", href: `./${file}` }, `Save the ${what}`);
  const cell = (words) => words.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replace(/^(?=\s*[=+\-@"])/, "'");
  const lines = () => [columns.map(([name]) => name), ...rows].map((cells) => `${cells.map(cell).join("\t")}\n`);
  const onclick = () => download(file.split("/").at(-1), `\ufeff${lines().join("")}`);
  return element("button", { onclick }, rows.length < total ? `Save the first ${number(rows.length)} of the ${what}` : `Save the ${what}`);
}

function ownersSection(list) {
  const { name, title, meaning, file, rows, total } = list;
  const isOutdated = name === "outdated";
  const heading = element("h2", {}, title, " ", element("span", { className: "muted" }, number(total)));
  const gaps = isOutdated && ownersList("outdated-sentences");
  const savers = gaps ? [saver(list, "pages"), saver(gaps, "sentences")] : [saver(list, "list")];
  const part = rows.length < total && element("span", { className: "muted" }, `The first ${number(rows.length)} are shown. All are in ${file}.`);
  const body = total ? [element("div", { className: "tools" }, ...savers, part), ...(isOutdated ? lagging : table)(list)] : [element("p", {}, "There are none.")];
  const summary = element("summary", {}, heading, element("p", { className: "muted" }, meaning));
  return element("section", {}, element("details", { className: "list", id: `list-${name}` }, summary, element("div", {}, ...body)));
}

function ownersSections() {
  const sections = corpus.lists.filter((list) => list.name !== "outdated-sentences").map(ownersSection);
  const lacking = element("p", { className: "notice" }, "This run has no list of the translations that are out of date. Write the outputs to make it.");
  return data.served && !ownersList("outdated") ? [lacking, ...sections] : sections;
}

