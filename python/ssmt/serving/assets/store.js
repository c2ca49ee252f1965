// What the browser keeps. Files are large, and go into IndexedDB. Revisions go into local storage, which is
// written at once, so that even the last key before a reload is kept. Each has an entry of its own, so that two
// tabs do not overwrite each other's work.

const LAST = "ssmt-last";

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

async function withFiles(mode, use) {
  const opening = indexedDB.open("ssmt-page");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await finished(opening);
  const transaction = database.transaction("files", mode);
  const request = use(transaction.objectStore("files"));
  await finished(transaction);
  database.close();
  return request.result;
}

export async function keepFile(id, file) {
  await withFiles("readwrite", (files) => files.put(file, id));
  sessionStorage.setItem(LAST, id);
  localStorage.setItem(LAST, id);
}

// The file that this tab had open, or else the one that any tab opened last.
export async function lastFile() {
  const id = sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST);
  return id && withFiles("readonly", (files) => files.get(id));
}

export async function forget(id) {
  await withFiles("readwrite", (files) => files.delete(id));
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(`ssmt:${id}:`)) localStorage.removeItem(key);
  }
}

export const read = (id, name) => JSON.parse(localStorage.getItem(`ssmt:${id}:${name}`));

export const write = (id, name, value) => localStorage.setItem(`ssmt:${id}:${name}`, JSON.stringify(value));
