// The side panel: other translations of the words at the cursor, and near matches of the segment.

import { latestOnly } from "./api.js";
import { byId, element, marked, prose, reporting } from "./dom.js";
import { differences, phraseAt, toCodePoints, toUnits } from "./words.js";

// The matches are numbered after the alternatives, and keep their numbers however many of those there are.
const ALTERNATIVES = 5;

function choice(number, action, ...content) {
  const button = element("button", "choice", element("kbd", "", number), ...content);
  button.dataset.number = number;
  button.addEventListener("click", action);
  return element("li", "", button);
}

export class Panel {
  #sourceElement = null;
  // The `source` span whose alternatives are wanted, and the `start` and `end` of the text that they replace.
  #phrase = null;

  constructor(editor) {
    this.editor = editor;
  }

  open(sourceElement) {
    this.#setPhrase(null);
    this.#sourceElement = sourceElement;
    byId("matches").replaceChildren();
    this.#loadMatches();
    this.followCursor();
  }

  choose(number) {
    document.querySelector(`.choice[data-number="${number}"]`)?.click();
  }

  followCursor() {
    this.#setPhrase(phraseAt(this.editor.segment.words, this.editor.selection.start));
  }

  // Offers translations of the source that is selected, for the words that translate it now, or for the cursor.
  followSelectedSource() {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0) : null;
    if (!range?.toString().trim() || !this.#sourceElement.contains(range.commonAncestorContainer)) return false;
    const before = new Range();
    before.setStart(this.#sourceElement, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const { source, words } = this.editor.segment;
    const offset = before.toString().length;
    const [from, to] = [offset, offset + range.toString().length].map((at) => toCodePoints(source, at));
    const inside = words.filter((word) => word.source && word.source[0] >= from && word.source[1] <= to);
    const isUnbroken = inside.length && words.indexOf(inside.at(-1)) - words.indexOf(inside[0]) < inside.length;
    const { start, end } = isUnbroken ? { start: inside[0].start, end: inside.at(-1).end } : this.editor.selection;
    this.editor.select(start, end);
    this.#setPhrase({ start, end, source: [from, to] });
    return true;
  }

  #setPhrase(phrase) {
    const isSame = String(phrase?.source) === String(this.#phrase?.source);
    this.#phrase = phrase;
    if (isSame) return;
    const source = this.#sourceElement.textContent;
    const [start, end] = (phrase?.source ?? [0, 0]).map((offset) => toUnits(source, offset));
    this.#sourceElement.replaceChildren(...marked(source, phrase ? [{ start, end }] : [], "linked"));
    byId("span").textContent = source.slice(start, end);
    byId("alternatives").replaceChildren();
    this.#loadAlternatives();
  }

  #loadAlternatives = reporting(latestOnly(async () => {
    if (!this.#phrase) return;
    const { work, segment } = this.editor;
    const [start, end] = this.#phrase.source;
    const { alternatives } = await work.ask("alternatives", segment, { start, end, n: ALTERNATIVES });
    if (segment !== this.editor.segment || String(this.#phrase?.source) !== String([start, end])) return;
    byId("alternatives").replaceChildren(...alternatives.map((text, at) => {
      const take = () => this.editor.replace(this.#phrase.start, this.#phrase.end, text);
      return choice(at + 1, take, prose("", text));
    }));
  }));

  #loadMatches = reporting(latestOnly(async () => {
    const { work, segment } = this.editor;
    const { matches } = await work.ask("matches", segment);
    if (segment !== this.editor.segment) return;
    byId("matches").replaceChildren(...matches.map(({ source, target, score }, at) => choice(
      ALTERNATIVES + at + 1,
      () => this.editor.replace(0, segment.text.length, target),
      prose("", target),
      element("span", "score", `${Math.floor(100 * score)}%`),
      prose("matched-source", ...marked(source, differences(source, segment.source), "differs")),
    )));
  }));
}
