// Searching, by the same rules as search.rs in the review crate.

// Accents, vowel points, hamzas, the tatweel and invisible characters.
const UNSEEN = /[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u200b-\u200f\u202a-\u202e\u2060-\u2069]/;
const TYPED = [
  ["‘’‚ʼ′`", "'"], ["“”„«»", '"'], ["‐‑‒–—−־", "-"], ["œ", "oe"], ["æ", "ae"], ["ß", "ss"], ["ø", "o"],
  ["ł", "l"], ["đ", "d"], ["ı", "i"], ["ς", "σ"], ["ٱ", "ا"], ["ىی", "ي"], ["ة", "ه"], ["ک", "ك"],
];
const foldedLetters = new Map();

// A letter as people type it when they search. Korean syllables stay whole.
function foldLetter(letter) {
  if (!foldedLetters.has(letter)) {
    const parts = [...(/[\uac00-\ud7af]/.test(letter) ? letter : letter.normalize("NFKD")).toLowerCase()];
    const typed = (part) => (UNSEEN.test(part) ? "" : (TYPED.find(([all]) => all.includes(part))?.[1] ?? part));
    foldedLetters.set(letter, parts.map(typed).join(""));
  }
  return foldedLetters.get(letter);
}

const fold = (text) => text.replace(/[^\0-_a-\x7f]/gu, foldLetter).toLowerCase();

// Words, and phrases in quotation marks. A row must have them all.
function termsOf(query = "") {
  const parts = fold(query.normalize()).split('"').map((part) => part.split(/\s+/).filter(Boolean));
  return parts.flatMap((words, i) => (i % 2 ? words.join(" ") : words)).filter(Boolean);
}

// Only such a term is looked for in addresses, or every page under /news/ would be about news.
const isAddress = (term) => /\/|[^. ]\.[^. ]/.test(term);
const hasAddress = (page, term) => isAddress(term) && page.urls.some((url) => fold(url).includes(term));

function hasTerm(row, texts, term) {
  const folded = texts === row.texts ? (row.folded ??= fold(texts.join("\n"))) : fold(texts.join("\n"));
  return folded.includes(term) || row.id === term || row.id === `id:${term}`;
}

// A text as nodes, with the terms marked. A first letter alone would mark half of it.
function marked(text, terms) {
  if (!terms.length) return [text];
  let [folded, starts, start] = ["", [], 0];
  for (const letter of text) {
    folded += foldLetter(letter);
    while (starts.length < folded.length) starts.push(start);
    start += letter.length;
  }
  const spans = [];
  for (const term of terms.filter((it) => !/^[a-z]$/.test(it))) {
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + 1)) {
      spans.push([starts[at], starts[at + term.length] ?? text.length]);
    }
  }
  let [nodes, done] = [[], 0];
  for (const [from, to] of spans.sort(([a], [b]) => a - b)) {
    if (to <= done) continue;
    nodes.push(text.slice(done, from), element("mark", {}, text.slice(Math.max(from, done), to)));
    done = to;
  }
  return [...nodes, text.slice(done)];
}

