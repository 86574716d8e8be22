// What the character has resolved to change, and whether it is working.

import { html } from "../dom.js";
import { day, percent, signed, title, words } from "../format.js";
import { grounds } from "../messages.js";
import { chip, empty, heading, meter } from "../parts.js";

const NONE =
  "The character forms one when it notices a habit in its replies, or when the user objects.";

/** Feedback is measured as a lead in rating, and everything else as a share of the replies. */
function measure({ force, baseline, latest, created_at, evaluated_at }) {
  const shown = force === "feedback" ? signed : percent;
  const row = (name, at, level, tone) =>
    html(
      "li",
      html("span", name, html("small", day(at))),
      meter(level, tone),
      html("b", shown(level)),
    );
  return html(
    "div.measure",
    html("h3", force === "feedback" ? "Lead in rating" : "Share of replies"),
    html(
      "ul.bars",
      row("Before", created_at, baseline, "plain"),
      latest === null
        ? html("li", "After", html("span.muted", "Not measured again yet"))
        : row("After", evaluated_at, latest, "accent"),
    ),
  );
}

function history({ history: changes }) {
  const line = ({ at, step, strength }) =>
    html("li", html("time", day(at)), `${title(step)}, at strength ${strength.toFixed(2)}`);
  return (
    changes.length > 1 &&
    html("details.grounds", html("summary", "History"), html("ol.history", changes.map(line)))
  );
}

function card(pair, each) {
  const standing = each.active
    ? chip(`Active, strength ${each.strength.toFixed(2)}`, "accent")
    : chip(title(each.ending), each.ending === "resolved" ? "good" : "plain");
  const path = `resolutions/${encodeURIComponent(each.id)}/messages`;
  return html(
    "article.card.resolution",
    html(
      "div",
      html("div.chips", standing, chip(each.force), chip(words(each.dimension))),
      html("h2.said", { dir: "auto" }, each.text),
      html("p.muted.said", { dir: "auto" }, each.reason),
    ),
    measure(each),
    html("footer", history(each), grounds(pair, path, each.message_ids.length)),
  );
}

export async function resolutions(pair) {
  const found = await pair.get("resolutions");
  return [
    heading("Resolutions", "Habits that the character has noticed, measured before and after."),
    found.length ? found.map((each) => card(pair, each)) : empty("No resolutions", NONE),
  ];
}
