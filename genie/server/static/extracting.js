// From pasted text and dropped files to documents under review.

import { post } from "./api.js";
import { byId, say } from "./dom.js";
import { add, show } from "./screen.js";
import { state } from "./state.js";

const FIELD = /^(.*?)(?:\s*:\s*([a-z]+))?\s*(\[\])?$/is;
let serverFields = "";

/** Offer the server's own fields, those last typed in this tab, or the open document's. */
export function offerFields(fields) {
  serverFields = fields.map((field) => field.name).join(", ");
  const shown = state.view?.cards.map(({ field }) => field.name + (field.many ? "[]" : "")) ?? [];
  byId("fields").value = serverFields || sessionStorage.fields || shown.sort().join(", ");
}

/** "due date, total:amount, item[]" as the API's fields; null for the server's own. */
function typedFields() {
  const typed = (sessionStorage.fields = byId("fields").value.trim());
  if (serverFields && [serverFields, ""].includes(typed)) return null;
  const parts = typed.split(",").map((part) => part.trim()).filter(Boolean);
  if (!parts.length) {
    byId("fields").focus();
    throw new Error("Name the fields to extract, such as: due date, total:amount, item[]");
  }
  return parts.map((part) => {
    const [, name, type = "auto", list] = part.match(FIELD);
    return { name, type: type.toLowerCase(), many: Boolean(list) };
  });
}

/** Extract from the pasted text, or more fields from the open document. */
export async function extractText() {
  const fields = typedFields();
  const { text = byId("text").value, summary: { id, key } = {} } = state.view ?? {};
  if (!text.trim()) throw new Error("There is no text. Paste one, or drop a file.");
  const row = await extract({ text, id, fields });
  show(await add({ row, fields, key }));
  if (!key) byId("text").value = "";
}

/** A file that cannot be read does not stop the others. */
export async function extractFiles(files) {
  const fields = typedFields();
  const [views, problems] = [[], []];
  for (const file of files) {
    const form = new FormData();
    form.set("file", file);
    if (fields) form.set("fields", JSON.stringify(fields));
    try {
      views.push(await add({ row: await extract(form), fields }));
    } catch ({ message }) {
      problems.push(message.includes(file.name) ? message : `${file.name}: ${message}`);
    }
  }
  if (views.length) show(views[0]);
  if (problems.length) throw new Error(problems.slice(0, 5).join("\n"));
}

async function extract(content) {
  document.activeElement.blur();
  byId("extract").disabled = true;
  say("Reading…");
  try {
    return await post("extract", content);
  } finally {
    byId("extract").disabled = false;
    say("");
  }
}
