// What keys and clicks do. Each waits for the one before, so quick typing cannot outrun the disk.

let queue = Promise.resolve();
let waiting = 0;

function enqueue(action) {
  waiting += 1;
  $("main").ariaBusy = true;
  const finish = async () => {
    await showDecisions();
    if (list?.cursor) note({ at: list.cursor.index });
    showCommands();
  };
  const fail = (error) => tell(error.message, true);
  queue = queue.then(action).catch(fail).then(finish).catch(fail).then(() => ($("main").ariaBusy = --waiting > 0));
}

const current = () => list?.cursor?.thing;
const currentRow = () => (current()?.texts ? current() : null);
const canRealign = () => Boolean(data.served && pageRows && currentRow());

// What was undone and can be done again, and the stray sentence that waits for its counterpart.
let undone = [];
let held = null;

// Asks the store for a change, after which the open page pair may have other rows.
async function settle(change) {
  const realignments = () => JSON.stringify(log.filter(isRealignment).map((it) => [it.decision, it.id]));
  const before = realignments();
  const decision = await change();
  if (pageRows && before !== realignments()) {
    hold(null);
    pageRows = (await backend.page(Number(place.page))).rows;
    await list.refresh();
  }
  return decision;
}

async function decide(decision) {
  const made = await settle(() => backend.decide(decision));
  if (made === null) throw new Error("Another tab has changed that row, so this was not done. It is now shown as it stands.");
  undone = [];
}

// A key moves on. A click on a button that is pressed takes the decision back.
async function judge(decision, isClick) {
  const thing = current();
  const verdict = verdictOn(thing);
  const wanted = isClick && verdict === decision ? "clear" : decision;
  // A correction that was rejected comes back with its row.
  const earlier = verdict === "reject" && wanted !== "reject" && thing.texts && beforeRejection(thing);
  if (earlier?.decision === "edit") await decide(earlier);
  else if (verdict !== wanted && !(verdict === "edit" && wanted === "accept")) {
    await decide(thing.texts ? onRows(wanted, [thing], thing.texts) : onPage(wanted, thing));
  }
  if (!isClick) await list.step(1);
}

// An editor stays open for as long as the reader likes, so it does not hold up the queue.
function correct(decision, editor) {
  const [item, row] = [list.cursor, currentRow()];
  const before = textsOf(row);
  const open = (texts) => editor(item, texts).then((after) => enqueue(() => finish(after)));
  const finish = async (after) => {
    tell("");
    if (!after || after.join("\n") === before.join("\n")) return;
    // What was typed must outlive a failure to save it.
    await decide(onRows(decision, [row], after)).catch((error) => {
      if (decision === "edit" && item.isConnected) open(after);
      else if (decision === "edit") error.message += ` You typed: ${after.join(" | ")}`;
      throw error;
    });
  };
  open(before);
}

function merge() {
  const rows = pageRows.slice(list.cursor.index, list.cursor.index + 2);
  return decide(onRows("merge", rows, SIDES.map((side) => joined(...rows.map((row) => textsOf(row)[side])))));
}

function detach() {
  const [source, target] = textsOf(current());
  return decide(onRows("split", [current()], [source, "", "", target]));
}

function hold(item) {
  $(".held")?.classList.remove("held");
  item?.classList.add("held");
  held = item && { row: item.thing, index: item.index };
}

async function pair() {
  const here = { row: current(), index: list.cursor.index };
  const [source, target] = SIDES.map((side) => [here, held].find((it) => it?.row.texts[side]));
  if (!source || !target) {
    hold(list.cursor);
    return tell("Now go to the sentence on the other side that belongs with it, and choose Pair again. Escape cancels.");
  }
  await decide(onRows("pair", [source.row, target.row], [source.row.texts[0], target.row.texts[1]]));
  await list.moveTo(source.index - (target.index < source.index));
}

async function pointAt(decision, verb) {
  const words = [...(decision.source || decision.target)];
  tell(`${verb} ${decision.decision}: ${words.slice(0, 70).join("")}${words.length > 70 ? "…" : ""}`);
  const isIt = (thing) => (thing.key ? thing.key === decision.key : decision.id?.startsWith(thing.id));
  const distance = (index) => Math.abs(index - (list.cursor?.index ?? 0));
  const shown = [list?.head, ...(list?.items ?? [])].filter((item) => item && isIt(item.thing)).map((item) => item.index);
  const places = [...shown, ...(pageRows ?? []).flatMap((row, index) => (isIt(row) ? [index] : []))];
  if (places.length) await list.moveTo(places.sort((a, b) => distance(a) - distance(b))[0]);
}

async function undo() {
  const decision = await settle(() => backend.undo());
  if (!decision) return tell("There is nothing to undo.");
  undone.push(decision);
  await pointAt(decision, "Undid");
}

async function redo() {
  await settle(() => backend.decide(undone.at(-1)));
  await pointAt(undone.pop(), "Redid");
}

