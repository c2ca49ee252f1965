// Connects the user's annotations, the grid and the controls.

const NEXT_MARK = { none: "sure", sure: "possible", possible: undefined };
// A pair's button is fully red at this AER.
const WORST_AER = 50;

const byId = (id) => document.getElementById(id);
const { id, writing, pairs } = JSON.parse(byId("content").textContent);
const isComparing = "gold" in pairs[0];
const store = new Store(id);
const stored = await store.open();
const work = new Work(pairs, store, stored);
const grid = new Grid(byId("grid"), [byId("source"), byId("target")], writing);
const pairButtons = pairs.map((_, index) => element("button", { value: index, tabIndex: -1 }, index + 1));
const pageName = location.pathname.match(/\/([\w.-]+)\.html?$/)?.[1] ?? "labels";
let current;

const actions = {
  up: () => grid.moveBy(-1, 0),
  down: () => grid.moveBy(1, 0),
  left: () => grid.moveBy(0, -1),
  right: () => grid.moveBy(0, 1),
  uncertainty: () => grid.moveToNextUncertain(),
  cycle: () => markCursor(NEXT_MARK[work.states[current].marks[grid.cursorName] ?? "none"]),
  clear: () => markCursor(undefined),
  previous: () => openPair(current - 1),
  next: () => openPair(current + 1),
  toggle: () => work.change(current, { done: !work.states[current].done }),
  reopen: () => work.change(current, { done: false }),
  reset: () => work.change(current, work.start(current)),
  undo: () => openPair(work.undo() ?? current),
  redo: () => openPair(work.redo() ?? current),
  finish,
  save,
};

const KEYS = {
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
  u: "uncertainty",
  " ": "cycle",
  x: "clear",
  backspace: "clear",
  delete: "clear",
  p: "previous",
  pageup: "previous",
  n: "next",
  pagedown: "next",
  d: "toggle",
  z: "undo",
  enter: "finish",
  s: "save",
};
// These actions ignore key repeats and double clicks, which would skip unseen pairs or download twice.
const ONCE_A_PRESS = ["finish", "reopen", "toggle", "save"];

function markCursor(mark) {
  if (grid.cursorCell) work.mark(current, grid.cursorName, mark);
}

function openPair(index) {
  if (index === current || !(index in pairs)) return;
  current = index;
  store.write("current", index);
  grid.show(pairs[index]);
  pairButtons[index].scrollIntoView({ block: "nearest" });
}

function finish() {
  if (!work.states[current].done) work.change(current, { done: true });
  const waiting = [...pairs.keys()].filter((index) => !work.states[index].done);
  if (!waiting.length && !isComparing) say("Every pair is done. Save your work.");
  openPair(waiting.find((index) => index > current) ?? waiting[0] ?? current + 1);
}

function save() {
  const count = work.doneIndexes().length;
  if (!count) return say("Only pairs that are marked as done are saved, and there is none yet.");
  const files = Object.entries(work.texts()).map(([extension, text]) => [`${pageName}.${extension}`, text]);
  const href = URL.createObjectURL(zip(Object.fromEntries(files)));
  element("a", { href, download: `${pageName}.zip` }).click();
  work.isSaved = true;
  const left = [...pairs.keys()].filter((index) => !work.states[index].done && work.isEdited(index));
  const leftOut = left.length ? ` Edited but not done, so left out: ${left.map((i) => i + 1).join(", ")}.` : "";
  say(`${pageName}.zip has ${count} ${count === 1 ? "pair" : "pairs"}.${leftOut}`);
}

function say(message) {
  byId("message").textContent = message;
}

function stateName(index) {
  const { done } = work.states[index];
  if (isComparing && done) return work.isEdited(index) ? "edited" : "gold";
  if (done) return "done";
  return work.isEdited(index) ? "edited" : "unchecked";
}

