// An open file: its segments, with the server's drafts and the translator's revisions.

import { post } from "./api.js";
import { warn } from "./dom.js";
import * as store from "./store.js";
import { locate } from "./words.js";

class Segment {
  draft = null;
  // How many confirmations the model had learned when it made the draft.
  draftedAt = -1;
  isImproved = false;
  // The model's translation with its words' confidence, from the draft or from a completion.
  rated = null;
  // The latest completion, which links the words that the translator typed to the source.
  completion = null;
  // The doubtful words that the translator has typed in person, and so vouches for.
  #vouched = new Set();

  constructor(index, { source, remark }, revision) {
    Object.assign(this, { index, source, remark, revision });
  }

  get text() {
    return this.revision?.text ?? this.draft?.text ?? "";
  }

  get isConfirmed() {
    return Boolean(this.revision?.confirmed);
  }

  get words() {
    const rated = locate(this.rated, this.text);
    const typed = locate(this.completion, this.text)
      .filter((word) => !rated.some(({ start, end }) => start < word.end && word.start < end))
      .map((word) => ({ ...word, doubtful: false }));
    return [...rated, ...typed].sort((one, other) => one.start - other.start);
  }

  // Neither a person's confirmed text nor an exact match is in doubt.
  get doubtful() {
    const isTrusted = this.isConfirmed || this.draft?.origin === "exact match";
    if (isTrusted) return [];
    return this.words.filter(({ doubtful, start, end }) => doubtful && !this.#vouched.has(this.text.slice(start, end)));
  }

  vouchFor(from, to) {
    for (const { start, end } of this.doubtful) {
      if (start < to && from < end) this.#vouched.add(this.text.slice(start, end));
    }
  }
}

export class Work {
  #confirmations = 0;
  hasUnsaved = false;

  // `file` has a name, its content in Base64, and the source and target languages.
  static async open(file) {
    const { id, segments } = await (await post("documents", file)).json();
    await store.keepFile(id, file);
    return new Work(id, file, segments);
  }

  constructor(id, file, segments) {
    Object.assign(this, { id, file });
    this.segments = segments.map((segment, index) => new Segment(index, segment, store.read(id, index)));
  }

  get place() {
    return store.read(this.id, "place") ?? 0;
  }

  set place(index) {
    this.#keep("place", index);
  }

  revise(segment, text, confirmed = false) {
    segment.revision = { text, confirmed };
    this.#keep(segment.index, segment.revision);
  }

  // Takes over what another tab has done, and returns the segment that it changed, if any.
  takeOver(key) {
    const segment = this.segments[key.split(`${this.id}:`)[1]];
    if (segment) segment.revision = store.read(this.id, segment.index) ?? segment.revision;
    return segment;
  }

  async confirm(segment) {
    const { text } = segment;
    await this.#send("confirm", { segment: segment.index, text });
    this.#confirmations++;
    // What was typed while the server was answering has not been confirmed.
    if (segment.text === text || !segment.revision) this.revise(segment, text, true);
  }

  isStale(segment) {
    return segment.draftedAt < this.#confirmations;
  }

  // A revision hides the draft, so a new draft can never overwrite what the translator wrote.
  async draft(segments) {
    const draftedAt = this.#confirmations;
    const response = await this.#send("drafts", { segments: segments.map(({ index }) => index) });
    const { drafts } = await response.json();
    segments.forEach((segment, at) => {
      const draft = drafts[at];
      const isImproved = Boolean(segment.draft) && segment.draft.text !== draft.text;
      const isBeingEdited = segment.revision && !segment.isConfirmed && segment.rated;
      Object.assign(segment, { draft, draftedAt, isImproved, rated: isBeingEdited ? segment.rated : draft.rated });
    });
  }

  // Asks one of the endpoints that help with a segment.
  async ask(path, segment, values) {
    const { source, target } = this.file;
    return (await post(path, { q: segment.source, source, target, ...values })).json();
  }

  // `kind` is "file" or "tmx".
  async export(kind) {
    const revised = this.segments.filter(({ revision }) => revision);
    const revisions = revised.map(({ index, revision }) => ({ segment: index, ...revision }));
    return (await this.#send(kind, { revisions })).blob();
  }

  async #send(action, values) {
    const path = `documents/${this.id}/${action}`;
    try {
      return await post(path, values);
    } catch (error) {
      if (error.status !== 410) throw error;
      await post("documents", this.file);
      return post(path, values);
    }
  }

  #keep(name, value) {
    try {
      store.write(this.id, name, value);
    } catch {
      this.hasUnsaved = true;
      warn("The browser's storage is full, so a reload would lose your edits. Download the file now.");
    }
  }
}
