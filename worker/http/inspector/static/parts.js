// The pieces that all views are made of.

import { fill, html } from "./dom.js";
import { number } from "./format.js";

/** Pixie's own messages put commands in backticks. */
export const withCode = (text) =>
  text.split("`").map((part, at) => (at % 2 ? html("code", part) : part));

export const empty = (heading, advice) =>
  html("div.empty", html("strong", heading), html("p", withCode(advice)));

export const problem = (message, ...more) =>
  html("div.problem", { role: "alert" }, html("p", withCode(message)), more);

export const chip = (text, tone = "plain") => html(`span.chip.${tone}`, text);

export const button = (label, onclick, look = "plain") =>
  html(`button.${look}`, { type: "button", onclick }, label);

export const avatar = (pair, actor) =>
  html(`span.avatar.${actor}`, { "aria-hidden": true }, [...pair.names[actor]][0]);

export const heading = (name, explanation, ...tools) =>
  html("header.heading", html("div", html("h1", name), html("p", explanation)), tools);

export function meter(share, tone) {
  const bar = html(`span.${tone}`);
  bar.style.width = `${Math.min(Math.abs(share), 1) * 100}%`;
  return html("span.meter", { "aria-hidden": true }, bar);
}

/**
 * An element that shows what `draw` resolves to, or why it failed. `reload` draws it again, and
 * an answer that a later one has overtaken is dropped. The focus stays with its `data-key`.
 */
export function live(selector, draw, afterwards) {
  const element = html(selector, html("div.loading", "Loading…"));
  let latest = 0;
  element.reload = async () => {
    const mine = ++latest;
    element.ariaBusy = true;
    const content = await draw().catch((error) =>
      problem(error.message, button("Try again", element.reload)),
    );
    if (mine !== latest) return;
    const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
    fill(element, content).ariaBusy = false;
    if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
    afterwards?.();
  };
  element.reload();
  return element;
}

/** Buttons of which one is pressed. `options` are [value, label]. */
export function choice(label, options, chosen, choose) {
  const option = ([value, ...text]) =>
    html(
      "button",
      {
        type: "button",
        "aria-pressed": String(value === chosen),
        "data-key": `${label}:${value}`,
        onclick: () => choose(value),
      },
      text,
    );
  return html("div.choice", { role: "group", "aria-label": label }, options.map(option));
}

export function pager(page, pages, turnTo) {
  const step = (label, to) => {
    const possible = to >= 1 && to <= pages;
    return html(
      "button.quiet",
      {
        type: "button",
        "aria-disabled": String(!possible), // a disabled button would lose the focus
        "data-key": label,
        onclick: () => possible && turnTo(to),
      },
      label,
    );
  };
  const place = html("span", `Page ${number(page)} of ${number(pages)}`);
  return pages > 1 && html("div.pager", step("Previous", page - 1), place, step("Next", page + 1));
}