function render() {
  const { marks, done } = work.states[current];
  grid.paint(marks, isComparing ? outcomes(pairs[current].links, marks) : {});
  byId("place").textContent = `Pair ${current + 1} of ${pairs.length}`;
  byId("state").textContent = byId("state").dataset.state = stateName(current);
  byId("finish").hidden = done;
  byId("reopen").hidden = !done;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === pairs.length - 1;
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  byId("reset").disabled = !work.isEdited(current);
  renderCursor();
  renderProgress();
  if (isComparing) renderScores();
}

function renderCursor() {
  const { source, target, probabilities } = pairs[current];
  const percent = Math.round(100 * (probabilities[grid.cursorName] ?? 0));
  byId("source-word").textContent = source[grid.cursor[0]];
  byId("target-word").textContent = target[grid.cursor[1]];
  byId("probability").textContent = `model: ${percent}%`;
}

function renderProgress() {
  const count = work.doneIndexes().length;
  byId("count").textContent = `${count} of ${pairs.length} done`;
  byId("progress").value = count / pairs.length;
  pairButtons.forEach((button, index) => {
    button.dataset.state = stateName(index);
    button.ariaCurrent = String(index === current);
  });
}

function renderScores() {
  const compared = pairs.map((pair, index) => [pair.links, work.states[index].marks]);
  for (const [row, chosen] of [["pair-scores", [compared[current]]], ["total-scores", compared]]) {
    const { aer, correct, wrong, missed } = scores(chosen);
    [aer.toFixed(2), correct, wrong, missed].forEach((value, at) => {
      byId(row).cells[at + 1].textContent = value;
    });
  }
  pairButtons.forEach((button, index) => {
    const { aer } = scores([compared[index]]);
    button.title = `AER ${aer.toFixed(2)}`;
    button.style.setProperty("--error", Math.min(1, aer / WORST_AER));
  });
}

function perform(action, isRepeat = false) {
  if (isRepeat && ONCE_A_PRESS.includes(action)) return;
  say("");
  actions[action]();
  render();
}

function actionOfKey(event) {
  // A Russian or Arabic keyboard has no Latin letters, so there the key's position is used.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const action = KEYS[key.toLowerCase()];
  const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && !["undo", "save"].includes(action));
  const isControls = event.target.matches("button, summary") && ["cycle", "finish"].includes(action);
  if (isBrowsers || isControls) return undefined;
  return action === "undo" && event.shiftKey ? "redo" : action;
}

/** Puts the cursor on the cell under the mouse, if there is one. */
function follow(event) {
  const cell = event.target.closest("td");
  if (cell && cell !== grid.cursorCell) {
    grid.moveTo(...linkPlace(cell.id));
    renderCursor();
  }
  return Boolean(cell);
}

addEventListener("keydown", (event) => {
  const action = actionOfKey(event);
  if (!action) return;
  event.preventDefault();
  perform(action, event.repeat);
});
grid.table.addEventListener("mousemove", follow);
grid.table.addEventListener("click", (event) => follow(event) && perform("cycle"));
grid.table.addEventListener("contextmenu", (event) => {
  if (!follow(event)) return;
  event.preventDefault();
  perform("clear");
});
document.querySelector("aside").addEventListener("click", (event) => {
  const control = event.target.closest("button, summary");
  if (!control) return;
  if (control.id) perform(control.id, event.detail > 1);
  else if (control.value) {
    openPair(Number(control.value));
    render();
  }
  // Space and Enter should go on working on the grid, and not press this control again.
  grid.table.focus({ preventScroll: true });
});
store.addEventListener("message", ({ data: [key, state] }) => {
  if (key in pairs) work.states[key] = state;
  render();
});
store.addEventListener("failure", () => (byId("no-storage").hidden = false));
addEventListener("resize", () => grid.fit());
addEventListener("beforeunload", (event) => {
  if (!work.isSaved && (!store.works || store.pendingWrites)) event.preventDefault();
});

document.title = `${pageName}: word links`;
document.body.classList.add(isComparing ? "comparing" : "editing");
byId("no-storage").hidden = store.works;
byId("pairs").append(...pairButtons);
openPair(stored.get("current") ?? 0);
render();
grid.table.focus({ preventScroll: true });
