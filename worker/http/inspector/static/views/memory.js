// One memory: its curve, its connections and its messages, and the user's say over it.

import { confirm, tell } from "../acting.js";
import { fadingChart } from "../charts/fading.js";
import { fan } from "../charts/fan.js";
import { html } from "../dom.js";
import { actorOf, counted, day, words } from "../format.js";
import { message, messagesAt } from "../messages.js";
import { button, chip } from "../parts.js";
import { linkTo } from "../place.js";

const LONGEST_CORRECTION = 1000;
const QUOTED_IN_A_DIALOG = 3;
const LAYERS = {
  entity: "shared name",
  embedding: "similar meaning",
  topics: "shared topic",
  timeline: "close in time",
};
export const STATES = {
  short_term: {
    label: "Short-term",
    tone: "warn",
    fate: (end) => `Expires on ${end}, unless it comes up again.`,
  },
  active: {
    label: "Long-term",
    tone: "good",
    fate: (end) => `Goes cold on ${end}, unless it comes up again.`,
  },
  cold: {
    label: "Cold",
    tone: "cool",
    fate: (end) => `Cold since ${end}. A direct question still finds it.`,
  },
  superseded: { label: "Superseded", tone: "plain", fate: () => "No longer taken to be true." },
};

export const stateChip = (state) => chip(STATES[state].label, STATES[state].tone);

const section = (name, note, ...content) =>
  html("section", html("header", html("h3", name), note && html("small", note)), content);

const linkToMemory = ({ id, text }) =>
  html("a.text", { href: linkTo({ memory: id }), dir: "auto" }, text);

function connections(found) {
  const row = (each) => {
    const why = each.layers.map((layer) => LAYERS[layer]).join(", ");
    return html(`li.by-${each.layers[0]}`, linkToMemory(each), html("small", why));
  };
  if (!found.length)
    return html("p.muted", "None so far. Long-term memories connect as they form.");
  return html("div.connections", html("div.fan", fan(found)), html("ul", found.map(row)));
}

function correct(pair, { id, text }, changed) {
  const limits = { required: true, maxlength: LONGEST_CORRECTION, rows: 3, dir: "auto" };
  const field = html("textarea", limits, text);
  const consequence =
    "Your wording replaces the memory, and the sentence it came from in the stored message. " +
    "The old wording cannot be brought back.";
  confirm({
    question: "Correct this memory",
    content: [html("label", "What is true", field), html("p.muted", consequence)],
    verb: "Save correction",
    async action() {
      const { memory_id } = await pair.call("PUT", `memories/${id}`, { text: field.value });
      tell("The memory is corrected.");
      changed(memory_id);
    },
  });
}

function forget(pair, { id, text }, said, changed) {
  const consequence = said
    ? `This also erases the ${counted(said.total, "message")} that said it, and everything else ` +
      "that was drawn from there. It cannot be undone."
    : "Nobody said this inference, so no message is erased. It cannot be undone.";
  const quoted = said?.messages.slice(0, QUOTED_IN_A_DIALOG).map((each) => message(pair, each));
  confirm({
    question: "Forget this memory?",
    content: [
      html("p.said", { dir: "auto" }, text),
      html("p.muted", consequence),
      said && html("div.messages", quoted),
    ],
    verb: "Forget for good",
    look: "danger",
    async action() {
      const gone = await pair.call("DELETE", `memories/${id}`);
      const messages = counted(gone.message_ids.length, "message");
      tell(`Erased ${messages} and ${counted(gone.memories, "memory", "memories")}.`);
      changed(null);
    },
  });
}

/** `changed` is called with the id of the memory to show next, or null. */
export async function memory(pair, id, changed) {
  const path = `memories/${id}`;
  const [detail, said] = await Promise.all([pair.get(path), pair.get(`${path}/messages`)]);
  const { memory: own, inferred_from: sources, superseded_by: successor } = detail;
  const inferred = sources !== null;
  const tags = new Set([own.kind, detail.emotion, ...detail.topics]);
  const buttons = html(
    "div.buttons",
    !inferred && button("Correct", () => correct(pair, own, changed)),
    button("Forget", () => forget(pair, own, inferred ? null : said, changed), "wary"),
  );
  const chips = html(
    "div.chips",
    stateChip(own.state),
    detail.written_by === "user" && chip("corrected", "accent"),
    [...tags].filter((tag) => tag !== "neutral").map((tag) => chip(words(tag))),
  );
  const fate = STATES[own.state].fate(day(own.curve.at(-1).at));
  const related = (name, found) =>
    found.length > 0 &&
    section(
      name,
      null,
      found.map((each) => html("p", linkToMemory(each))),
    );
  return html(
    `div.${actorOf(own.observer)}.${own.state}`,
    html("header", chips, buttons),
    html("h2.said", { dir: "auto" }, own.text),
    related("Superseded by", successor ? [successor] : []),
    related("Inferred from", sources ?? []),
    section("Fading", fate, fadingChart(own, detail.cold_below)),
    section("Connections", null, connections(detail.connections)),
    !inferred &&
      section(
        `Said in ${counted(said.total, "message")}`,
        null,
        messagesAt(pair, `${path}/messages`),
      ),
  );
}
