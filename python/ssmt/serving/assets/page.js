// Ties the parts together: opening files, moving between segments, and the keyboard.

import { get, Refusal } from "./api.js";
import { byId, reporting, warn } from "./dom.js";
import { Editor } from "./editor.js";
import { base64, download } from "./files.js";
import { Panel } from "./panel.js";
import { Rows } from "./rows.js";
import * as store from "./store.js";
import { Work } from "./work.js";

const field = byId("text");
const editor = new Editor(show);
const panel = new Panel(editor);
let work = null;
let rows = null;
let isConfirming = false;
// The selection that the panel last saw. A browser also reports the changes that the page itself makes.
let seenSelection = "";

async function open(file) {
  const opened = await Work.open(file);
  rows?.close();
  work = opened;
  document.body.append(byId("editor"));
  rows = new Rows(work, show);
  warn("");
  document.title = `${file.name} · ssmt`;
  document.body.classList.add("working");
  byId("name").textContent = file.name;
  byId("direction").value = `${file.source} ${file.target}`;
  showProgress();
  goTo(work.segments[work.place]);
}

async function openFromDisk(file) {
  const [source, target] = byId("direction").value.split(" ");
  await open({ name: file.name, content: await base64(file), source, target });
}

function show(segment) {
  rows.show(segment);
  showProgress();
  if (segment !== editor.segment) return;
  editor.update();
  panel.followCursor();
}

function showProgress() {
  const confirmed = work.segments.filter((segment) => segment.isConfirmed).length;
  Object.assign(byId("progress"), { max: work.segments.length, value: confirmed });
  byId("count").textContent = `${confirmed} of ${work.segments.length} confirmed`;
}

function goTo(segment) {
  if (!segment) return;
  work.place = segment.index;
  rows.activate(segment);
  editor.open(work, segment, rows.part(segment, "translation"));
  panel.open(rows.part(segment, "source"));
  rows.elements[segment.index].scrollIntoView({ block: "nearest" });
}

async function confirmSegment() {
  const { segment } = editor;
  if (isConfirming || !(segment.draft || segment.revision)) return;
  isConfirming = true;
  try {
    await work.confirm(segment);
  } catch (error) {
    if (!(error instanceof Refusal) || segment !== editor.segment) throw error;
    editor.showProblem(error.message);
    return;
  } finally {
    isConfirming = false;
  }
  if (editor.work.segments[segment.index] !== segment) return;
  if (!work.hasUnsaved) warn("");
  show(segment);
  rows.refresh();
  if (segment !== editor.segment || !segment.isConfirmed || editor.isComposing) return;
  editor.dismiss();
  const open = work.segments.filter((other) => !other.isConfirmed);
  goTo(open.find((other) => other.index > segment.index) ?? open[0]);
}

// Each action returns false if the key should do what it usually does.
const EDITOR_KEYS = {
  "Enter": reporting(confirmSegment),
  "Ctrl+Enter": reporting(confirmSegment),
  "Alt+Enter": () => editor.accept(true),
  "Tab": () => editor.accept(false),
  "Escape": () => editor.dismiss(),
  "F8": () => editor.selectNextDoubtful(),
};
const PAGE_KEYS = {
  "Alt+ArrowUp": () => goTo(work.segments[editor.segment.index - 1]),
  "Alt+ArrowDown": () => goTo(work.segments[editor.segment.index + 1]),
  "Ctrl+s": () => byId("download").click(),
  "Ctrl+o": () => byId("file").click(),
};
for (const number of "12345678") PAGE_KEYS[`Ctrl+${number}`] = () => panel.choose(number);

function keyName(event) {
  // A digit needs Shift on a French keyboard, and a Russian one has no "s", so these go by their place.
  const place = event.code.match(/^(?:Digit(\d)|Key(\w))$/);
  const key = place && (place[1] || !/^[a-z]$/i.test(event.key)) ? (place[1] ?? place[2]).toLowerCase() : event.key;
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

document.addEventListener("keydown", (event) => {
  // An input method uses Enter and Tab itself. Safari ends the composition first, and only gives this key code.
  if (!work || byId("login").open || event.isComposing || event.keyCode === 229) return;
  const name = keyName(event);
  const action = PAGE_KEYS[name] ?? (event.target === field ? EDITOR_KEYS[name] : null);
  // An Enter that is held down must not confirm drafts that nobody has read.
  const isHeldEnter = event.repeat && event.key === "Enter";
  if (action && (isHeldEnter || action() !== false)) event.preventDefault();
});

document.addEventListener("selectionchange", () => {
  const selection = JSON.stringify(editor.selection);
  if (document.activeElement !== field || selection === seenSelection) return;
  seenSelection = selection;
  editor.cursorMoved();
  panel.followCursor();
});

byId("rows").addEventListener("click", ({ target }) => {
  const segment = work.segments[target.closest(".row")?.dataset.index];
  if (segment !== editor.segment) goTo(segment);
  else if (target !== field && !panel.followSelectedSource()) field.focus();
  if (target !== field) seenSelection = JSON.stringify(editor.selection);
});

for (const id of ["open", "choose"]) byId(id).addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", reporting(async ({ target }) => {
  const [file] = target.files;
  // Otherwise, choosing the same file again would not count as a change.
  target.value = "";
  if (file) await openFromDisk(file);
}));
byId("direction").addEventListener("change", reporting(async ({ target: list }) => {
  if (!work) return;
  const [source, target] = list.value.split(" ");
  // If the file does not suit the new languages, the choice still holds for the next file.
  await open({ ...work.file, source, target });
}));
byId("confirm").addEventListener("click", reporting(confirmSegment));
byId("download").addEventListener("click", reporting(() => download(work, "file")));
byId("tmx").addEventListener("click", reporting(() => download(work, "tmx")));
byId("forget").addEventListener("click", reporting(async () => {
  if (!confirm(`Remove ${work.file.name} and your edits from this browser? Download it first to keep them.`)) return;
  await store.forget(work.id);
  work.hasUnsaved = false;
  location.reload();
}));

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", reporting(async (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  await openFromDisk(file);
}));
addEventListener("storage", ({ key }) => {
  const segment = key && work?.takeOver(key);
  if (segment) show(segment);
});
addEventListener("beforeunload", (event) => work?.hasUnsaved && event.preventDefault());

await reporting(async () => {
  const languages = await get("languages");
  const names = Object.fromEntries(languages.map(({ code, name }) => [code, name]));
  for (const { code, targets } of languages) {
    for (const target of targets) byId("direction").add(new Option(`${names[code]} → ${names[target]}`, `${code} ${target}`));
  }
  byId("direction").disabled = byId("direction").length === 1;
  const file = await store.lastFile();
  if (file) await open(file);
})();