// Goes round the page pair to the next row that passes a test.
async function seek(test, lacking, options) {
  const from = list.cursor?.index ?? -1;
  const after = pageRows.findIndex((row, index) => index > from && test(row));
  const at = after < 0 ? pageRows.findIndex(test) : after;
  if (at < 0) tell(lacking);
  else await list.moveTo(at, { block: "center", ...options });
}

function isDoubtful(row) {
  const hasWarning = row.flags.some((flag) => flag.endsWith("-differ") || flag.endsWith("-differs"));
  const isLost = !["", "copy", "no-words", "code"].includes(row.dropped);
  return !verdictOn(row) && !row.flags.includes("boilerplate") && (isLost || (!row.state && (hasWarning || row.score < 800)));
}

function find(options) {
  const terms = termsOf(place.find).filter((term) => !hasAddress(list.head.thing, term));
  const isFound = (row) => terms.every((term) => hasTerm(row, textsOf(row), term));
  return terms.length && seek(isFound, "These pages do not have that.", options);
}

async function open() {
  const [thing, words] = [current(), place.text];
  await go({ tab: "pages", page: (thing.page ?? thing).position, row: thing.id, find: words }, { isOpened: true });
  if (!thing.id) await ((words && (await find(), list.cursor)) || list.moveTo(0));
}

function back() {
  if (held) hold(null);
  else if (history.state?.isOpened) history.back();
  else if (!data.served?.isSingle) return go({ tab: "pages" });
}

async function search() {
  if (!["pages", "sentences"].includes(place.tab)) await goToTab("sentences");
  $("[type=search]", list.frame).select();
  $("[type=search]", list.frame).focus();
}

// Each has its keys, and runs when it `can`. Those with a name are also buttons, where they are `shown`.
const hasList = () => Boolean(list);
const canJudge = () => Boolean(current()) && !(currentRow() && isStray(current()));
const inPage = () => Boolean(pageRows);
const inServedPage = () => Boolean(data.served && pageRows);
const COMMANDS = {
  next: { keys: ["j", "arrowdown"], name: "Next", can: hasList, run: () => list.step(1) },
  previous: { keys: ["k", "arrowup"], name: "Previous", can: hasList, run: () => list.step(-1) },
  doubt: { keys: ["n"], name: "Next doubt", shown: inPage, can: inPage, run: () => seek(isDoubtful, "No row of these pages is in doubt.") },
  accept: { keys: ["a"], name: "Accept", can: canJudge, run: (isClick) => judge("accept", isClick) },
  reject: { keys: ["r"], name: "Reject", can: canJudge, run: (isClick) => judge("reject", isClick) },
  edit: { keys: ["e"], name: "Edit", shown: () => inPage() || place.tab !== "pages", can: currentRow, run: () => correct("edit", editTexts) },
  merge: { keys: ["m"], name: "Merge", title: "Merge with the next row", shown: inServedPage, can: () => canRealign() && list.cursor.index + 1 < list.total, run: merge },
  split: { keys: ["x"], name: "Split", title: "Split into two rows", shown: inServedPage, can: canRealign, run: () => correct("split", splitTexts) },
  detach: { keys: ["d"], name: "Detach", title: "Part the two sides", shown: inServedPage, can: () => canRealign() && !isStray(current()), run: detach },
  pair: { keys: ["p"], name: "Pair", title: "Pair two stray sentences", shown: inServedPage, can: () => canRealign() && isStray(current()), run: pair },
  open: { keys: ["enter"], name: "Open the page", shown: () => !inPage(), can: () => current() && !inPage(), run: open },
  undo: { keys: ["u"], name: "Undo", can: () => true, run: undo },
  redo: { keys: ["y"], name: "Redo", shown: () => undone.length, can: () => undone.length, run: redo },
  back: { keys: ["escape"], can: inPage, run: back },
  save: { keys: ["s"], can: () => true, run: () => backend.save() },
  search: { keys: ["/"], can: () => true, run: search },
};
for (const [i, { dataset }] of $$("[role=tab]").entries()) {
  COMMANDS[dataset.tab] = { keys: [`${i + 1}`], can: () => true, run: () => goToTab(dataset.tab) };
}

// Most of what a reader can do would take an open editor away, with what was typed in it.
function isEditing() {
  if ($(".editing")) tell("First finish the row that is being edited, or cancel that.", true);
  return Boolean($(".editing"));
}

function run(name, isClick) {
  enqueue(() => !isEditing() && COMMANDS[name].can() && (tell(""), COMMANDS[name].run(isClick)));
}

function showCommands() {
  $("#commands").hidden = !list;
  for (const button of $$("#commands button")) {
    const { shown, can } = COMMANDS[button.value];
    Object.assign(button, { hidden: shown && !shown(), disabled: !can() || Boolean($(".editing")) });
  }
  const labels = list?.cursor ? $$(".label[title]", list.cursor).filter((it) => it.title) : [];
  const explained = labels.map((it) => `${it.textContent}: ${it.title}`).join(" · ");
  // The figure at the top is soon out of view.
  const meanings = place.tab === "precision" && list?.cursor?.index > 0 ? $(".figure").textContent : explained;
  Object.assign($("#meanings"), { textContent: meanings, hidden: !meanings });
}

