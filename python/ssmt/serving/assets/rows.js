// The list of segments. Only those near the screen are drafted, so a confirmation costs little in a long file.

import { latestOnly } from "./api.js";
import { byId, element, marked, prose, reporting } from "./dom.js";

// Small batches let the first drafts appear soon.
const BATCH = 12;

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
        this.#near[isIntersecting ? "add" : "delete"](work.segments[target.dataset.index]);
      }
      this.refresh();
    }, { root: document.querySelector("main"), rootMargin: "100px 0px 400px" });
    this.elements = work.segments.map((segment) => this.#row(segment));
    const list = document.createDocumentFragment();
    for (const segment of work.segments) {
      this.show(segment);
      list.append(this.elements[segment.index]);
    }
    byId("rows").replaceChildren(list);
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
    const near = [...this.#near].filter((segment) => !segment.isConfirmed);
    const wanted = new Set([this.#active, ...near.sort((one, other) => one.index - other.index)]);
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
    this.#observer.observe(row);
    return row;
  }
}
