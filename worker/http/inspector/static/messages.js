// Messages, word for word.

import { html } from "./dom.js";
import { actorOf, counted, moment } from "./format.js";
import { live, pager } from "./parts.js";

export function message(pair, { role, text, said_at }) {
  const actor = actorOf(role);
  const when = said_at && html("time", { datetime: said_at }, moment(said_at));
  return html(
    `figure.message.${actor}`,
    html("figcaption", html("bdi", pair.names[actor]), when),
    html("blockquote.said", { dir: "auto" }, text),
  );
}

/** The messages at one of the pair's routes, a page at a time. */
export function messagesAt(pair, path) {
  let page = 1;
  const list = live("div.messages", async () => {
    const { messages, pages } = await pair.get(path, { page });
    const turn = pager(page, pages, (to) => {
      page = to;
      list.reload();
    });
    return [messages.map((each) => message(pair, each)), turn];
  });
  return list;
}

/** They are fetched when the user first asks for them. */
export function grounds(pair, path, count) {
  const details = html("details.grounds", html("summary", `Rests on ${counted(count, "message")}`));
  details.addEventListener("toggle", () => details.append(messagesAt(pair, path)), { once: true });
  return count > 0 && details;
}
