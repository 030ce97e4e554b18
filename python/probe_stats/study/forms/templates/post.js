// When the app serves a page, it names an address that takes the results in place of a download.
const metaContent = (name) => document.querySelector(`meta[name="probe-stats-${name}"]`)?.content;
const [POST_AFTER, RETRY_AFTER, GIVE_UP_AFTER] = [3e3, 15e3, 60e3];

const post = {
  url: metaContent("post"),
  accepted: null, // the fingerprint of the results that the study is known to hold
  awaited: null, // and of those that the timer waits to send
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
      const rows = page.release();
      const { ok, message } = await this.replyTo(csvText(rows));
      this.accepted = ok ? fingerprint(rows) : null;
      $("reply-words").textContent = ok ? message : `${say.not_posted} ${message}`;
      Object.assign($("reply"), { className: ok ? "banner" : "banner warning", hidden: ok && !message });
      $("download").hidden = ok;
      if (!ok) this.after(RETRY_AFTER);
      page.tally();
      return ok;
    }));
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
      const { ok, message } = await response.json();
      return { ok: response.ok && ok === true, message: String(message ?? "") };
    } catch {
      return { ok: false, message: say.no_reply };
    }
  },

  start() {
    const back = metaContent("back");
    if (back) Object.assign($("back"), { href: back, hidden: false });
    if (!this.url) return;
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
