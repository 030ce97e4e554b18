// An answer is {decision, failed, note, text (a kept edit), draft (an unfinished one), at}.
// It has a `problem` if the study has refused the draft.
// A decision that was taken back is "withdraw", so that an import can tell it from no answer.
const hasReason = ({ failed, note }) => Boolean(failed?.length || note?.trim());
const isWithdrawn = (answer) => answer.decision === "withdraw";
const decisionOf = (answer) => (isWithdrawn(answer) ? "" : (answer.decision ?? ""));
const boxes = [...$("criteria").querySelectorAll("input")];
const isOpen = (index) => !page.isDone(items[index]);

// The screen holds one rewritten variant, or as many scripted ones as fit. `page.index` is the
// chosen one, which everything but an approval is about.
let cards = new Map(); // by index
const unfolded = new Set();
let pointed; // the offset of the last click in the chosen text
const showsWhole = () => $("whole").checked || !$("marks").checked;
const sharesScreen = (item) => item?.scripted && item.approvable && page.recorded[item.code]?.decision !== "reject" && !showsWhole();
const toApprove = () => (isOpen(page.index) ? [...cards.keys()].filter(isOpen) : [page.index]);
const unseenIn = (indexes) => sight.unseen(indexes.map((index) => cards.get(index)));

// U takes back the latest decision, unless the reviewer has since moved to another decided text.
let landedOn = null;
const decided = () =>
  (store.get(`${pageKey}:decided`) ?? [])
    .map((group) => [group].flat().filter((index) => items[index] && !isOpen(index)))
    .filter((group) => group.length);
function toUndo() {
  const here = isOpen(page.index) ? undefined : [page.index];
  return page.index === landedOn ? (decided().at(-1) ?? here) : (here ?? decided().at(-1));
}

function editCheck(item, text) {
  const { draft, problem, at } = page.answerTo(item);
  if (draft) return [false, problem || say.has_draft];
  return [!at, measured(text, item).words + (at && !post.url ? say.unmeasured : "")];
}

function cardOf(index) {
  const item = items[index];
  const text = shownText(item);
  const isWhole = showsWhole() || unfolded.has(index);
  // Of the checks that passed, only the dose of a rewrite tells more than the marked text does.
  const checks = text === item.text
    ? item.checks.filter(([passed], n) => !passed || isWhole || (n === 0 && !item.scripted))
    : [editCheck(item, text)];
  const about = element(
    "div",
    "about",
    element("strong", "title", item.title),
    element("span", "quiet", `${index + 1} · ${item.essay}`),
    element("span", "chip aim", `${item.condition} · ${item.aim}`),
    element("span", "state"),
    ...checks.map(([passed, words]) => element("span", passed ? "check" : "check warning", words)),
  );
  const card = element("section", "card sheet", about, ...comparison(item, text, isWhole));
  Object.assign(card.dataset, { index, code: item.code });
  return card;
}

function show() {
  const view = $("reading");
  const place = view.scrollTop;
  const isNew = !cards.has(page.index);
  if (page.index !== landedOn) landedOn = null;
  if (isNew) unfolded.clear();
  pointed = undefined;
  editor.close();
  cards = new Map((isNew ? [page.index] : [...cards.keys()]).map((index) => [index, cardOf(index)]));
  $("texts").replaceChildren(...cards.values());
  $("texts").classList.toggle("marked", $("marks").checked);
  for (let index = page.index + 1; isNew && sharesScreen(page.item) && sharesScreen(items[index]); index++) {
    const card = $("texts").appendChild(cardOf(index));
    showState(card, index);
    if (sight.sideOf(card)) {
      card.remove();
      break;
    }
    cards.set(index, card);
  }
  $("texts").classList.toggle("several", cards.size > 1);
  if (page.answer.draft) editor.offer(cards.get(page.index));
  $("note").value = page.answer.note ?? "";
  showDecision();
  view.scrollTop = isNew ? 0 : place;
  if (cards.size > 1 && sight.sideOf(cards.get(page.index).firstChild) > 0) sight.bring(cards.get(page.index));
  $("overview").scrollTop = $("overview").children[page.index].offsetTop - 48;
  view.focus({ preventScroll: true });
  sight.lookSoon(showApproval);
}

