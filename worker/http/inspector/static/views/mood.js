// How the two have felt.

import { courseChart } from "../charts/course.js";
import { html } from "../dom.js";
import { percent, title } from "../format.js";
import { avatar, choice, empty, heading, live, meter } from "../parts.js";

const PERIODS = [
  [1, "Day"],
  [7, "Week"],
  [30, "Month"],
  [365, "Year"],
  [null, "All"],
];
const TONES = { positive: "good", negative: "bad", neutral: "plain" };

function frequent(pair, [actor, { emotions }]) {
  const row = ({ emotion, group, share }) =>
    html(
      "li",
      title(emotion),
      meter(share / emotions[0].share, TONES[group]),
      html("b", percent(share)),
    );
  return html(
    `section.card.${actor}`,
    html(
      "h2.who",
      avatar(pair, actor),
      html("bdi", pair.names[actor]),
      html("small", "most often"),
    ),
    emotions.length ? html("ul.bars", emotions.map(row)) : html("p.muted", "Said nothing."),
  );
}

export function mood(pair) {
  let days = null;
  const view = live("div.stack", async () => {
    const found = await pair.get("mood", { days });
    const actors = Object.entries(found.actors);
    const periods = choice("Period", PERIODS, days, (chosen) => {
      days = chosen;
      view.reload();
    });
    const top = heading(
      "Mood",
      "The emotions that Pixie perceived in their messages.",
      periods,
    );
    if (actors.every(([, course]) => !course.periods.length)) {
      return [top, empty("No mood to show", "No dated message falls into this period.")];
    }
    return [
      top,
      html("section.card", courseChart(pair.names, found)),
      html(
        "div.columns",
        actors.map((each) => frequent(pair, each)),
      ),
    ];
  });
  return view;
}
