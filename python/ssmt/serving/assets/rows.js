// The list of segments. Only those near the screen are drafted, so a confirmation costs little in a long file.

import { latestOnly } from "./api.js";
import { byId, element, marked, prose, reporting } from "./dom.js";

// Small batches let the first drafts appear soon.
const BATCH = 12;
// Rows are laid out and watched in blocks of this many. Watching each one would slow typing in a long file.
const BLOCK = 25;

function status(segment) {
  if (segment.isConfirmed) return ["confirmed", "✓"];
  if (segment.revision) return ["edited", "edited"];
  const { origin, score } = segment.draft ?? {};
  if (origin === "exact match") return ["matched", "100%"];
  if (origin === "near match") return ["matched", `${Math.min(99, Math.round(100 * score))}%`];
  return segment.isImproved ? ["improved", "updated"] : ["draft", ""];
}

export class Rows {
  #near = new Set();
  #observer;
  #active = null;

  // `onDraft` is called with each segment that has a new draft.
  constructor(work, onDraft) {
    Object.assign(this, { work, onDraft });
    this.#observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        this.#near[isIntersecting ? "add" : "delete"](target);
      }
      this.refresh();
    }, { root: document.querySelector("main"), rootMargin: "100px 0px 400px" });
    this.elements = work.segments.map((segment) => this.#row(segment));
    for (const segment of work.segments) this.show(segment);
    byId("rows").replaceChildren();
    for (let first = 0; first < this.elements.length; first += BLOCK) {
      const block = element("ol", "block", ...this.elements.slice(first, first + BLOCK));
      block.start = first + 1;
      byId("rows").append(block);
      this.#observer.observe(block);
    }
  }

  close() {
    this.#observer.disconnect();
    this.#near.clear();
    this.#active = null;
    this.onDraft = () => {};
  }

  part(segment, className) {
    return this.elements[segment.index].querySelector(`.${className}`);
  }

  show(segment) {
    const [state, label] = status(segment);
    this.elements[segment.index].className = `row ${state}${segment === this.#active ? " active" : ""}`;
    this.part(segment, "status").textContent = label;
    this.part(segment, "target").replaceChildren(...marked(segment.text, segment.doubtful, "doubtful"));
  }

  activate(segment) {
    const before = this.#active;
    this.#active = segment;
    if (before) this.show(before);
    this.show(segment);
    this.refresh();
  }

  refresh = reporting(latestOnly(async () => {
    for (let batch = this.#stale(); batch.length; batch = this.#stale()) {
      await this.work.draft(batch);
      for (const segment of batch) {
        this.show(segment);
        this.onDraft(segment);
      }
    }
  }));

  #stale() {
    const near = [...this.#near].flatMap(({ start }) => this.work.segments.slice(start - 1, start - 1 + BLOCK));
    // The segments that follow the active one come first, as they are needed first.
    const wait = ({ index }) => (index < this.#active?.index ? index + this.elements.length : index);
    const open = near.filter((segment) => !segment.isConfirmed).sort((one, other) => wait(one) - wait(other));
    const wanted = new Set([this.#active, ...open]);
    return [...wanted].filter((segment) => segment && this.work.isStale(segment)).slice(0, BATCH);
  }

  #row({ index, source, remark }) {
    const original = element("div", "original", prose("source", source));
    original.firstChild.lang = this.work.file.source;
    if (remark) original.append(prose("remark", remark));
    const translation = element("div", "translation", prose("target"));
    translation.lang = this.work.file.target;
    const row = element("li", "row", element("span", "number", index + 1), original, translation, element("span", "status"));
    row.dataset.index = index;
    return row;
  }
}
