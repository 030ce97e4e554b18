// Editing in place: one paragraph opens under its marked text. All that is typed is kept as a draft.
const bare = (words) => words.split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
const isUnedited = (text, item = page.item) => bare(text) === bare(item.text);
const keptText = (item, answer) => (answer.decision === "edit" ? answer.text : item.text);
const shownText = (item = page.item, answer = page.answerTo(item)) => answer.draft || keptText(item, answer);
const isChinese = data.essay_language === "zh";
const lengthOf = (text) => (text.match(isChinese ? /\S/gu : /\S*[\p{L}\p{N}]\S*/gu) ?? []).length;
const unitsOf = (text) => text.match(isChinese ? /\S/gu : /@?[\p{L}\p{N}_]+(?:['’][\p{L}\p{N}_]+)?|\S/gu) ?? [];

// What the page can tell of the dose: `problem` says what is sure to miss it. The import decides.
function measured(text, item = page.item) {
  const range = item.length_range;
  const n = lengthOf(text);
  const ratio = n / lengthOf(item.original);
  const percent = (share) => Math.round(share * 1000) / 10;
  const aim = range ? fill(say.length_aim, { low: percent(range[0]), high: percent(range[1]) }) : "";
  const fits = n > 0 && (!range || (ratio > range[0] - 1e-9 && ratio < range[1] + 1e-9));
  return {
    problem: fits ? scriptProblem(item, unitsOf(item.original), unitsOf(text)) : say.need_length,
    words: fill(say.length, { n, unit: say[`unit_${data.essay_language}`], percent: percent(ratio) }) + aim,
  };
}

function scriptProblem({ slips, only_adds }, before, after) {
  const added = after.length - before.length;
  const differing = before.flatMap((unit, i) => (unit === after[i] ? [] : [i]));
  if (slips && (added || differing.length !== slips)) return fill(say.need_slips, { n: slips });
  const isKept = added > 0 && before.every((unit, i) => i < (differing[0] ?? Infinity) || unit === after[i + added]);
  return only_adds && !isKept ? say.need_original : "";
}

const editor = {
  around: null, // while it is open: the text before and after its paragraph, and the length as drawn
  get isOpen() { return this.around !== null; },

  // The offset of a click in the text as it now reads.
  offsetOf(span) {
    const { anchorNode, anchorOffset } = getSelection();
    const { at, near } = span.dataset;
    const offset = Number(at ?? near) + (at && anchorNode?.parentNode === span ? anchorOffset : 0);
    const isLater = this.isOpen && offset > this.around.head.length;
    return Math.max(0, offset + (isLater ? shownText().length - this.around.length : 0));
  },

  open(card, offset) {
    const text = shownText();
    const spans = [...card.querySelectorAll("[data-at], [data-near]")];
    const placeOf = (span) => Number(span.dataset.at ?? span.dataset.near);
    const first = sight.pieces(card).find((piece) => sight.sideOf(piece) >= 0);
    offset ??= first ? placeOf(first) : 0;
    const start = text.slice(0, offset).lastIndexOf("\n") + 1;
    const end = `${text}\n`.indexOf("\n", start);
    this.around = { head: text.slice(0, start), tail: text.slice(end), length: text.length };
    const span = spans.findLast((one) => placeOf(one) >= start && placeOf(one) <= end);
    (span?.closest(".card > *") ?? card.lastChild).after($("editing"));
    $("editing").hidden = $("editor").hidden = $("close").hidden = false;
    $("editor").style.height = "";
    $("editor").value = text.slice(start, end);
    $("editor").setSelectionRange(offset - start, offset - start);
    $("editor").focus({ preventScroll: true });
    this.refresh();
    $("editing").scrollIntoView({ block: "nearest" });
  },

  // Out of the cards, which are about to be drawn again.
  close() {
    this.around = null;
    $("editing").hidden = $("editor").hidden = $("close").hidden = true;
    $("reading").append($("editing"));
  },

  // A draft has its buttons also while no paragraph is open.
  offer(card) {
    card.firstChild.after($("editing"));
    $("editing").hidden = false;
    this.refresh();
  },

  refresh() {
    const { problem, words } = measured(shownText());
    Object.assign($("length"), { textContent: `${words} ${problem}`, className: problem ? "warning" : "quiet" });
    const { style, scrollHeight, clientHeight } = $("editor");
    if (scrollHeight > clientHeight) style.height = `${scrollHeight + 2}px`;
  },

  keepDraft(text) {
    const { item, answer } = page;
    if (answer.decision === "edit" && isUnedited(text)) page.update({ decision: "withdraw", text: "", draft: "" });
    else page.update({ draft: bare(text) === bare(keptText(item, answer)) ? "" : text || "\n", problem: "" });
  },

  typed() {
    this.keepDraft(this.around.head + $("editor").value + this.around.tail);
    this.refresh();
  },
};
