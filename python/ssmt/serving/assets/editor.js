// The field in which a segment is edited, with its doubtful words and the completion of what is typed.

import { latestOnly } from "./api.js";
import { byId, element, marked, reporting, showMessage } from "./dom.js";
import { firstWord } from "./words.js";

const field = byId("text");

export class Editor {
  work = null;
  segment = null;
  isComposing = false;
  // The completion on offer: the `prefix` that it continues, the `rest`, and its `rated` words.
  #offer = null;
  // The text before the cursor just after an edit, or null once the cursor has moved away.
  #typed = null;
  #isTakingOffer = false;

  constructor(onChange) {
    this.onChange = onChange;
    field.addEventListener("input", ({ data }) => this.#edited(this.#isTakingOffer ? "" : data));
    field.addEventListener("compositionstart", () => {
      this.isComposing = true;
      // This pins the text, since a new draft that arrived now would break off the composition.
      this.#edited();
    });
    field.addEventListener("compositionend", () => {
      this.isComposing = false;
      this.#edited();
    });
  }

  get selection() {
    return { start: field.selectionStart, end: field.selectionEnd };
  }

  open(work, segment, place) {
    Object.assign(this, { work, segment });
    place.append(byId("editor"));
    byId("editor").hidden = false;
    field.value = segment.text;
    this.showProblem("");
    this.dismiss();
    this.select(0, 0);
  }

  select(start, end) {
    field.focus({ preventScroll: true });
    field.setSelectionRange(start, end);
  }

  // Shows a change that did not come from the keyboard.
  update() {
    if (field.value !== this.segment.text && !this.isComposing) {
      const { start, end } = this.selection;
      const wasAllSelected = end > 0 && end - start === field.value.length;
      field.value = this.segment.text;
      field.setSelectionRange(0, wasAllSelected ? field.value.length : 0);
    }
    this.#draw();
  }

  replace(start, end, text) {
    this.select(start, end);
    // Only this command, though deprecated, makes an edit that Ctrl-Z can undo.
    if (!document.execCommand("insertText", false, text)) {
      field.setRangeText(text, start, end, "end");
      this.#edited();
    }
  }

  // Returns whether there was a completion. In the middle of the text, all of it replaces what follows.
  accept(wantsAll) {
    if (!this.#offer) return false;
    const { prefix, rest, rated } = this.#offer;
    const taken = wantsAll || prefix !== field.value ? rest : firstWord(rest);
    this.segment.rated = rated;
    this.#isTakingOffer = true;
    this.replace(prefix.length, field.value.length, taken);
    this.#isTakingOffer = false;
    return true;
  }

  // Returns whether there was a completion.
  dismiss() {
    const hadOffer = Boolean(this.#offer);
    this.#offer = this.#typed = null;
    this.#draw();
    return hadOffer;
  }

  cursorMoved() {
    if (this.#typed !== null && this.#prefix() !== this.#typed) this.dismiss();
  }

  selectNextDoubtful() {
    const { doubtful } = this.segment;
    const word = doubtful.find(({ start }) => start >= field.selectionEnd) ?? doubtful[0];
    if (word) this.select(word.start, word.end);
  }

  showProblem(message) {
    showMessage(byId("problem"), message);
  }

  #prefix() {
    return field.selectionStart === field.selectionEnd ? field.value.slice(0, field.selectionEnd) : null;
  }

  // `inserted` is the user's own new text, which ends at the cursor.
  #edited(inserted) {
    const isUnchanged = this.segment.isConfirmed && field.value === this.segment.text;
    this.work.revise(this.segment, field.value, isUnchanged);
    if (inserted) this.segment.vouchFor(field.selectionEnd - inserted.length, field.selectionEnd);
    this.showProblem("");
    this.#typed = this.isComposing ? null : this.#prefix();
    // While the user types what was on offer, the offer stays, without a wait for the server.
    this.#makeOffer(this.#offer?.rated);
    this.onChange(this.segment);
    this.#complete();
  }

  #complete = reporting(latestOnly(async () => {
    const [segment, prefix] = [this.segment, this.#typed];
    if (prefix === null || this.#offer) return;
    const rated = await this.work.ask("complete", segment, { prefix });
    segment.completion = rated;
    if (segment !== this.segment) return;
    this.#makeOffer(rated);
    this.onChange(segment);
  }));

  #makeOffer(rated) {
    const [prefix, text] = [this.#typed, rated?.translatedText ?? ""];
    const adds = prefix !== null && text.startsWith(prefix) && text !== prefix && text !== field.value;
    this.#offer = adds ? { prefix, rest: text.slice(prefix.length), rated } : null;
    this.#draw();
  }

  #draw() {
    const offer = this.#offer;
    const isInline = offer?.prefix === field.value;
    const ghost = element("span", "ghost", isInline ? offer.rest : "");
    // The zero-width space gives a last empty line its height.
    const backdrop = byId("backdrop");
    backdrop.replaceChildren(...marked(field.value, this.segment.doubtful, "doubtful"), ghost, "\u200b");
    // An empty field has no direction of its own, so it takes that of the completion behind it.
    backdrop.dir = "auto";
    field.dir = getComputedStyle(backdrop).direction;
    byId("continuation").hidden = !offer || isInline;
    byId("continuation").lastChild.textContent = offer && !isInline ? `…${offer.rest}` : "";
  }
}
