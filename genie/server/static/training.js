// The panel that trains a model on what is confirmed.

import { post } from "./api.js";
import { byId } from "./dom.js";

const POLL_MS = 700;
const isRunning = ({ stage }) => stage === "training" || stage === "proposing";
let isFollowing = false;

/** Send "train", "stop" or "training", and show the run to its end. True if it gave a model. */
export async function follow(action, content) {
  let status = draw(await post(action, content));
  if (isFollowing || !isRunning(status)) return false;
  isFollowing = true;
  try {
    while (isRunning(status)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      status = draw(await post("training"));
    }
  } finally {
    isFollowing = false;
  }
  return status.stage === "done";
}

function draw(status) {
  const { stage, message, done } = status;
  const bar = byId("trained");
  [byId("train").hidden, byId("running").hidden] = [isRunning(status), !isRunning(status)];
  if (done === null) bar.removeAttribute("value");
  else bar.value = done;
  const heading = { training: "Training: ", failed: "Training failed: " }[stage] ?? "";
  Object.assign(byId("training"), { textContent: heading + message, className: stage });
  return status;
}
