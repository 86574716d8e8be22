// The seed character: what the user says the character is.

import { attempt, confirm, tell } from "../acting.js";
import { html } from "../dom.js";
import { button, heading, live } from "../parts.js";

const LIMITS = { required: true, maxlength: 8000, rows: 4, dir: "auto" };
const EXAMPLE = "You are dry-witted and kind, and you love old maps.";

export function seed(pair) {
  const errors = html("div");

  async function change(method, path, body) {
    await pair.call(method, path, body);
    tell("Saved. It holds from the next turn on.");
    await list.reload();
  }

  // The advice beside the form stands in for the command line's limit.
  const add = (text, replace) => change("POST", "seeds", { text, replace, beyond_limit: true });

  function edit({ id, text }) {
    const field = html("textarea", LIMITS, text);
    const content = html("label", "Instruction", field);
    confirm({
      question: "Edit the instruction",
      content,
      verb: "Save",
      action: () => add(field.value, id),
    });
  }

  function row(each) {
    const doing = (label, method, path) =>
      button(label, ({ target }) => attempt(target, errors, () => change(method, path)));
    const buttons = each.active
      ? [button("Edit", () => edit(each)), doing("Remove", "DELETE", `seeds/${each.id}`)]
      : doing("Restore", "POST", `seeds/${each.id}/restore`);
    return html(
      "div.seed",
      html("p.said", { dir: "auto" }, each.text),
      html("div.buttons", buttons),
    );
  }

  const list = live("section.card.seeds", async () => {
    const seeds = await pair.get("seeds");
    const [active, removed] = [true, false].map((on) => seeds.filter((each) => each.active === on));
    return [
      html("h2", "In force"),
      active.length
        ? active.map(row)
        : html("p.muted", "None. The character grows from talk alone."),
      removed.length > 0 && html("details.grounds", html("summary", "Removed"), removed.map(row)),
    ];
  });

  const field = html("textarea", { ...LIMITS, placeholder: EXAMPLE });
  const submit = html("button.primary", "Add");
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, errors, () => add(field.value).then(() => event.target.reset()));
  };
  const advice = html("small", "More than three instructions tend to blur a character.");
  return [
    heading("Seed character", "Who the character is from the start. It goes into every prompt."),
    list,
    html(
      "form.card.stack",
      { onsubmit },
      html("label", "New instruction", field),
      errors,
      html("footer", advice, submit),
    ),
  ];
}
