// What the user has done. A pair's state is {marks, done}, where `marks` maps "i-j" to "sure" or "possible".

const linkName = (row, column) => `${row}-${column}`;
const linkPlace = (name) => name.split("-").map(Number);

function inReadingOrder(names) {
  const places = names.map(linkPlace).sort(([i, j], [k, l]) => i - k || j - l);
  return places.map((place) => linkName(...place));
}

function goldLine(marks) {
  const written = (name) => (marks[name] === "sure" ? name : name.replace("-", "?"));
  return inReadingOrder(Object.keys(marks)).map(written).join(" ");
}

class Work {
  past = [];
  future = [];
  isSaved = true;

  constructor(pairs, store, stored) {
    this.pairs = pairs;
    this.store = store;
    this.states = pairs.map((_, index) => stored.get(index) ?? this.start(index));
  }

  /** A pair with gold links starts as done, since someone has checked them. A model's links do not. */
  start(index) {
    const { gold, links } = this.pairs[index];
    return { marks: gold ?? Object.fromEntries(links.map((name) => [name, "sure"])), done: Boolean(gold) };
  }

  isEdited(index) {
    return goldLine(this.states[index].marks) !== goldLine(this.start(index).marks);
  }

  doneIndexes() {
    return [...this.states.keys()].filter((index) => this.states[index].done);
  }

  change(index, changes) {
    this.past.push(this.#swap({ index, state: { ...this.states[index], ...changes } }));
    this.future = [];
  }

  mark(index, name, mark) {
    const marks = { ...this.states[index].marks, [name]: mark };
    if (!mark) delete marks[name];
    if (mark !== this.states[index].marks[name]) this.change(index, { marks });
  }

  /** Gives the index of the pair that changed, if any did. */
  undo() {
    return this.#move(this.past, this.future);
  }

  redo() {
    return this.#move(this.future, this.past);
  }

  /** The three line-parallel texts, by extension. */
  texts() {
    const text = (line) => this.doneIndexes().map((index) => `${line(index)}\n`).join("");
    return {
      source: text((index) => this.pairs[index].source.join(" ")),
      target: text((index) => this.pairs[index].target.join(" ")),
      gold: text((index) => goldLine(this.states[index].marks)),
    };
  }

  #move(from, to) {
    const step = from.pop();
    if (step) to.push(this.#swap(step));
    return step?.index;
  }

  #swap({ index, state }) {
    const replaced = { index, state: this.states[index] };
    this.states[index] = state;
    this.store.write(index, state);
    this.isSaved = false;
    return replaced;
  }
}
