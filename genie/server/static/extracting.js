// From pasted text and dropped files to documents under review. Reviewing goes on meanwhile.

import { post } from "./api.js";
import { byId, element, say } from "./dom.js";
import { drawQueue, note } from "./queue.js";
import { holdKeys, show } from "./screen.js";
import { state } from "./state.js";

let offered = [];

/** Offer the fields last typed in this tab, or those that the server knows. */
export function offerFields(names) {
  offered = names;
  byId("fields").value ||= sessionStorage.fields || names.join(", ");
}

/** The server parses them, and describes those that it knows by name. */
function typedFields() {
  const typed = byId("fields").value.trim();
  const isOffered = [offered.join(", "), ""].includes(typed);
  sessionStorage.fields = isOffered ? "" : typed;
  const fields = isOffered ? offered : typed.split(",").map((part) => part.trim()).filter(Boolean);
  if (fields.length) return fields;
  byId("fields").focus();
  throw new Error("Name the fields to extract, such as: due date, total:amount, item[]");
}

/** Extract from the pasted text, or more fields from the open document. */
export async function extractText() {
  if (byId("extract").disabled) return;
  const [fields, key, text] = [typedFields(), state.view?.summary.key, byId("text").value];
  if (!key && !text.trim()) throw new Error("There is no text. Paste one, or drop a file.");
  const path = key ? `extract?key=${key}` : "extract";
  const view = await extract(path, { text: key ? "" : text, fields }, "Reading…");
  if (!key && byId("text").value !== text) return; // what is still being typed must stay text
  if (!key) byId("text").value = "";
  showUnlessMoved(view, key);
}

/** A file that cannot be read does not stop the others. */
export async function extractFiles(files) {
  const [fields, key] = [JSON.stringify(typedFields()), state.view?.summary.key];
  let isFirst = true;
  for (const [index, file] of files.entries()) {
    const form = new FormData();
    form.set("file", file);
    form.set("fields", fields);
    try {
      const view = await extract("extract", form, `Reading ${index + 1} of ${files.length}…`);
      if (isFirst) showUnlessMoved(view, key);
      isFirst = false;
    } catch ({ message }) {
      const problem = message.includes(file.name) ? message : `${file.name}: ${message}`;
      byId("broken-files").append(element("li", {}, problem));
    }
  }
}

async function extract(path, content, message) {
  byId("extract").disabled = true;
  say(message);
  try {
    const view = await post(path, content);
    note(view.summary);
    drawQueue(state.view?.summary.key);
    return view;
  } finally {
    byId("extract").disabled = false;
    say("");
  }
}

/** The screen stays as it is for someone who has begun to type, or gone to another document. */
function showUnlessMoved(view, key) {
  if (state.view?.summary.key !== key || state.input) return;
  if (document.activeElement === byId("fields")) say("Esc goes from Fields to the cards.");
  else document.activeElement.blur();
  show(view);
  holdKeys();
}
