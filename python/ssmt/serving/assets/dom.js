// Building blocks of the page. Text only ever enters it as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Text of the user's, which runs in the direction of its own script.
export function prose(className, ...children) {
  const made = element("div", className, ...children);
  made.dir = "auto";
  return made;
}

// The nodes of `text`, with each of `spans` in an element of that class.
export function marked(text, spans, className) {
  const nodes = [];
  let done = 0;
  for (const { start, end } of [...spans].sort((one, other) => one.start - other.start)) {
    if (start < done) continue;
    nodes.push(text.slice(done, start), element("span", className, text.slice(start, end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

export function showMessage(place, message) {
  place.textContent = message ? message[0].toUpperCase() + message.slice(1) : "";
  place.hidden = !message;
}

export function warn(message) {
  byId("alert").textContent = message;
  byId("alert").hidden = !message;
}

// Wraps an event handler, so that a failure is shown to the user.
export const reporting = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    warn(error.message);
  }
};
