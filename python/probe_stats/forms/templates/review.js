// An answer is {decision, failed, note, text (a kept edit), draft (an unfinished one), at}.
// A decision that was taken back is "withdraw", so that an import can tell it from no answer.
const hasReason = ({ failed, note }) => Boolean(failed?.length || note?.trim());
const filedAs = (answer) => (answer.decision === "reject" && !hasReason(answer) ? "withdraw" : (answer.decision ?? ""));
const isWithdrawn = (answer) => filedAs(answer) === "withdraw";
const decisionOf = (answer) => (isWithdrawn(answer) ? "" : filedAs(answer));
const bare = (words) => words.split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
const isUnedited = (text) => bare(text) === bare(page.item.text);
const boxes = [...$("criteria").querySelectorAll("input")];
const isEditing = () => !$("editing").hidden;
const shownText = () => (page.answer.decision === "edit" ? page.answer.text : page.item.text);
const lengthOf = (text) => (text.match(data.essay_language === "zh" ? /\S/gu : /\S*[\p{L}\p{N}]\S*/gu) ?? []).length;

// U takes back the latest decision, unless the reviewer has since moved to another decided text.
let landedOn = null;
const decided = () => (store.get(`${pageKey}:decided`) ?? []).filter((i) => items[i] && page.isDone(items[i]));
function toUndo() {
  const here = page.isDone(page.item) ? page.index : undefined;
  return page.index === landedOn ? (decided().at(-1) ?? here) : (here ?? decided().at(-1));
}

function show() {
  const { item, answer } = page;
  $("title").textContent = item.title;
  $("essay").textContent = item.essay;
  $("aim").textContent = `${item.condition} · ${item.aim}`;
  $("variant-heading").textContent = answer.decision === "edit" ? say.edited : say.variant;
  if (page.index !== landedOn) landedOn = null;
  const checks = answer.decision === "edit" ? [[false, `${measured(answer.text).words}${say.unmeasured}`]] : item.checks;
  $("checks").replaceChildren(
    ...(answer.draft ? [[false, say.has_draft], ...checks] : checks).map(([passed, words]) =>
      element("li", passed ? "" : "warning", words),
    ),
  );
  const side = (row, key, tag) =>
    element("div", "essay", ...row.map((run) => run.same ?? (run[key] && element(tag, "", run[key]))));
  $("texts").replaceChildren(
    ...alignedRows(item.original, shownText(), data.essay_language).map((row) =>
      element("div", "pair", side(row, "before", "del"), side(row, "after", "ins")),
    ),
  );
  $("texts").hidden = false;
  $("editing").hidden = true;
  $("note").value = answer.note ?? "";
  showDecision();
  $("reading").focus({ preventScroll: true });
}

function showDecision() {
  const [decision, failed] = [decisionOf(page.answer), page.answer.failed ?? []];
  const recorded = page.item.recorded && !isWithdrawn(page.answer) ? say.recorded + say[page.item.recorded] : say.undecided;
  Object.assign($("state"), { textContent: say[decision] ?? recorded, className: `chip ${decision}` });
  for (const id of ["approve", "edit", "reject"]) $(id).setAttribute("aria-pressed", id === decision);
  for (const box of boxes) box.checked = failed.includes(box.value);
  // Each spot checker's opinion is recorded by name, so a new name would count her twice.
  $("reviewer").readOnly = Boolean(post.url && data.spot_check && items.some((item) => page.answerTo(item).decision));
  $("undo").disabled = toUndo() === undefined;
}

function decide(decision, changes) {
  page.update({ decision, ...changes });
  toast(fill(say.decided, { n: page.index + 1, decision: say[decision] }));
  store.set(`${pageKey}:decided`, [...decided().filter((i) => i !== page.index), page.index]);
  page.goToOpen();
  landedOn = page.index;
}

// An edit that is set aside lives on as the draft, so that no keystroke can lose it.
function editSetAside() {
  const { draft, text } = page.answer;
  return { text: "", draft: draft || text };
}

