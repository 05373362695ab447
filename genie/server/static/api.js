// Requests to the server. The token is kept for this tab only, and never in a cookie.

import { byId } from "./dom.js";

export async function post(path, content) {
  const isForm = content instanceof FormData;
  const headers = isForm ? {} : { "Content-Type": "application/json" };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const body = isForm ? content : JSON.stringify(content);
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
    throw new Error("The server does not answer, so this was not done. Start it, and try again.");
  });
  if (response.status === 401) {
    await askForToken(Boolean(sessionStorage.token));
    return post(path, content);
  }
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

async function askForToken(again) {
  const [gate, input] = [byId("gate"), byId("token")];
  Object.assign(input, { value: "", placeholder: again ? "That was not the token" : "" });
  gate.showModal();
  await new Promise((resolve) => gate.addEventListener("close", resolve, { once: true }));
  sessionStorage.token = input.value.trim();
}
