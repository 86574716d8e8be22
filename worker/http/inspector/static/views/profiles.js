// Who the two are, in five facets each.

import { attempt, tell } from "../acting.js";
import { html } from "../dom.js";
import { fromNow, title } from "../format.js";
import { grounds } from "../messages.js";
import { avatar, button, heading, live } from "../parts.js";

const MEANINGS = {
  core: "what lasts",
  adaptive: "what matters now",
  communication: "manner of talking",
  emotion: "how feelings run",
  relationship: "towards the other",
};

function facet(pair, actor, name, { text, written_by, written_at, message_ids }) {
  const path = `profiles/${actor}/${name}/messages`;
  const origin = text && html("small", `by ${written_by}, ${fromNow(written_at)}`);
  return html(
    "article.facet",
    html("header", html("h3", title(name), " ", html("span", MEANINGS[name])), origin),
    text ? html("p.said", { dir: "auto" }, text) : html("p.muted", "Nothing to go on yet."),
    grounds(pair, path, message_ids.length),
  );
}

const portrait = (pair, [actor, facets]) =>
  html(
    `section.card.portrait.${actor}`,
    html("h2.who", avatar(pair, actor), html("bdi", pair.names[actor]), html("small", actor)),
    Object.entries(facets).map(([name, each]) => facet(pair, actor, name, each)),
  );

export function profiles(pair) {
  const both = live("div.columns.portraits", async () =>
    Object.entries(await pair.get("profiles")).map((each) => portrait(pair, each)),
  );
  const errors = html("div");
  const distil = async () => {
    tell("The workers are distilling. With a language model this can take minutes.");
    await pair.call("POST", "jobs/distill");
    await both.reload();
    tell("The profiles are up to date.");
  };
  const start = button("Distil now", () => attempt(start, errors, distil), "primary");
  return [
    heading("Profiles", "Who the two are, distilled from what was said.", start),
    errors,
    both,
  ];
}
