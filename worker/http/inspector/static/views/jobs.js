// The health of the workers and their jobs, for all pairs.

import { call } from "../api.js";
import { html } from "../dom.js";
import { fromNow, number, title } from "../format.js";
import { button, chip, heading, live, problem } from "../parts.js";

const LANES = { turn: "Turn lane", cpu: "CPU lane", llm: "Model lane" };
const TONES = { up: "good", busy: "warn", down: "bad" };

const figure = (name, value, note) =>
  html("div.card.figure", html("h2", name), html("strong", value), html("small", note));

function lane([name, { state, round_trip_seconds: trip }]) {
  const note = trip === null ? "no answer" : `answers in ${number(Math.round(trip * 1000))} ms`;
  return figure(LANES[name], html(`span.key.${TONES[state]}`, title(state)), note);
}

const backlog = ({ pending, failed, oldest, paused }) =>
  pending !== null && [
    figure(
      "Pending",
      number(pending),
      paused ? "paused" : oldest ? `${oldest.job}: ${oldest.reason}` : "nothing waits",
    ),
    figure("Failed", number(failed), failed ? "parked until retried" : "nothing is parked"),
  ];

function nextRun({ paused, next_run }) {
  if (paused) return chip("Paused", "warn");
  if (!next_run) return html("span.muted", "when needed");
  return new Date(next_run) <= Date.now() ? chip("Due", "accent") : fromNow(next_run);
}

function table({ jobs: records, model }) {
  const columns = [
    ["Runs", (job) => number(job.runs)],
    ["Last", (job) => (job.last_run ? fromNow(job.last_run) : html("span.muted", "never"))],
    ["Next", nextRun],
    model && ["Model calls", (job) => number(job.calls)],
    model && ["Tokens", (job) => number(job.prompt_tokens + job.answer_tokens)],
  ].filter(Boolean);
  const row = (job) =>
    html(
      "tr",
      html("th", { scope: "row" }, title(job.job)),
      columns.map(([, cell]) => html("td", cell(job))),
    );
  return (
    records.length > 0 &&
    html(
      "div.card.table",
      html(
        "table",
        html(
          "thead",
          html(
            "tr",
            html("th", "Job"),
            columns.map(([name]) => html("th", name)),
          ),
        ),
        html("tbody", records.map(row)),
      ),
    )
  );
}

export async function jobs() {
  const { url, user } = await call("GET", "flower");
  const health = live("div.stack", async () => {
    const status = await call("GET", "status");
    return [
      status.healthy && html("p.banner", "All is well."),
      status.problems.map((each) => problem(each)),
      html("div.figures", Object.entries(status.lanes).map(lane), backlog(status)),
      table(status),
    ];
  });
  const flower = html(
    "a.button",
    { href: url, target: "_blank", rel: "noreferrer" },
    "Open Flower",
  );
  const explanation = `The background work for all pairs. Flower’s user is “${user}”, and its password the token.`;
  return [
    heading("Jobs", explanation, html("div.buttons", button("Refresh", health.reload), flower)),
    health,
  ];
}
