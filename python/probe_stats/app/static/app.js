"use strict";
const $ = (id) => document.getElementById(id);
let hasTyped = false;
addEventListener("input", () => (hasTyped = true));

// A second click would send a form twice. Disabled buttons would drop their values.
const waiting = document.documentElement.classList;
addEventListener("pageshow", () => waiting.remove("waiting"));
addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.ask;
  if (waiting.contains("waiting") || (question && !confirm(question))) event.preventDefault();
  else {
    waiting.add("waiting");
    if (event.target.id === "language") sessionStorage.typed = JSON.stringify(typedFields().map(stateOf));
    if (event.target.querySelector("[type=password]")) sendInPlace(event);
  }
});

// A key is never sent back to the browser, so a form that holds one stays as it is if refused.
async function sendInPlace(event) {
  event.preventDefault();
  const form = event.target;
  const reply = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  if (reply?.ok) return location.assign(reply.url);
  const refusal = reply && new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main > .bad");
  if (!refusal) return form.submit();
  for (const earlier of document.querySelectorAll(".good, form > .bad")) earlier.remove();
  form.prepend(refusal);
  refusal.scrollIntoView({ block: "center" });
  waiting.remove("waiting");
}

// Reload and Back open a refused form's page anew, and do not send the form again.
history.replaceState(null, "", location.href);

// What was typed comes along when the language is switched.
const typedFields = () => [...document.querySelectorAll("main :is(textarea, select, input:not([type=hidden], [type=file], [type=password]))")];
const nameOf = (field) => `${field.form?.elements.do?.value} ${field.name}`;
const stateOf = (field) => [nameOf(field), field.value, field.checked, field.closest("details")?.open];
const carried = JSON.parse(sessionStorage.typed ?? "[]");
delete sessionStorage.typed;
for (const field of typedFields()) {
  const at = carried.findIndex(([name]) => name === nameOf(field));
  if (at < 0) continue;
  const [[, value, checked, open]] = carried.splice(at, 1);
  Object.assign(field, { value, checked });
  if (open) field.closest("details").open = true;
}
document.querySelector(".sent")?.closest("details")?.setAttribute("open", "");

// A message may ask for one of this page's fields. Its button takes the field's label.
for (const button of document.querySelectorAll("[data-field]")) {
  const named = `label [name="${button.dataset.field}"]`;
  const field = document.querySelector(`.sent ${named}`) ?? document.querySelector(named);
  if (!field) continue;
  const label = field.closest("label");
  button.textContent = `${(label.querySelector("span") ?? label).textContent.trim()} ↓`;
  button.hidden = false;
  button.onclick = () => {
    field.closest("details")?.setAttribute("open", "");
    field.scrollIntoView({ block: "center" });
    field.focus();
  };
}

// On a phone, the list of steps would push a step's answer off the screen.
document.querySelector("main > .banner")?.scrollIntoView({ block: "nearest" });

$("choose-all")?.addEventListener("click", () => {
  const boxes = [...document.getElementsByName("chosen")];
  const checked = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = checked;
});

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const child of batch) files.push(...(await filesIn(child)));
  }
  return files;
}

function send(zone, input) {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  if (bytes > zone.dataset.mostBytes || input.files.length > zone.dataset.mostFiles) {
    input.value = "";
    alert(zone.dataset.tooLarge);
  } else if (input.files.length) input.form.requestSubmit();
}

// A file dropped beside a zone would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
for (const zone of document.querySelectorAll(".drop")) {
  zone.onchange = (event) => send(zone, event.target);
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = async ({ dataTransfer }) => {
    zone.classList.remove("over");
    const input = zone.querySelector("input");
    if (input.matches(":disabled")) return;
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()]));
    const chosen = new DataTransfer();
    for (const file of (await Promise.all(found)).flat()) chosen.items.add(file);
    input.files = chosen.files;
    send(zone, input);
  };
}

function showSpend({ spent, unconfirmed }) {
  $("spent").textContent = Math.max(spent - unconfirmed, 0).toFixed(2);
  $("spent-bar").value = spent;
  $("unconfirmed").hidden = unconfirmed < 0.005;
  $("unconfirmed").lastElementChild.textContent = unconfirmed.toFixed(2);
}

async function follow(job) {
  let state;
  try {
    state = await (await fetch(job.dataset.state)).json();
  } catch {
    $("job-line").textContent = job.dataset.lost;
    return setTimeout(follow, 3000, job);
  }
  if (!state.running) {
    const isReading = hasTyped || location.pathname !== job.dataset.page;
    if (!isReading) return location.replace(job.dataset.page);
    return job.replaceChildren(Object.assign(document.createElement("a"), { href: job.dataset.page, textContent: job.dataset.ended }));
  }
  $("job-line").textContent = state.line;
  $("job-notes").replaceChildren(...state.notes.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  if (state.total) {
    Object.assign(job.querySelector("progress"), { max: state.total, value: state.finished });
    if ($("spent")) showSpend(state);
  }
  setTimeout(follow, 500, job);
}
if ($("job")) follow($("job"));
