// One pair's grid, with a row for each source word, and its two sentences. They share a cursor.

const CELL_HEIGHTS = [13, 34];
const CELL_WIDTHS = [17, 34];
// A link is uncertain above this value, which means a probability between about 0.1 and 0.9.
const MIN_UNCERTAINTY = 0.35;

const clamp = (number, low, high) => Math.max(low, Math.min(high, number));
const uncertainty = (probability = 0) => 4 * probability * (1 - probability);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Grid {
  constructor(table, sentences, writing) {
    this.table = table;
    this.sentences = sentences;
    this.directions = [writing.source.direction, writing.target.direction];
    table.dir = writing.target.direction;
    table.classList.toggle("upright", writing.target.upright);
  }

  get cursorName() {
    return linkName(...this.cursor);
  }

  show(pair) {
    this.pair = pair;
    const sides = [pair.source, pair.target];
    const spans = (side) => sides[side].map((token) => element("span", {}, token));
    this.words = [spans(0), spans(1)];
    this.labels = [spans(0), spans(1)];
    for (const side of [0, 1]) {
      for (const label of this.labels[side]) label.dir = this.directions[side];
      this.sentences[side].dir = this.directions[side];
      this.sentences[side].replaceChildren(...this.words[side].flatMap((word) => [word, " "]));
    }
    this.cells = pair.source.map((_, row) => pair.target.map((_, column) => this.#newCell(row, column)));
    const headings = this.labels[1].map((label) => element("th", { scope: "col" }, label));
    const rows = this.labels[0].map((label, row) =>
      element("tr", {}, element("th", { scope: "row" }, label), ...this.cells[row]),
    );
    this.table.replaceChildren(
      element("thead", {}, element("tr", {}, element("th", {}), ...headings)),
      element("tbody", {}, ...rows),
    );
    this.fit();
    this.table.parentElement.scrollTo(0, 0);
    this.cursor = [0, 0];
    this.moveTo(0, 0);
  }

  /** Sizes the cells so that the whole grid is in view, as long as its words stay legible. */
  fit() {
    const board = this.table.parentElement;
    const setPixels = (name, pixels) => board.style.setProperty(name, `${pixels}px`);
    const longest = (labels) => Math.max(0, ...labels.map((label) => label.offsetWidth));
    const [rows, columns] = this.labels.map((labels) => labels.length);
    // The labels' size follows the cells', and the room for cells follows the labels', so this takes two passes.
    setPixels("--height", CELL_HEIGHTS[0]);
    for (let go = 0; go < 2; go++) {
      setPixels("--longest", longest(this.labels[1]));
      const margin = this.table.rows[0].cells[0].getBoundingClientRect();
      const across = (board.offsetWidth - margin.width - 0.6 * margin.height - 24) / columns;
      const down = (board.offsetHeight - margin.height - 10) / rows;
      const height = clamp(Math.floor(Math.min(across, down)), ...CELL_HEIGHTS);
      setPixels("--height", height);
      setPixels("--width", clamp(Math.floor(Math.min(across, Math.max(height, 22))), ...CELL_WIDTHS));
    }
    setPixels("--longest", longest(this.labels[1]));
  }

  paint(marks, outcomes) {
    for (const cell of this.cells.flat()) {
      for (const [key, value] of [["mark", marks[cell.id]], ["outcome", outcomes[cell.id]]]) {
        if (value) cell.dataset[key] = value;
        else delete cell.dataset[key];
      }
      cell.ariaLabel = `${marks[cell.id] ?? "no"} link ${outcomes[cell.id] ?? ""}`;
    }
    const places = Object.keys(marks).map(linkPlace);
    this.labels.forEach((labels, side) => {
      const linked = new Set(places.map((place) => place[side]));
      labels.forEach((label, index) => label.classList.toggle("unlinked", !linked.has(index)));
    });
  }

  moveTo(row, column) {
    this.#highlight(false);
    this.cursor = [row, column].map((index, side) => clamp(index, 0, this.labels[side].length - 1));
    this.#highlight(true);
    this.table.setAttribute("aria-activedescendant", this.cursorName);
  }

  /** Moves the cursor in screen directions. The columns of a right-to-left language run leftwards. */
  moveBy(down, right) {
    this.moveTo(this.cursor[0] + down, this.cursor[1] + (this.table.dir === "rtl" ? -right : right));
    this.#reveal();
  }

  moveToNextUncertain() {
    const { probabilities } = this.pair;
    const uncertain = Object.keys(probabilities)
      .filter((name) => uncertainty(probabilities[name]) > MIN_UNCERTAINTY);
    const names = inReadingOrder([...new Set([...uncertain, this.cursorName])]);
    this.moveTo(...linkPlace(names[(names.indexOf(this.cursorName) + 1) % names.length]));
    this.#reveal();
  }

  /** A pair with an empty side has no current cell. */
  get cursorCell() {
    return this.cells[this.cursor[0]]?.[this.cursor[1]];
  }

  #newCell(row, column) {
    const cell = element("td", { id: linkName(row, column) });
    const probability = this.pair.probabilities[cell.id];
    if (probability) cell.style.setProperty("--uncertainty", uncertainty(probability));
    return cell;
  }

  #highlight(isOn) {
    const [row, column] = this.cursor;
    const lines = [...(this.cells[row] ?? []), ...this.cells.map((cells) => cells[column])];
    const words = this.cursor.flatMap((index, side) => [this.labels[side][index], this.words[side][index]]);
    for (const part of [...lines, ...words]) part?.classList.toggle("in-line", isOn);
    this.cursorCell?.classList.toggle("cursor", isOn);
  }

  #reveal() {
    // The labels stay put as a large grid scrolls, and must not cover the cursor.
    const { width, height } = this.table.rows[0].cells[0].getBoundingClientRect();
    this.table.parentElement.style.scrollPadding = `${height + 8}px ${width + 8}px 8px`;
    this.cursorCell?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
