// When the app serves a page, it names an address that takes the results in place of a download.
const [POST_AFTER, RETRY_AFTER, GIVE_UP_AFTER] = [3e3, 15e3, 60e3];

const post = {
  url: data.served?.post,
  awaited: null, // the fingerprint of the results that the timer waits to send
  timer: null,
  queue: Promise.resolve(),

  soon(mark) {
    if (mark === this.awaited) return;
    this.awaited = mark;
    this.after(POST_AFTER);
  },

  after(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delay);
  },

  // One at a time, so that an earlier file never arrives after a later one.
  send() {
    clearTimeout(this.timer);
    return (this.queue = this.queue.then(async () => {
      const rows = page.release().filter((row) => row.answered_at);
      if (!rows.length) return true;
      const sent = rows.map(({ code }) => [code, fingerprint(store.get(code))]);
      const { answers, refused, message } = await this.replyTo(csvText(rows));
      if (answers) this.settle(answers, sent);
      else this.after(RETRY_AFTER);
      const fault = answers ? refused && `${say.not_recorded} ${refused}` : `${say.not_posted} ${message}`;
      $("reply-words").textContent = fault || message;
      Object.assign($("reply"), { className: `banner ${fault ? "warning" : "caution"}`, hidden: !(fault || message) });
      $("download").hidden = Boolean(answers);
      page.tally();
      return !fault;
    }));
  },

  // The study's answers take the place of the browser's, but for those changed since they were sent.
  settle(answers, sent) {
    const states = () => fingerprint(items.map(page.answerTo).map((answer) => [page.form.state(answer), answer.problem || ""]));
    const before = states();
    for (const [code, mark] of sent) if (mark === fingerprint(store.get(code))) store.set(code, null);
    page.take(answers);
    this.awaited = null;
    if (states() !== before && !document.activeElement.matches("textarea")) page.form.show();
  },

  async replyTo(body) {
    try {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "Content-Type": "text/csv; charset=utf-8" },
        credentials: "same-origin",
        signal: AbortSignal.timeout(GIVE_UP_AFTER),
        body,
      });
      return await response.json();
    } catch {
      return { message: say.no_reply };
    }
  },

  start() {
    if (!this.url) return;
    const { back } = data.served;
    Object.assign($("back"), { href: back, hidden: false });
    $("save").textContent = say.post;
    $("keeping").replaceChildren(element("li", "", say.posting_guide));
    $("download").onclick = () => page.download();
    $("back").onclick = async (event) => {
      if (page.tally().isFiled || !$("download").hidden) return;
      event.preventDefault();
      if (await page.save()) location.assign(back);
    };
  },
};