function showState(card, index) {
  const decision = decisionOf(page.answerTo(items[index]));
  Object.assign(card.querySelector(".state"), { textContent: say[decision] ?? say.undecided, className: `chip state ${decision}` });
  card.setAttribute("aria-current", index === page.index);
}

function showApproval() {
  const indexes = toApprove();
  const approval = indexes.length > 1 ? fill(say.approve_all, { n: indexes.length }) : say.approve;
  const isAhead = unseenIn(indexes).some((piece) => sight.sideOf(piece));
  $("approval").textContent = isAhead && isOpen(page.index) ? say.next_change : approval;
}

function showDecision() {
  const [decision, failed] = [decisionOf(page.answer), page.answer.failed ?? []];
  cards.forEach(showState);
  showApproval();
  for (const id of ["approve", "edit", "reject"]) $(id).setAttribute("aria-pressed", id === decision);
  for (const box of boxes) box.checked = failed.includes(box.value);
  $("undo").disabled = toUndo() === undefined;
}

const numbered = (indexes) => indexes.map((index) => index + 1).join(", ");

function decide(decision, changes, indexes = [page.index]) {
  const earlier = decided().map((group) => group.filter((index) => !indexes.includes(index)));
  for (const index of indexes) page.update({ decision, problem: "", ...changes }, items[index]);
  toast(fill(say.decided, { n: numbered(indexes), decision: say[decision] }));
  store.set(`${pageKey}:decided`, [...earlier, indexes]);
  const left = [...cards.keys()].find(isOpen);
  if (left === undefined) page.goToOpen();
  else page.go(left);
  landedOn = page.index;
}

// Nothing is approved before each of its changes has been on the screen. Until then, go to the next.
function hasSeen(indexes) {
  sight.look();
  if (!unseenIn(indexes).length) return true;
  if (editor.isOpen) show();
  const [next] = unseenIn(indexes);
  if (next) sight.bring(next);
  toast(say.need_look);
  return false;
}

// An edit that is set aside lives on as the draft, so that no keystroke can lose it.
const editSetAside = ({ draft, text }) => ({ text: "", draft: draft || text });

function objectionTo(item) {
  const { draft, failed } = page.answerTo(item);
  if (draft && !isUnedited(draft, item)) return say.need_finish;
  return failed?.length ? say.need_untick : item.approvable ? "" : say.need_dose;
}

function approve() {
  const { decision, draft } = page.answer;
  if ((editor.isOpen && draft) || (decision === "edit" && !draft)) return keepEdit();
  const indexes = toApprove();
  const held = indexes.find((index) => objectionTo(items[index]));
  if (held !== undefined) {
    page.go(held);
    $("editing").scrollIntoView({ block: "nearest" }); // a draft's buttons may have scrolled away
    toast(objectionTo(items[held]), true);
  } else if (hasSeen(indexes)) decide("approve", { text: "", draft: "" }, indexes);
}

function reject() {
  if (hasReason(page.answer)) decide("reject", editSetAside(page.answer));
  else toast(say.need_reason, true);
}

function undo() {
  const indexes = toUndo();
  if (indexes === undefined) return;
  for (const item of indexes.map((index) => items[index])) {
    page.update({ decision: "withdraw", ...editSetAside(page.answerTo(item)) }, item);
  }
  page.go(indexes[0]);
  toast(fill(say.undone, { n: numbered(indexes) }));
}

// A rejection without a reason lapses for good, so that no later note brings it back.
function annotate(changes) {
  const answer = { ...page.answer, ...changes };
  const lapses = answer.decision === "reject" ? !hasReason(answer) : answer.decision === "approve" && changes.failed;
  page.update(lapses ? { ...changes, decision: "withdraw" } : changes);
  showDecision();
}

const tick = () => annotate({ failed: boxes.filter((box) => box.checked).map((box) => box.value) });

function edit() {
  if (data.spot_check) return;
  const offset = pointed;
  show();
  editor.open(cards.get(page.index), offset);
}

