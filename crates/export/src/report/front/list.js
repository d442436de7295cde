// A window on a list of any length, with a cursor. It grows as the reader nears either end.

const STRIDE = 100;

class List {
  cursor = null;
  from = 0;
  total = 0;

  // `source` gives some of the things, and `make` the item of one. A `head` stands before the first.
  constructor(frame, noun, source, make, head) {
    Object.assign(this, { frame, noun, source, make, head, box: $("div.list", frame) });
    if (head) head.index = -1;
  }

  get items() {
    return [...this.box.children];
  }

  get to() {
    return this.from + this.box.childElementCount;
  }

  async fetch(from, count) {
    const { total, things, about } = await this.source(from, count);
    this.total = total;
    const size = total ? `${counted(total, this.noun)}.` : `No ${this.noun}s.`;
    $(".about", this.frame).textContent = [size, about].filter(Boolean).join(" ");
    return things.map((thing, i) => Object.assign(this.make(thing), { index: from + i }));
  }

  async show(from, count = STRIDE) {
    const items = await this.fetch(from, count);
    if (from > 0 && !items.length) return this.show(Math.max(0, this.total - STRIDE));
    [this.from, this.cursor] = [from, null];
    this.box.replaceChildren(...items);
    this.showEnds();
  }

  async extend(step) {
    const from = step > 0 ? this.to : Math.max(0, this.from - STRIDE);
    const items = await this.fetch(from, step > 0 ? STRIDE : this.from - from);
    this.box[step > 0 ? "append" : "prepend"](...items);
    this.from = Math.min(this.from, from);
    this.showEnds();
  }

  showEnds() {
    $(".earlier", this.frame).hidden = this.from === 0;
    $(".more", this.frame).hidden = this.to >= this.total;
    $(".jump", this.frame).hidden = this.total <= STRIDE;
  }

  // The same window of things that have changed, with nothing moved on the screen.
  async refresh() {
    const [at, top] = [this.cursor?.index, scrollY];
    await this.show(this.from, Math.max(STRIDE, this.to - this.from + 1));
    scrollTo(scrollX, top);
    if (at !== undefined) await this.moveTo(at);
  }

  // Puts the cursor on the thing at this position, or on the nearest.
  async moveTo(wanted, { block = "nearest", takesFocus = true } = {}) {
    const at = Math.max(this.head ? -1 : 0, Math.min(wanted, this.total - 1));
    if (at >= 0 && (at < this.from - 1 || at > this.to)) await this.show(Math.max(0, at - STRIDE / 2));
    else if (at >= 0 && at < this.from) await this.extend(-1);
    else if (at >= this.to && at < this.total) await this.extend(1);
    const item = at < 0 ? this.head : this.box.children[at - this.from];
    if (!item) return;
    this.point(item);
    if (takesFocus) item.focus({ preventScroll: true });
    item.scrollIntoView({ block });
  }

  point(item) {
    this.cursor?.classList.remove("current");
    this.cursor = item;
    item.classList.add("current");
  }

  // Without a cursor, the first step lands on the first item in view.
  step(by) {
    const isInView = (item) => item.getBoundingClientRect().top >= $("nav").offsetHeight;
    return this.moveTo(this.cursor ? this.cursor.index + by : (this.items.find(isInView)?.index ?? 0));
  }

  paint() {
    for (const item of [this.head, ...this.items]) item?.paint();
  }
}

