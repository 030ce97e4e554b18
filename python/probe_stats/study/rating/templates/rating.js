// An answer is {typed, pending, seen, note, at}. What was typed counts once it is a score on the
// scale and the teacher has gone on from it. Until then it is pending: "4" may be half of "45".
const givenScore = (answer) => (answer.pending ? null : scoreOf(answer.typed));
let isTyping = false;

function settle() {
  if (!isTyping) return;
  isTyping = false;
  page.update({ pending: false });
}

function scoreOf(typed = "") {
  const digits = typed.normalize("NFKC").trim().replace(/\s*分$/, "").replace(/[。,]/, ".");
  const score = /^-?\d+(\.\d{1,2})?$/.test(digits) ? Number(digits) : NaN;
  return score >= data.scale.min && score <= data.scale.max ? score : null;
}

function show() {
  const { item, answer } = page;
  Object.assign($("task"), { textContent: say.task + say.colon + item.task, hidden: !item.task });
  $("title").textContent = item.title;
  $("text").replaceChildren(...item.text.split("\n").map((line) => element("p", "", line)));
  $("code").textContent = `${say.code} ${item.code}`;
  $("score").value = answer.typed ?? "";
  $("seen").checked = Boolean(answer.seen);
  $("note").value = answer.note ?? "";
  showProblem(false);
  if (answer.pending && answer.typed && !isTyping) $("problem").textContent = say.unconfirmed;
  focusScore();
}

// On a phone the keyboard would cover the essay.
function focusScore() {
  if (matchMedia("(pointer: coarse)").matches) return;
  $("score").focus({ preventScroll: true });
  if (!isTyping) $("score").select();
}

function showProblem(insist) {
  const typed = $("score").value;
  const isWrong = scoreOf(typed) === null && (insist || !/^\s*-?$|\d[.。]$/.test(typed));
  $("problem").textContent = isWrong ? fill(say.need_score, data.scale) : "";
  $("score").setAttribute("aria-invalid", isWrong);
}

function confirmScore() {
  const score = scoreOf($("score").value);
  if (score === null) return showProblem(true), focusScore();
  isTyping ||= Boolean(page.answer.pending);
  if (matchMedia("(pointer: coarse)").matches) $("score").blur();
  toast(fill(say.scored, { n: page.index + 1, score }));
  page.goToOpen();
}

function resize(step) {
  const size = Math.max(14, Math.min(30, (store.get("text-size") ?? 18) + step));
  store.set("text-size", size);
  $("reading").style.fontSize = `${size}px`;
}

// In screenfuls, while the score box keeps the focus.
const scrolls = { ArrowUp: -0.15, ArrowDown: 0.15, PageUp: -0.85, PageDown: 0.85, " ": 0.85 };

function key(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (![$("score"), $("reading"), document.body].includes(target)) return false;
  if (event.key in scrolls) $("reading").scrollBy(0, scrolls[event.key] * $("reading").clientHeight);
  else if (event.key === "Enter" && event.shiftKey) page.go(page.index - 1);
  else if (event.key === "Enter") event.repeat || confirmScore();
  else if (event.key.toLowerCase() === "s") $("seen").click();
  else {
    if (/^\d$/.test(event.key) && target !== $("score")) $("score").select();
    return false;
  }
  return true;
}

$("score").oninput = () => {
  isTyping = true;
  page.update({ typed: $("score").value, pending: true });
  showProblem(false);
};
$("score").onclick = () => $("score").select(); // or a correction would be added to the old score
$("seen").onchange = () => (page.update({ seen: $("seen").checked }), focusScore());
$("note").oninput = () => (settle(), page.update({ note: $("note").value }));
$("confirm").onclick = confirmScore;
$("smaller").onclick = () => (resize(-2), focusScore());
$("larger").onclick = () => (resize(2), focusScore());
resize(0);

page.start({
  show,
  key,
  settle,
  mark: (answer) => String(givenScore(answer) ?? ""),
  state: (answer) => (givenScore(answer) !== null ? "done" : answer.typed?.trim() ? "draft" : ""),
  row: (_, answer) => ({
    score: givenScore(answer) ?? "",
    seen_before: answer.seen ? 1 : 0,
    note: answer.note ?? "",
  }),
  answer: (row) => ({ typed: row.score, seen: row.seen_before === "1", note: row.note }),
});
