// Requests to the server. Their addresses are relative, so that the page also works under a proxy's prefix.

import { byId } from "./dom.js";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

let asking = null;

// Requests that are refused at the same time share one question.
function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("login");
    dialog.returnValue = "";
    dialog.addEventListener("close", () => {
      if (dialog.returnValue) sessionStorage.setItem("ssmt-key", byId("key").value);
      byId("key").value = "";
      asking = null;
      resolve(Boolean(dialog.returnValue));
    }, { once: true });
    dialog.showModal();
  });
  return asking;
}

async function send(path, options) {
  try {
    return await fetch(path, options);
  } catch {
    throw new Error("The server does not answer. Your work is kept in this browser; start the server again.");
  }
}

export const get = async (path) => (await send(path)).json();

export async function post(path, values) {
  const body = JSON.stringify({ ...values, api_key: sessionStorage.getItem("ssmt-key") });
  const response = await send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  if (response.ok) return response;
  if (response.headers.has("WWW-Authenticate") && await askForKey()) return post(path, values);
  const { error } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Refusal(error, response.status);
}

// Runs one task at a time, and of those that wait, only the latest. Fast typing then never builds a queue.
export function latestOnly(task) {
  let running = false;
  let waiting = false;
  return async () => {
    waiting = true;
    if (running) return;
    running = true;
    try {
      while (waiting) {
        waiting = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
