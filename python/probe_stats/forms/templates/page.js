const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { items, say } = data;
const fill = (words, values) => words.replace(/\{(\w+)\}/g, (_, key) => values[key]);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

let toastTimer;
function toast(message, isWarning = false) {
  Object.assign($("toast"), { textContent: message, className: isWarning ? "warning" : "", hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 1500 + 80 * message.length);
}

// Each answer is stored under its own code, so two tabs never overwrite each other's work, and a
// page exported again finds it. What the browser refuses to store is held in `unkept`.
const unkept = new Map();
const store = {
  get(key) {
    if (unkept.has(key)) return unkept.get(key);
    try {
      return JSON.parse(localStorage.getItem(`probe-stats:${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`probe-stats:${key}`, JSON.stringify(value));
      unkept.delete(key);
    } catch {
      unkept.set(key, value);
    }
    $("not-kept").hidden = !unkept.size;
  },
};

// A spreadsheet would run a cell that starts like a formula; the importer takes the mark off.
function csvText(rows) {
  const cell = (value) => `"${String(value).replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  return `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
}

function csvRows(text) {
  const rows = [[]];
  for (const [, inQuotes, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g)) {
    rows.at(-1).push((inQuotes?.replaceAll('""', '"') ?? bare).replace(/^'(?='*[=+\-@\t\r])/, ""));
    if (end !== ",") rows.push([]);
  }
  const [header, ...body] = rows;
  return body.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i] ?? ""])));
}

// What both forms do: move between texts, keep answers, and save and load the results file.
// A form gives `show()`, `state(answer)`, `row(item, answer)`, `answer(row)` and `key(event)`.
const pageKey = `page:${items[0].code}:${items.length}`;
const page = {
  index: 0,
  form: null,
  get item() { return items[this.index]; },
  get answer() { return this.answerTo(this.item); },
  answerTo: (item) => store.get(item.code) ?? {},
  isDone(item) { return !["", "draft"].includes(this.form.state(this.answerTo(item))); },

  update(changes) {
    store.set(this.item.code, { ...this.answer, ...changes, at: new Date().toISOString() });
    this.tally();
  },

  go(index) {
    this.index = Math.max(0, Math.min(items.length - 1, index));
    store.set(pageKey, this.index);
    $("position").textContent = fill(say.position, { n: this.index + 1, total: items.length });
    $("previous").disabled = this.index === 0;
    $("next").disabled = this.index === items.length - 1;
    $("reading").scrollTo(0, 0);
    window.scrollTo(0, 0);
    this.form.show();
    this.tally();
  },

  goToOpen() {
    const ahead = items.map((_, step) => (this.index + 1 + step) % items.length);
    this.go(ahead.find((index) => !this.isDone(items[index])) ?? this.index + 1);
  },

  tally() {
    const answers = items.map(this.answerTo);
    const done = items.filter((item) => this.isDone(item)).length;
    const latest = answers.map((answer) => answer.at ?? "").sort().at(-1);
    const isFiled = latest === (store.get(`${pageKey}:filed`) ?? "");
    [...$("overview").children].forEach((button, index) => {
      button.className = this.form.state(answers[index]);
      button.setAttribute("aria-current", index === this.index);
    });
    Object.assign($("bar"), { max: items.length, value: done });
    $("progress").textContent = fill(say.progress, { done, total: items.length });
    $("kept").textContent = !latest ? "" : isFiled ? say.filed : unkept.size ? "" : say.kept;
    $("finished").hidden = done < items.length || isFiled;
    return { done, latest, isFiled };
  },

  save() {
    const rows = items.map((item) => {
      const answer = this.answerTo(item);
      return { code: item.code, ...this.form.row(item, answer), answered_at: answer.at ?? "" };
    });
    const { done, latest } = this.tally();
    const text = csvText([Object.keys(rows[0]), ...rows.map(Object.values)]);
    const name = `${data.name}-${say.result}-${done}of${items.length}.csv`;
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    Object.assign(element("a", ""), { href, download: name }).click();
    store.set(`${pageKey}:filed`, latest);
    this.tally();
    toast(fill(say.saved, { name, done, total: items.length }));
  },

  async load(file) {
    const codes = new Set(items.map((item) => item.code));
    const rows = csvRows(await file.text()).filter((row) => codes.has(row.code) && row.answered_at);
    if (!rows.length) return toast(say.wrong_file, true);
    const newer = rows.filter((row) => row.answered_at > (store.get(row.code)?.at ?? ""));
    for (const row of newer) store.set(row.code, { ...this.form.answer(row), at: row.answered_at });
    this.go(this.index);
    toast(fill(say.loaded, { n: newer.length }));
  },

  start(form) {
    this.form = form;
    items.forEach((_, index) => {
      const button = element("button", "", index + 1);
      $("overview").append(Object.assign(button, { tabIndex: -1, onclick: () => this.go(index) }));
    });
    $("previous").onclick = () => this.go(this.index - 1);
    $("next").onclick = () => this.go(this.index + 1);
    $("help").onclick = () => $("guide").showModal();
    $("guide").onclose = () => form.show();
    $("save").onclick = () => this.save();
    $("load").onclick = () => $("file").click();
    $("file").onchange = ({ target }) => this.load(target.files[0]).finally(() => (target.value = ""));
    addEventListener("keydown", (event) => {
      if (event.isComposing || event.keyCode === 229) return; // the input method's own keys
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
        event.preventDefault();
        if (!event.repeat) this.save();
      } else if (!$("guide").open && form.key(event)) event.preventDefault();
    });
    addEventListener("storage", ({ key }) => {
      if (key === `probe-stats:${this.item.code}`) form.show();
      this.tally();
    });
    addEventListener("beforeunload", (event) => {
      const { done, isFiled } = this.tally();
      if (!isFiled && (unkept.size || done === items.length)) event.preventDefault();
    });
    const last = store.get(pageKey);
    this.go(last ?? 0);
    if (last === null) $("guide").showModal();
  },
};