function approve() {
  const { decision, draft, failed } = page.answer;
  if (isEditing() && !isUnedited($("editor").value)) keepEdit();
  else if (draft && !isUnedited(draft)) toast(say.need_finish, true);
  else if (decision === "edit" && !draft) decide("edit");
  else if (failed?.length) toast(say.need_untick, true);
  else if (!page.item.approvable) toast(say.need_dose, true);
  else decide("approve", { text: "", draft: "" });
}

function reject() {
  if (hasReason(page.answer)) decide("reject", editSetAside());
  else toast(say.need_reason, true);
}

function undo() {
  const index = toUndo();
  if (index === undefined) return;
  page.go(index);
  page.update({ decision: "withdraw", ...editSetAside() });
  toast(fill(say.undone, { n: index + 1 }));
  show();
}

function tick() {
  const failed = boxes.filter((box) => box.checked).map((box) => box.value);
  const lapses = page.answer.decision === "approve" || isWithdrawn(page.answer);
  page.update(lapses ? { failed, decision: "withdraw" } : { failed });
  showDecision();
}

function measured(text) {
  const range = page.item.length_range;
  const n = lengthOf(text);
  const ratio = n / lengthOf(page.item.original);
  const percent = (share) => Math.round(share * 1000) / 10;
  const aim = range ? fill(say.length_aim, { low: percent(range[0]), high: percent(range[1]) }) : "";
  return {
    fits: n > 0 && (!range || (ratio > range[0] - 1e-9 && ratio < range[1] + 1e-9)),
    words: fill(say.length, { n, unit: say[`unit_${data.essay_language}`], percent: percent(ratio) }) + aim,
  };
}

function showLength() {
  const { fits, words } = measured($("editor").value);
  Object.assign($("length"), { textContent: words, className: fits ? "quiet" : "warning" });
}

function edit() {
  if (data.spot_check) return;
  $("beside").textContent = page.item.original;
  $("editor").value = page.answer.draft || shownText();
  $("texts").hidden = true;
  $("editing").hidden = false;
  $("editor").setSelectionRange(0, 0);
  $("editor").focus();
  showLength();
}

function keepDraft() {
  const text = $("editor").value;
  if (page.answer.decision === "edit" && isUnedited(text)) page.update({ decision: "withdraw", text: "", draft: "" });
  else page.update({ draft: bare(text) === bare(shownText()) ? "" : text });
  showDecision();
  showLength();
}

function keepEdit() {
  const text = $("editor").value;
  if (isUnedited(text)) toast(say.need_change, true);
  else if (!measured(text).fits) toast(say.need_length, true);
  else decide("edit", { text, draft: "" });
}

// Through the browser's own editing command, so that Ctrl-Z brings the edit back.
function restore() {
  $("editor").select();
  document.execCommand("insertText", false, page.item.text);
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
  "?": () => $("help").click(),
  ...Object.fromEntries(boxes.map((box, index) => [index + 1, () => box.click()])),
};

function key(event) {
  const name = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  if (isEditing() && name === "escape") show();
  else if (isEditing() && name === "enter" && command) keepEdit();
  else if (event.target === $("note") && name === "escape") $("reading").focus({ preventScroll: true });
  else if (command || event.altKey || isEditing() || event.target === $("note")) return false;
  else if (name in steps) page.go(page.index + steps[name]);
  else if (name in actions) event.repeat || actions[name](); // a held key must not approve unread texts
  else return false;
  return true;
}

const buttons = { approve, edit, reject, undo, restore, keep: keepEdit, close: show };
for (const [id, action] of Object.entries(buttons)) {
  $(id).onclick = (event) => event.detail > 1 || action(); // nor must a double click
}
$("criteria").onchange = tick;
$("editor").oninput = keepDraft;
$("note").oninput = () => (page.update({ note: $("note").value }), showDecision());
$("marks").onchange = () => $("texts").classList.toggle("marked", $("marks").checked);
$("marks").onchange();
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
  isWithdrawn,
  state: (answer) => decisionOf(answer) || (answer.draft ? "draft" : ""),
  row: (item, answer) => ({
    essay: item.essay,
    condition: item.condition,
    decision: filedAs(answer),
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
