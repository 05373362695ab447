// Requests to the server. The token is kept for this tab only, and never in a cookie.

import { byId } from "./dom.js";

const gate = byId("gate");
const tokenIn = (address) => address.trim().replace(/^.*#token=/, "");

/** The address that `genie serve` prints ends in its token, which should not stay in view. */
function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  sessionStorage.token = tokenIn(location.hash);
  history.replaceState(null, "", location.pathname);
  gate.close();
}

export async function post(path, content = {}) {
  const [isForm, token] = [content instanceof FormData, sessionStorage.token];
  const headers = isForm ? {} : { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const body = isForm ? content : JSON.stringify(content);
  const response = await fetch(`review/${path}`, { method: "POST", headers, body }).catch(() => {
    throw new Error("The server does not answer. Start it, and try again.");
  });
  if (response.status === 401) {
    if (token === sessionStorage.token) await askForToken(Boolean(token));
    return post(path, content);
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.ok) return isJson ? response.json() : response.blob();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

function askForToken(wasWrong) {
  if (!gate.open) {
    [byId("token").value, byId("wrong-token").hidden] = ["", !wasWrong];
    gate.showModal();
  }
  return new Promise((resolve) => gate.addEventListener("close", resolve, { once: true }));
}

gate.addEventListener("submit", () => (sessionStorage.token = tokenIn(byId("token").value)));
addEventListener("hashchange", takeToken);
takeToken();
