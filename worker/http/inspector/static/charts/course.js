// Both actors' moods on one time axis. The pointer or the arrow keys pick a period to read.

import { fill, html, svg } from "../dom.js";
import { counted, day, moment, month, signed, words, year } from "../format.js";
import { area, chart, label, rule, scale, smooth, time } from "./drawing.js";

const HEIGHT = 320;
const MARGIN = { left: 40, right: 12, top: 14, bottom: 30 };
const STEP = 0.25;
const TICK_WIDTH = 150;
const NAMING = {
  minute: { tick: moment, period: moment },
  hour: { tick: moment, period: moment },
  day: { tick: day, period: day },
  week: { tick: day, period: (at) => `Week of ${day(at)}` },
  month: { tick: month, period: month },
  year: { tick: year, period: year },
};

function axes(x, y, reach, [first, last], width, name) {
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const gaps = first === last ? 0 : Math.max(1, Math.floor((right - left) / TICK_WIDTH));
  const ticks = Array.from(
    { length: gaps + 1 },
    (_, n) => first + ((last - first) * n) / (gaps || 1),
  );
  const anchor = (n) => (!gaps ? "middle" : n === 0 ? "start" : n === gaps ? "end" : "middle");
  return [
    [-reach, -reach / 2, 0, reach / 2, reach].map((level) => [
      rule(level ? "grid" : "zero", left, y(level), right, y(level)),
      Math.abs(level) !== reach / 2 &&
        label(level ? signed(level) : "0", left - 6, y(level) + 4, "end"),
    ]),
    label("pleasant", left + 6, y(reach) + 16),
    label("unpleasant", left + 6, y(-reach) - 8),
    ticks.map((at, n) => label(name(at), x(at), HEIGHT - 6, anchor(n))),
  ];
}

function series(actor, periods, x, y) {
  const points = periods.map((each) => [x(time(each.start)), y(each.valence)]);
  return (
    periods.length > 0 &&
    svg(
      `g.${actor}`,
      svg("path.fill", { d: area(smooth(points), points, y(0)) }),
      svg("path.stroke", { d: smooth(points) }),
      points.map(([cx, cy]) => svg("circle.point", { cx, cy, r: points.length > 50 ? 2.5 : 4 })),
    )
  );
}

function reading(name, actor, period) {
  const said = period
    ? `mostly ${words(period.emotion)}, ${signed(period.valence)}, ${counted(period.messages, "message")}`
    : "said nothing";
  return html(`span.key.${actor}`, html("b", name), ` ${said}`);
}

export function courseChart(names, { unit, actors }) {
  const courses = Object.entries(actors).map(([actor, { periods }]) => [actor, periods]);
  const all = courses.flatMap(([, periods]) => periods);
  const starts = [...new Set(all.map((each) => time(each.start)))].sort((a, b) => a - b);
  const reach = Math.max(
    STEP,
    ...all.map((each) => Math.ceil(Math.abs(each.valence) / STEP) * STEP),
  );
  const y = scale(-reach, reach, HEIGHT - MARGIN.bottom, MARGIN.top);
  const cursor = rule("cursor", 0, MARGIN.top, 0, HEIGHT - MARGIN.bottom);
  const readout = html("div.readout", { "aria-live": "polite" });
  let x;
  let picked = starts.length - 1;

  function pick(index) {
    picked = Math.min(Math.max(index, 0), starts.length - 1);
    const at = starts[picked];
    const own = (periods) => periods.find((each) => time(each.start) === at);
    cursor.setAttribute("transform", `translate(${x(at)})`);
    fill(
      readout,
      html("strong", NAMING[unit].period(at)),
      courses.map(([actor, periods]) => reading(names[actor], actor, own(periods))),
    );
  }

  const drawing = chart(`Mood by ${unit}`, HEIGHT, (width) => {
    const span = [starts[0], starts.at(-1)];
    x = scale(...span, MARGIN.left + 6, width - MARGIN.right - 6);
    pick(picked);
    const lines = courses.map(([actor, periods]) => series(actor, periods, x, y));
    return [axes(x, y, reach, span, width, NAMING[unit].tick), cursor, lines.reverse()];
  });
  const onpointermove = (event) => {
    const pointer = event.clientX - drawing.getBoundingClientRect().left;
    const distances = starts.map((at) => Math.abs(x(at) - pointer));
    pick(distances.indexOf(Math.min(...distances)));
  };
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) pick(picked + step);
  };
  const hint = {
    tabindex: 0,
    role: "group",
    "aria-label": "Mood chart. Arrow keys pick a period.",
  };
  return [readout, html("div", { ...hint, onpointermove, onkeydown }, drawing)];
}
