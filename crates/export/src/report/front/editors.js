// Editing and splitting, in the place of a row. Each gives the new texts, or nothing if it is left.

// `read` gives what to submit, or else says what is lacking.
function openEditor(item, fields, hint, read) {
  const { promise, resolve } = Promise.withResolvers();
  const shown = [...item.children];
  const close = (texts) => {
    item.classList.remove("editing");
    item.replaceChildren(...shown);
    item.focus({ preventScroll: true });
    resolve(texts);
  };
  const submit = () => {
    const texts = read();
    if (typeof texts === "string") tell(texts, true);
    else close(texts);
  };
  const done = element("button", { className: "primary", onclick: submit }, "Done");
  const cancel = element("button", { onclick: () => close() }, "Cancel");
  const form = element("div", { className: "editor" }, ...fields, element("div", { className: "hint" }, element("span", { className: "muted" }, hint), cancel, done));
  form.onclick = form.ondblclick = (event) => event.stopPropagation();
  form.onkeydown = (event) => {
    event.stopPropagation();
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && fields.includes(event.target)) (event.preventDefault(), submit());
  };
  item.classList.add("editing");
  item.replaceChildren(form);
  form.scrollIntoView({ block: "nearest" });
  return promise;
}

function editTexts(item, texts) {
  const field = (side) => {
    const dir = texts[side] ? direction(texts[side]) : "auto";
    const made = element("textarea", { value: texts[side], dir, lang: corpus.langs[side], ariaLabel: ["Source", "Translation"][side], rows: 1 });
    made.oninput = () => ((made.style.height = "0"), (made.style.height = `${made.scrollHeight + 2}px`));
    return made;
  };
  const fields = SIDES.map(field);
  const result = openEditor(item, fields, "Enter saves, Escape cancels, Tab changes sides.", () => {
    const edited = fields.map(({ value }) => value.replace(/[ \p{Cc}\u2028\u2029]+/gu, " ").trim());
    return edited.includes("") ? "A pair needs a text on both sides." : edited;
  });
  fields.forEach((it) => it.oninput());
  const first = fields[texts[0] ? 1 : 0];
  first.focus();
  first.setSelectionRange(first.value.length, first.value.length);
  return result;
}

const startsOf = (text, side, granularity) => [...new Intl.Segmenter(corpus.langs[side], { granularity }).segment(text)];

// A text with a cut that can be moved from word to word. `cut` is where its second part starts.
function cutter(text, side) {
  const sentences = startsOf(text, side, "sentence").map((it) => it.index);
  const isStart = ({ index, segment, isWordLike }) =>
    segment.trim() && (text[index - 1] === " " || (isWordLike && !/[\p{Ps}\p{Pi}\0-\u036f’]/u.test(text[index - 1])));
  const words = startsOf(text, side, "word").filter((it) => it.index && isStart(it)).map((it) => it.index);
  const stops = [...new Set([0, ...sentences, ...words, text.length])].sort((a, b) => a - b);
  const made = element("div", { className: "cutter", tabIndex: 0, role: "slider", dir: direction(text), lang: corpus.langs[side] });
  const spans = stops.map((start, i) => element("span", { onclick: () => made.setCut(start) }, text.slice(start, stops[i + 1])));
  made.append(...spans);
  made.setCut = (cut) => {
    Object.assign(made, { cut, ariaValueNow: cut, ariaValueMax: text.length, ariaLabel: `Cut before: ${text.slice(cut)}` });
    spans.forEach((span, i) => (span.className = stops[i] === cut ? "second cut" : stops[i] > cut ? "second" : ""));
  };
  made.onkeydown = (event) => {
    const after = (places) => places.find((it) => it > made.cut) ?? text.length;
    const before = (places) => places.findLast((it) => it < made.cut) ?? 0;
    const [left, right] = made.dir === "rtl" ? [after, before] : [before, after];
    const cut = { ArrowLeft: left(stops), ArrowRight: right(stops), ArrowUp: before(sentences), ArrowDown: after(sentences), Home: 0, End: text.length }[event.key];
    if (cut !== undefined) (event.preventDefault(), made.setCut(cut));
  };
  made.setCut(sentences[1] ?? text.length);
  return made;
}

function splitTexts(item, texts) {
  const fields = SIDES.map((side) => cutter(texts[side], side));
  const hint = "Click the first word of the second row on each side, or move the cut with the arrows. Enter splits.";
  const result = openEditor(item, fields, hint, () => {
    const parts = [SIDES.map((i) => texts[i].slice(0, fields[i].cut).trim()), SIDES.map((i) => texts[i].slice(fields[i].cut).trim())];
    return parts.some((part) => !part.join("")) ? "Move a cut, so that each of the two rows has some text." : parts.flat();
  });
  fields[texts[0] ? 0 : 1].focus();
  return result;
}

// Chinese and Japanese put no space between sentences.
function joined(first, second) {
  const isClose = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uff65]$/.test(first);
  return [first, second].filter(Boolean).join(isClose ? "" : " ");
}

