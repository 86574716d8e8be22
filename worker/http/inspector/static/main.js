// The way in: the gate until there is a token, and then the inspector.

import { hasToken, unlock } from "./api.js";
import { fill } from "./dom.js";
import { gate } from "./gate.js";
import { here, settle } from "./place.js";
import { shell } from "./shell.js";

const app = document.getElementById("app");
let frame;

function show(refusal) {
  if (!hasToken()) {
    frame = undefined;
    fill(app, gate(show, refusal));
    return;
  }
  if (!frame) fill(app, (frame = shell()));
  frame.navigate();
}

async function arrive() {
  const { token } = here();
  if (token === undefined) return show();
  settle({ token: null }); // It must not stay in the address bar, or go into a bookmark.
  return unlock(token).then(show, (error) => show(error.message));
}

addEventListener("hashchange", arrive);
addEventListener("locked", () => frame && show());
addEventListener("storage", () => show()); // locked or unlocked in another tab
arrive();
