// Asking for the token.

import { attempt } from "./acting.js";
import { unlock } from "./api.js";
import { html } from "./dom.js";
import { problem, withCode } from "./parts.js";

export function gate(onUnlocked, refusal) {
  const field = html("input", { type: "password", required: true, autocomplete: "off" });
  const errors = html("div", refusal && problem(refusal));
  const submit = html("button.primary", "Open");
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, errors, () => unlock(field.value.trim()).then(onUnlocked));
  };
  const advice = "Paste the token from Pixie’s home, or open the link that `pixie inspect` prints.";
  queueMicrotask(() => field.focus());
  return html(
    "main.gate",
    html(
      "form.card",
      { onsubmit },
      html("img", { src: "inspector/pixie.svg", alt: "" }),
      html("h1", "Look inside Pixie"),
      html("p", withCode(advice)),
      html("label", "Token", field),
      errors,
      submit,
    ),
  );
}
