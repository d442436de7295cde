// The store of `diglot review`: the whole run, and decisions that are on disk once it has answered.

async function ask(question, body) {
  const request = { method: "POST", body: JSON.stringify({ corpus: corpus.name, ...body }) };
  const answer = await fetch(`api/${question}`, request).catch(() => {
    throw new Error("diglot review has ended, so this was not done. All that you decided before is on disk.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

// Which state of the log this tab has. The server sends the whole log only if that is not the latest.
let version = null;

async function change(question, decision) {
  const answer = await ask(question, { version, decision });
  const own = { decide: () => [...log, answer.decision], undo: () => log.slice(0, -1) }[question];
  if (answer.log || answer.decision) setLog(answer.log ?? own());
  [version, served.isUnsaved] = [answer.version, answer.isUnwritten];
  return answer.decision;
}

// The server keeps a list as it was first found, so that deciding does not shift the rows to come.
function listed(question, query, read) {
  const list = Math.random().toString();
  return async (from, count) => {
    const { total, things } = await ask(question, { query, list, from, count });
    return { total, things: things.map(read) };
  };
}

const placedRow = ([cells, head, position]) => rowOf(cells, pageOf(head, position));

const served = {
  corpora: data.served?.corpora,
  isUnsaved: false,
  mayLose: () => false,
  saveLabel: () => "Write the outputs",
  choices: () => data.served,
  rows: (query) => listed("rows", query, placedRow),
  sample: () => listed("rows", { fate: "sample", order: "random" }, placedRow),
  pages: (query) => listed("pages", query, ([head, position]) => pageOf(head, position)),

  async page(position) {
    const found = await ask("page", { position });
    const page = found && pageOf(found[0], position);
    return page && { page, rows: found[1].map((cells) => rowOf(cells, page)) };
  },

  sync: () => change("sync"),
  decide: (decision) => change("decide", decision),
  undo: () => change("undo"),

  // The overview and the lists are others now, so the page is loaded again, and does no more until then.
  async save() {
    tell("Writing the outputs…");
    sessionStorage.setItem("written", await ask("write", {}));
    location.reload();
    await new Promise(() => {});
  },
};

const backend = data.served ? served : embedded;