function keepEdit() {
  const text = shownText();
  const problem = isUnedited(text) ? say.need_change : measured(text).problem;
  if (problem) toast(problem, true);
  else if (hasSeen([page.index])) decide("edit", { text, draft: "" });
}

function restore() {
  if (!isUnedited(shownText()) && confirm(say.ask_restore)) editor.keepDraft(page.item.text);
  show();
}

// A click chooses a variant and a place in it, and a double click edits there.
function point({ target, detail }) {
  const card = target.closest(".card");
  if (!card || target.closest("#editing")) return;
  const index = Number(card.dataset.index);
  const span = target.closest("[data-at], [data-near]");
  if (index !== page.index) editor.close();
  const offset = span ? editor.offsetOf(span) : undefined;
  if (target.matches(".fold")) unfolded.add(index);
  if (index !== page.index || target.matches(".fold")) page.go(index);
  pointed = offset;
  if (detail === 2 && span) edit();
}

function step(by) {
  page.go(page.index + by);
  const card = cards.get(page.index);
  if (sight.sideOf(card.firstChild)) sight.bring(card);
}

const steps = { arrowleft: -1, k: -1, arrowright: 1, j: 1 };
const actions = {
  a: approve,
  e: edit,
  r: reject,
  u: undo,
  n: () => page.goToOpen(),
  m: () => $("note").focus(),
  d: () => $("marks").click(),
  w: () => $("whole").click(),
  "?": () => $("help").click(),
  ...Object.fromEntries(boxes.map((box, index) => [index + 1, () => box.click()])),
};

function key(event) {
  const name = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  const isInNote = event.target === $("note");
  if (!event.repeat) sight.look();
  if (isInNote && name === "escape") $("reading").focus({ preventScroll: true });
  else if (editor.isOpen && name === "escape") show();
  else if (name === "enter" && command && !isInNote && !$("editing").hidden) event.repeat || keepEdit();
  else if (command || event.altKey || editor.isOpen || isInNote) return false;
  else if (name === " " && !event.shiftKey && event.target === $("reading")) event.repeat || sight.nextChange();
  else if (name in steps) step(steps[name]);
  else if (name in actions) event.repeat || actions[name](); // a held key must not approve unread texts
  else return false;
  return true;
}

const buttons = { approve, edit, reject, undo, restore, keep: keepEdit, close: show };
for (const [id, action] of Object.entries(buttons)) {
  $(id).onclick = (event) => event.detail > 1 || action(); // nor must a double click
}
$("texts").onclick = point;
$("reading").onscroll = window.onresize = () => sight.lookSoon(showApproval);
$("criteria").onchange = tick;
$("editor").oninput = () => (editor.typed(), showDecision());
$("note").oninput = () => annotate({ note: $("note").value });
$("marks").onchange = $("whole").onchange = () => (cards.clear(), show());
$("reviewer").value = store.get(`reviewer:${data.spot_check}`) ?? "";
$("reviewer").oninput = () => (store.set(`reviewer:${data.spot_check}`, $("reviewer").value), page.tally());

function loaded(rows) {
  $("reviewer").value ||= rows.find((row) => row.reviewer)?.reviewer ?? "";
  $("reviewer").oninput();
}

page.start({
  show,
  key,
  loaded,
  mark: (answer) => (answer.decision ?? "") + (answer.decision === "edit" ? `:${fingerprint(answer.text)}` : ""),
  keepsPlace: () => cards.has(page.index),
  state: (answer) => decisionOf(answer) || (answer.draft ? "draft" : ""),
  row: (item, answer) => ({
    essay: item.essay,
    condition: item.condition,
    decision: answer.decision ?? "",
    failed_items: (answer.failed ?? []).join(";"),
    note: answer.note ?? "",
    edited_text: answer.decision === "edit" ? answer.text : "",
    unfinished_edit: answer.draft ?? "",
    reviewer: $("reviewer").value,
  }),
  answer: (row) => ({
    decision: ["approve", "edit", "reject", "withdraw"].includes(row.decision) ? row.decision : "",
    failed: row.failed_items?.split(";").filter(Boolean),
    note: row.note,
    text: row.edited_text,
    draft: row.unfinished_edit,
  }),
});
