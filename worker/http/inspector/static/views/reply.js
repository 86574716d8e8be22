// Why the last reply was shaped as it was: the pipeline log of its turn.

import { html } from "../dom.js";
import { title } from "../format.js";
import { message } from "../messages.js";
import { empty, heading } from "../parts.js";

const STEPS = new Map([
  ["ei", "Feeling"],
  ["planning", "Plan"],
  ["search", "Reply"],
]);

const isSaid = (line) => line.kind === "raw_turn";

/** Lines of one step that follow each other are its finding, and then the particulars. */
function inSteps(lines) {
  const steps = [];
  for (const line of lines) {
    const [last] = steps.at(-1) ?? [];
    if (last?.node === line.node && !isSaid(line)) steps.at(-1).push(line);
    else steps.push([line]);
  }
  return steps;
}

function step(pair, [first, ...particulars]) {
  if (isSaid(first)) {
    const said = { role: first.source, text: first.content.text, said_at: first.at };
    return html(`li.spoken.${first.source}`, message(pair, said));
  }
  return html(
    "li",
    html("h2", STEPS.get(first.node) ?? title(first.node)),
    html(
      "div",
      html("p.said", first.text),
      particulars.map((each) => html("p.particular.said", each.text)),
    ),
  );
}

export async function reply(pair) {
  const lines = await pair.get("last-reply");
  return [
    heading("Last reply", "Why it was shaped as it was, in the character’s own account."),
    lines.some(isSaid)
      ? html(
          "ol.card.steps",
          inSteps(lines).map((each) => step(pair, each)),
        )
      : empty("No reply yet", "Once the character has answered, its reasons are shown here."),
  ];
}
