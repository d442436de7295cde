// What all the parts use. Crawled text only ever becomes a text node, so it cannot be markup.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share, digits) => `${(100 * Math.max(share, 0)).toFixed(digits)}%`;
const SIDES = [0, 1];

let corpus = data.corpora[0];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Only a web address becomes a link, so none can run a script or open a local file.
function address(url) {
  const link = /^https?:\/\//.test(url) ? { href: url, target: "_blank", tabIndex: -1 } : null;
  return element(link ? "a" : "span", { className: "address", dir: "ltr", title: url, ...link }, url);
}

// By most of the letters. The browser would go by the first, which may be that of a Latin name.
function direction(text) {
  const count = (letters) => text.match(letters)?.length ?? 0;
  return 2 * count(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: name }).click();
}

// A line above the commands, which stays until the next one is given.
function tell(text, isFault = false) {
  Object.assign($("#toast"), { textContent: text, hidden: !text, className: isFault ? "fault" : "" });
}

// Rows and page pairs come as arrays, in the order of views.rs.

const names = (list) => list.split(",").filter(Boolean);

function rowOf([id, source, target, score, flags, dropped, state], page) {
  return { id: `id:${id}`, texts: [source, target], score, flags: names(flags), dropped, state, page };
}

function pageOf([key, site, urls, titles, score, evidence, dropped, size, strays], position) {
  return { key, site, urls, titles, score, evidence: names(evidence), dropped, size, strays, position };
}

