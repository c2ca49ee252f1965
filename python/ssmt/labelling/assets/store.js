// The browser's storage for one page's content. It may be off or full.
// localStorage is not used: Chromium sometimes gives a local page an empty one, and drops its writes.

const TABLE = "work";

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

/** Fires "failure" when storage turns out not to work, and "message" with what another tab writes. */
class Store extends EventTarget {
  works = true;
  pendingWrites = 0;

  constructor(id) {
    super();
    this.name = `ssmt-label-${id}`;
    this.otherTabs = new BroadcastChannel(this.name);
    this.otherTabs.onmessage = ({ data }) => this.dispatchEvent(new MessageEvent("message", { data }));
  }

  /** Gives a Map of all that is stored. */
  async open() {
    const entries = await this.#attempt(async () => {
      const opening = indexedDB.open(this.name);
      opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
      this.database = await resultOf(opening);
      return resultOf(this.database.transaction(TABLE).objectStore(TABLE).getAll());
    });
    return new Map(entries);
  }

  async write(key, value) {
    this.otherTabs.postMessage([key, value]);
    this.pendingWrites++;
    await this.#attempt(() => {
      const transaction = this.database.transaction(TABLE, "readwrite");
      transaction.objectStore(TABLE).put([key, value], key);
      transaction.commit();
      return resultOf(transaction);
    });
    this.pendingWrites--;
  }

  async #attempt(action) {
    try {
      return await action();
    } catch {
      this.works = false;
      this.dispatchEvent(new Event("failure"));
    }
  }
}
