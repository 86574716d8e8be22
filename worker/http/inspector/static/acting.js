// Changing something: asking first, and telling how it went.

import { fill, html } from "./dom.js";
import { button, problem, withCode } from "./parts.js";

const NOTICE_MILLISECONDS = 6000;
let hiding;

export function tell(message) {
  const notice = fill(document.getElementById("notice"), html("p", withCode(message)));
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(notice), NOTICE_MILLISECONDS);
}

/** Run an action once at a time. A failure is shown in `errors`, and what was typed stays. */
export async function attempt(trigger, errors, action) {
  if (trigger.ariaBusy === "true") return;
  trigger.ariaBusy = true;
  fill(errors);
  try {
    await action();
  } catch (error) {
    fill(errors, problem(error.message));
  } finally {
    trigger.ariaBusy = false;
  }
}

/** Ask in a dialog. Unless it has a field, the focus begins on Cancel. */
export function confirm({ question, content, verb, look = "primary", action }) {
  const errors = html("div");
  const submit = html(`button.${look}`, verb);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, errors, () => action().then(() => dialog.close()));
  };
  const buttons = html(
    "div.buttons",
    button("Cancel", () => dialog.close()),
    submit,
  );
  const dialog = html(
    "dialog",
    { "aria-label": question, onclose: () => dialog.remove() },
    html("form", { onsubmit }, html("h2", question), content, errors, buttons),
  );
  document.getElementById("app").append(dialog);
  dialog.showModal();
}
