// How a memory fades.

import { svg } from "../dom.js";
import { day, percent } from "../format.js";
import { area, chart, label, line, rule, scale, time } from "./drawing.js";

const HEIGHT = 168;

/** The curve runs on to today where today is past its end. */
function course({ curve, today }) {
  const past = curve.filter((point) => time(point.at) < time(today.at));
  return { past: [...past, today], future: [today, ...curve.slice(past.length)] };
}

function plot(memory, [left, right], [top, base]) {
  const { past, future } = course(memory);
  const x = scale(time(past[0].at), time(future.at(-1).at), left, right);
  const y = scale(0, 1, base, top);
  const [gone, coming] = [past, future].map((part) => part.map((p) => [x(time(p.at)), y(p.share)]));
  const whole = [...gone, ...coming];
  const shapes = [
    svg("path.fill", { d: area(line(whole), whole, base) }),
    svg("path.stroke", { d: line(gone) }),
    svg("path.stroke.ahead", { d: line(coming) }),
  ];
  return { shapes, y, now: coming[0], from: past[0].at, until: future.at(-1).at };
}

export function sparkline(memory) {
  const {
    shapes,
    now: [cx, cy],
  } = plot(memory, [3, 61], [4, 27]);
  const size = { width: 64, height: 30, "aria-hidden": true };
  return svg("svg.spark", size, shapes, svg("circle.point", { cx, cy, r: 2.5 }));
}

export function fadingChart(memory, coldBelow) {
  const today = `today ${percent(memory.today.share)}`;
  return chart(`Fading curve: ${today} of its full weight`, HEIGHT, (width) => {
    const [left, right, base] = [38, width - 6, HEIGHT - 24];
    const {
      shapes,
      y,
      now: [cx, cy],
      from,
      until,
    } = plot(memory, [left, right], [24, base]);
    const late = cx > width - 90;
    return [
      [0, 0.5, 1].map((share) => [
        rule("grid", left, y(share), right, y(share)),
        label(percent(share), left - 8, y(share) + 4, "end"),
      ]),
      shapes,
      coldBelow && rule("limit", left, y(coldBelow), right, y(coldBelow)),
      coldBelow && label(`cold below ${percent(coldBelow)}`, left + 8, y(coldBelow) - 5),
      svg("circle.point", { cx, cy, r: 5 }),
      label(today, cx + (late ? 0 : 8), cy - (late ? 20 : 10), late ? "end" : "start", "callout"),
      label(day(from), left, HEIGHT - 4),
      label(day(until), right, HEIGHT - 4, "end"),
    ];
  });
}
