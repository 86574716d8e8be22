// The frame around the views: the choice of a pair, and the menu.

import { call, lock, routesOf } from "./api.js";
import { fill, html } from "./dom.js";
import { counted, useZone } from "./format.js";
import { icon } from "./icons.js";
import { button, empty, live } from "./parts.js";
import { here, linkTo, settle } from "./place.js";
import { jobs } from "./views/jobs.js";
import { memories } from "./views/memories.js";
import { mood } from "./views/mood.js";
import { profiles } from "./views/profiles.js";
import { reply } from "./views/reply.js";
import { resolutions } from "./views/resolutions.js";
import { seed } from "./views/seed.js";

const VIEWS = new Map([
  ["profiles", { label: "Profiles", draw: profiles }],
  ["memories", { label: "Memories", draw: memories }],
  ["mood", { label: "Mood", draw: mood }],
  ["resolutions", { label: "Resolutions", draw: resolutions }],
  ["reply", { label: "Last reply", draw: reply }],
  ["seed", { label: "Seed character", draw: seed }],
  ["jobs", { label: "Jobs", draw: jobs, withoutPair: true }],
]);
const FIRST_STEPS =
  "Point a chat front end at Pixie, or bring your history with `pixie import`. " +
  "The pair then appears here.";

const viewName = () => (VIEWS.has(here().view) ? here().view : "profiles");

/** Return the frame, whose `navigate` shows what the address names. */
export function shell() {
  const picker = html("select", { onchange: () => choose(JSON.parse(picker.value)) });
  const size = html("p.size");
  const menu = html("nav", { "aria-label": "Views" });
  const links = new Map(
    [...VIEWS].map(([name, { label }]) => [name, html("a", icon(name), label)]),
  );
  const main = html("main");
  let shown;
  let visits = 0;

  const showSize = (pair) => fill(size, !pair.missing && counted(pair.messages, "message"));

  async function openPair() {
    const known = await call("GET", "pairs");
    const { user, character } = here();
    const fits = (each) =>
      (user ?? each.user) === each.user && (character ?? each.character) === each.character;
    const key = known.find(fits);
    const none = !key && html("option", { disabled: true, selected: true }, "None chosen");
    fill(
      picker,
      none,
      known.map((each) => option(each, each === key)),
    );
    if (!key) return { missing: known.length ? "No such pair" : "No pairs yet" };
    settle(key);
    point();
    const routes = routesOf(key);
    const recount = async () => showSize(await routes.get("overview"));
    return { ...routes, ...(await routes.get("overview")), recount };
  }

  function point() {
    shown = linkTo({ memory: null });
    for (const [name, link] of links) {
      link.href = linkTo({ view: name, memory: null });
      link.ariaCurrent = name === viewName() ? "page" : null;
    }
  }

  async function draw(view) {
    const visit = ++visits;
    const opening = openPair().then((pair) => {
      if (visit !== visits) return pair; // The user has moved on.
      useZone(pair.timezone);
      showSize(pair);
      return pair;
    });
    if (view.withoutPair) {
      opening.catch(() => fill(size)); // This view must show most of all when the database is down.
      return view.draw();
    }
    const pair = await opening;
    return pair.missing ? empty(pair.missing, FIRST_STEPS) : view.draw(pair);
  }

  function navigate() {
    if (shown === linkTo({ memory: null })) {
      main.querySelector("[data-follows]")?.dispatchEvent(new Event("moved"));
      return;
    }
    const view = VIEWS.get(viewName());
    document.title = `${view.label} · Pixie`;
    point();
    fill(
      main,
      live("div.view", () => draw(view)),
    );
  }

  const brand = html("div.brand", html("img", { src: "inspector/pixie.svg", alt: "" }), "Pixie");
  const side = html(
    "aside",
    brand,
    html("div.pair", html("label", html("span", "Pair"), picker), size),
    fill(menu, [...links.values()]),
    button([icon("lock"), "Lock"], lock, "quiet"),
  );
  return Object.assign(html("div.shell", side, main), { navigate });
}

const option = (key, selected) =>
  html("option", { value: JSON.stringify(key), selected }, `${key.user} & ${key.character}`);

function choose(key) {
  location.hash = linkTo({ ...key, memory: null });
}
