// Searching the memories, with the chosen one beside the list.

import { sparkline } from "../charts/fading.js";
import { html } from "../dom.js";
import { actorOf, day, number, title } from "../format.js";
import { choice, empty, heading, live, pager } from "../parts.js";
import { here, linkTo, settle } from "../place.js";
import { STATES, memory, stateChip } from "./memory.js";

const ORDERS = ["newest", "oldest", "most_repeated", "longest_lasting"];
const TYPING_MILLISECONDS = 200;
const LONGEST_SEARCH = 200;
const BESIDE = matchMedia("(min-width: 1100px)");

function row(pair, each) {
  const actor = actorOf(each.observer);
  const facts = html(
    "span.facts",
    html("bdi.name", pair.names[actor]),
    html("span", day(each.said_at)),
    each.count > 1 && html("span", `${number(each.count)} times`),
    each.state !== "active" && stateChip(each.state),
  );
  const link = { href: linkTo({ memory: each.id }), "data-key": each.id };
  const text = html("span.text", { dir: "auto" }, each.text);
  return html(
    "li",
    html(`a.${actor}.${each.state}`, link, html("span", text, facts), sparkline(each)),
  );
}

function states(counts, chosen, choose) {
  const all = Object.values(counts).reduce((sum, count) => sum + count);
  const present = Object.keys(STATES).filter((state) => counts[state] || state === chosen);
  const options = [["", "All", all], ...present.map((s) => [s, STATES[s].label, counts[s]])];
  const withCount = ([value, label, count]) => [value, label, " ", html("small", number(count))];
  return choice("State", options.map(withCount), chosen, choose);
}

const nothing = ({ query, state }) =>
  query || state
    ? empty("No memory matches", "A memory has to hold every word of the search.")
    : empty("No memories yet", "They are made in the background, soon after something is said.");

export function memories(pair) {
  const asked = { query: "", state: "", order: ORDERS[0], page: 1 };
  let typing;

  const ask = (changes) => {
    Object.assign(asked, { page: 1 }, changes);
    list.reload();
  };

  function turnTo(page) {
    ask({ page });
    list.parentElement.scrollIntoView();
  }

  const list = live(
    "div.found",
    async () => {
      let found = await pair.get("memory-search", asked);
      if (asked.page > Math.max(found.pages, 1)) {
        asked.page = Math.max(found.pages, 1); // the last memory of the last page has gone
        found = await pair.get("memory-search", asked);
      }
      return [
        states(found.counts, asked.state, (state) => ask({ state })),
        found.total
          ? html(
              "ul.rows",
              found.memories.map((each) => row(pair, each)),
            )
          : nothing(asked),
        pager(asked.page, found.pages, turnTo),
      ];
    },
    follow,
  );

  const first = () => list.querySelector(".rows a")?.dataset.key;
  const chosen = () => (/^\d+$/.test(here().memory) ? here().memory : first());
  let open;
  const detail = live(
    "section.card.memory",
    async () => (open = chosen()) && memory(pair, open, changed),
  );

  async function changed(id) {
    settle({ memory: id });
    await list.reload();
    await detail.reload();
    detail.focus({ preventScroll: true });
    await pair.recount();
  }

  function follow() {
    for (const link of list.querySelectorAll(".rows a")) {
      link.ariaCurrent = link.dataset.key === chosen() ? "true" : null;
    }
    return open === chosen() || detail.reload();
  }

  async function onmoved() {
    await follow();
    if (!here().memory) return;
    detail.focus({ preventScroll: BESIDE.matches });
    if (!BESIDE.matches) detail.scrollIntoView();
  }

  // A link to where the user already is moves nothing by itself.
  list.addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) onmoved();
  });
  detail.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") list.querySelector("[aria-current]")?.focus();
  });

  const oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => ask({ query: target.value }), TYPING_MILLISECONDS);
  };
  const search = { type: "search", placeholder: "Search memories", maxlength: LONGEST_SEARCH };
  const order = { "aria-label": "Order", onchange: ({ target }) => ask({ order: target.value }) };
  const tools = html(
    "div.tools",
    html("input", { ...search, "aria-label": "Search memories", oninput }),
    html(
      "select",
      order,
      ORDERS.map((value) => html("option", { value }, title(value))),
    ),
  );
  Object.assign(detail, { tabIndex: -1, ariaLabel: "The chosen memory" });
  return [
    heading("Memories", "What has stayed, how it fades, and what it brings to mind."),
    html(
      "div.browser",
      { "data-follows": true, onmoved },
      html("section.card.list", tools, list),
      detail,
    ),
  ];
}