addEventListener("keydown", (event) => {
  const { target } = event;
  // A list of sites is long enough to need its letters. The other lists leave them to the commands.
  if (event.altKey || event.isComposing || target.matches("[name=site], #corpus")) return;
  // On a keyboard of another script, a key goes by its place.
  let key = /^[^\0-\x7f]$/.test(event.key) ? event.code.replace(/^(Key|Digit)/, "").toLowerCase() : event.key.toLowerCase();
  if (target.matches("input")) {
    if (key === "escape") target.blur();
    else if (key === "enter" && target.name === "jump") enqueue(() => list.moveTo(target.valueAsNumber - 1 || 0, { block: "center" }));
    else if (key === "enter" && target.name === "find") enqueue(() => find({ takesFocus: false }));
    else if (key === "arrowdown" && target.name === "find") enqueue(() => list.step(0));
    else if (key === "enter" || (key === "arrowdown" && target.type === "search")) run("next");
    return;
  }
  if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "y" : "u", s: "s" }[key];
  // These keys have their usual work to do elsewhere.
  if ((key === "enter" && target.matches("button, a, summary, select")) || (key?.startsWith("arrow") && !target.closest(".item"))) return;
  const name = Object.keys(COMMANDS).find((name) => COMMANDS[name].keys.includes(key));
  if (name) (event.preventDefault(), run(name));
});

function pointTo(item) {
  if (item && item !== list?.cursor) enqueue(() => item.isConnected && list?.point(item));
}

// The focus also moves when a command moves it, and by then the cursor is there.
addEventListener("focusin", ({ target }) => pointTo(target.closest?.(".item")));

addEventListener("click", ({ target }) => {
  const [item, button] = [target.closest(".item"), target.closest("button")];
  pointTo(item);
  if (button?.value in COMMANDS) run(button.value, Boolean(item));
  else if (button?.dataset.tab) run(button.dataset.tab);
  else if (button?.id in COMMANDS) run(button.id);
  else if (button?.matches(".more, .earlier")) enqueue(() => list.extend(button.matches(".more") ? 1 : -1));
  else if (item?.matches(".page") && !target.matches("a") && getSelection().isCollapsed) run("open");
});

addEventListener("dblclick", ({ target }) => target.closest(".item:not(.page) .text") && run("edit"));

// Typing is answered once for all the keys that came while the last answer was on its way.
addEventListener("input", ({ target }) => {
  if (target.closest("#corpus, .tools") && isEditing()) {
    target.value = target.id === "corpus" ? corpus.name : (place[target.name] ?? "");
  } else if (target.id === "corpus") {
    if (data.served) location.assign(`?corpus=${target.value}${hashOf({ tab: place.tab })}`);
    else enqueue(() => go({ tab: place.tab, corpus: target.value }));
  } else if (target.closest(".tools")) {
    enqueue(async () => {
      if ((place[target.name] ?? "") === target.value) return;
      place[target.name] = target.value;
      if (target.name === "find") {
        list.cursor?.classList.remove("current");
        list.cursor = null;
        tell("");
        return find({ takesFocus: false });
      }
      history.replaceState(history.state, "", hashOf({ ...place, at: "" }));
      await render();
    });
  }
});

const nearEnd = new IntersectionObserver((ends) => ends.some((it) => it.isIntersecting) && enqueue(() => list && list.to < list.total && list.extend(1)), { rootMargin: "600px" });
const sync = () => enqueue(() => settle(() => backend.sync()));

addEventListener("popstate", () => {
  if (isEditing()) return history.pushState({ isOpened: Boolean(pageRows) }, "", hashOf(place));
  pause = clearTimeout(pause) ?? null;
  enqueue(() => (hold(null), render()));
});
addEventListener("focus", sync);
addEventListener("storage", sync);
addEventListener("beforeunload", (event) => (backend.mayLose() || $(".editing")) && event.preventDefault());

for (const [value, { keys, name, title = "" }] of Object.entries(COMMANDS)) {
  const key = keys[0] === "enter" ? "↵" : keys[0].toUpperCase();
  if (name) $("#commands").append(element("button", { value, title, ariaLabel: name, onmousedown: (event) => event.preventDefault() }, element("kbd", {}, key), name));
}
$$(".more").forEach((end) => nearEnd.observe(end));
if (data.served?.isSingle) $("[data-tab=pages]").textContent = "Side by side";
setOptions($("#corpus"), backend.corpora.map((name) => [name]));
if (data.served && sessionStorage.getItem("written")) {
  tell(sessionStorage.getItem("written"));
  sessionStorage.removeItem("written");
}
enqueue(async () => (await backend.sync(), render()));
