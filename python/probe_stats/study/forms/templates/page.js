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
const stored = (key) => ["probe-stats", data.storage, key].filter(Boolean).join(":");
const store = {
  get(key) {
    if (unkept.has(key)) return unkept.get(key);
    try {
      return JSON.parse(localStorage.getItem(stored(key)));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(stored(key), JSON.stringify(value));
      unkept.delete(key);
    } catch {
      unkept.set(key, value);
    }
    $("not-kept").hidden = !unkept.size || Boolean(data.served);
  },
};

// A spreadsheet would run a cell that starts like a formula; the importer takes the mark off.
function csvText(records) {
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  const cell = (value) => `"${String(value).replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  return `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
}

// Excel on a Chinese computer saves a .csv file as GBK.
async function fileText(file) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("gb18030").decode(bytes);
  }
}

// A history lists the answers to one text that have left the page, oldest first. The import takes
// an answer whose history holds that of the record, so no clock has to be right.
const THEN = ">";
const leadsTo = (earlier, later) => later.reduce((n, mark) => n + (mark === earlier[n]), 0) === earlier.length;

function fingerprint(value) {
  const text = JSON.stringify(value);
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 16777619) + text.charCodeAt(i)) | 0;
  return `${text.length}:${hash}`;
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
// A form gives `show()`, `state(answer)`, `row(item, answer)`, `answer(row)`, `key(event)` and
// `mark(answer)`, which stands for the answer in a history, and is empty if nothing is decided.
// It may give `settle()`, run before a move or a save, `loaded(rows)`, run after a load, and
// `keepsPlace()`, true if the text moved to is on the screen already.
const pageKey = `page:${items[0].code}:${items.length}`;
const page = {
  index: 0,
  form: null,
  offered: null, // the fingerprint of the last download
  get item() { return items[this.index]; },
  get answer() { return this.answerTo(this.item); },
  recorded: {}, // the study's answers by code. Only an answer that was given here has a time, `at`

  // The browser's answer counts only if it was given with knowledge of the study's, and is not the
  // one whose time the study gives as `refused`.
  answerTo({ code }) {
    const [own, recorded] = [store.get(code), page.recorded[code] ?? {}];
    const isRefused = recorded.refused && recorded.refused === own?.at;
    return own && !isRefused && leadsTo(recorded.history ?? [], own.history ?? []) ? own : recorded;
  },

  take(answers = {}) {
    for (const [code, answer] of Object.entries(answers)) this.recorded[code] = { ...answer, filed: this.said(answer) };
  },

  counts(answer) { return !["", "draft"].includes(this.form.state(answer)); },
  isDone(item) { return this.counts(this.answerTo(item)); },

  said(answer) {
    return fingerprint([this.form.mark(answer), answer.note ?? "", Boolean(answer.seen), answer.failed ?? []]);
  },

  // `filed` is what the answer said when its history last grew.
  historyOf(answer) {
    const [mark, history] = [this.form.mark(answer), answer.history ?? []];
    return mark && answer.filed !== this.said(answer) ? [...history, mark] : history;
  },

  update(changes, item = this.item) {
    store.set(item.code, { ...this.answerTo(item), ...changes, at: new Date().toISOString() });
    this.tally();
  },

  go(index) {
    this.form.settle?.();
    this.index = Math.max(0, Math.min(items.length - 1, index));
    store.set(pageKey, this.index);
    $("position").textContent = fill(say.position, { n: this.index + 1, total: items.length });
    $("previous").disabled = this.index === 0;
    $("next").disabled = this.index === items.length - 1;
    if (!this.form.keepsPlace?.()) $("reading").scrollTo(0, 0);
    window.scrollTo(0, 0);
    this.form.show();
    this.tally();
  },

  goToOpen() {
    const ahead = items.map((_, step) => (this.index + 1 + step) % items.length);
    this.go(ahead.find((index) => !this.isDone(items[index])) ?? this.index + 1);
  },

  rows(answers = items.map(this.answerTo)) {
    return items.map((item, index) => {
      const answer = answers[index].at ? answers[index] : {};
      const history = this.historyOf(answer).join(THEN);
      return { code: item.code, ...this.form.row(item, answer), answered_at: answer.at ?? "", history };
    });
  },

  // The rows as they leave the page. Any later change is a correction of them.
  release() {
    for (const item of items) {
      const answer = this.answerTo(item);
      const filed = this.said(answer);
      if (answer.at && answer.filed !== filed) store.set(item.code, { ...answer, history: this.historyOf(answer), filed });
    }
    return this.rows();
  },

  tally() {
    const answers = items.map(this.answerTo);
    const done = answers.filter((answer) => this.counts(answer)).length;
    const isBlank = !answers.some((answer) => answer.at);
    const mark = fingerprint(this.rows(answers));
    const isFiled = isBlank || (!post.url && mark === store.get(`${pageKey}:filed`));
    [...$("overview").children].forEach((button, index) => {
      button.className = this.form.state(answers[index]);
      button.setAttribute("aria-current", index === this.index);
    });
    Object.assign($("bar"), { max: items.length, value: done });
    $("progress").textContent = fill(say.progress, { done, total: items.length });
    const [filed, unfiled] = post.url ? [say.posted, say.unposted] : [say.filed, unkept.size ? "" : say.kept];
    $("kept").textContent = isBlank && !post.url ? "" : isFiled ? filed : unfiled;
    $("offered").hidden = isFiled || mark !== this.offered;
    $("finished").textContent = post.url ? say.all_posted : say.finished;
    $("finished").hidden = done < items.length || (post.url ? !isFiled : isFiled || mark === this.offered);
    if (post.url && !isBlank) post.soon(mark);
    return { done, isFiled };
  },

  save() {
    this.form.settle?.();
    return post.url ? post.send() : this.download();
  },

  // A page is never told whether its download was allowed, so it asks.
  download() {
    const rows = this.release();
    this.offered = fingerprint(rows);
    store.set(`${pageKey}:filed`, null);
    const { done } = this.tally();
    const text = csvText(rows);
    const name = `${data.name}-${say.result}-${done}of${items.length}.csv`;
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    Object.assign(element("a", ""), { href, download: name }).click();
    $("as-text").value = text.slice(1); // without the byte order mark
    $("offer").textContent = fill(say.saved, { name, done, total: items.length });
    window.scrollTo(0, 0);
  },

  // What this page's answer becomes beside a file's: `answer`, if any, and whether to `ask` first.
  weigh(own, row) {
    const loaded = { ...this.form.answer(row), at: row.answered_at, history: row.history ? row.history.split(THEN) : [] };
    const mark = this.form.mark(loaded);
    if (mark === loaded.history.at(-1)) loaded.filed = this.said(loaded);
    if (!this.form.mark(own)) {
      const [note, draft] = [loaded.note || own.note, loaded.draft || own.draft];
      const typed = Object.fromEntries(Object.entries(own).filter(([, value]) => value));
      return { answer: mark ? { ...loaded, note, draft } : { ...loaded, ...typed } };
    }
    const [ours, theirs] = [this.historyOf(own), this.historyOf(loaded)];
    if (!mark || leadsTo(theirs, ours)) return {};
    if (leadsTo(ours, theirs)) return { answer: loaded };
    const ask = this.counts(own) && this.said(loaded) !== this.said(own);
    return { answer: { ...loaded, history: [...ours, ...theirs], filed: this.said(loaded) }, ask };
  },

  async load(file) {
    const codes = new Set(items.map((item) => item.code));
    const rows = csvRows(await fileText(file)).filter((row) => codes.has(row.code) && row.answered_at);
    if (!rows.length) return toast(say.wrong_file, true);
    this.form.settle?.();
    const weighed = rows.map((row) => ({ code: row.code, ...this.weigh(this.answerTo(row), row) }));
    const asked = weighed.filter(({ ask }) => ask).map(({ code }) => [...codes].indexOf(code) + 1);
    const replaces = asked.length && confirm(fill(say.ask_replace, { n: asked.join(", ") }));
    const taken = weighed.filter(({ answer, ask }) => answer && (replaces || !ask));
    for (const { code, answer } of taken) store.set(code, answer);
    this.form.loaded?.(rows);
    const open = items.findIndex((item) => !this.isDone(item));
    this.go(open < 0 ? this.index : open);
    if (open < 0) $("reading").focus({ preventScroll: true });
    toast(fill(say.loaded, { n: taken.length }));
  },

  showGuide() {
    $("guide").showModal();
    $("guide").scrollTo(0, 0);
  },

  start(form) {
    this.form = form;
    this.take(data.answers);
    post.start();
    items.forEach((_, index) => {
      const button = element("button", "", index + 1);
      $("overview").append(Object.assign(button, { tabIndex: -1, onclick: () => this.go(index) }));
    });
    $("previous").onclick = () => this.go(this.index - 1);
    $("next").onclick = () => this.go(this.index + 1);
    $("help").onclick = () => this.showGuide();
    $("guide").onclose = () => form.show();
    $("save").onclick = () => this.save();
    $("have-file").onclick = () => {
      store.set(`${pageKey}:filed`, this.offered);
      this.offered = null;
      this.tally();
    };
    $("copy").onclick = () => ($("as-text").select(), document.execCommand("copy") && toast(say.copied));
    $("load").onclick = () => $("file").click();
    $("file").onchange = ({ target }) => this.load(target.files[0]).finally(() => (target.value = ""));
    addEventListener("keydown", (event) => {
      if (event.isComposing || event.keyCode === 229) return; // the input method's own keys
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
        event.preventDefault();
        if (!event.repeat) this.save();
      } else if (!$("guide").open && event.target !== $("as-text") && form.key(event)) event.preventDefault();
    });
    addEventListener("storage", ({ key }) => {
      if (key === stored(this.item.code)) form.show();
      this.tally();
    });
    addEventListener("beforeunload", (event) => {
      const { done, isFiled } = this.tally();
      if (!isFiled && (post.url || unkept.size || done === items.length)) event.preventDefault();
    });
    const last = store.get(pageKey);
    const open = items.findIndex((item) => !this.isDone(item));
    const isOver = last === null || (post.url && this.isDone(items[last]));
    this.go(isOver && open >= 0 ? open : (last ?? 0));
    if (last === null) this.showGuide();
  },
};
