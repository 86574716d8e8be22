// What the charts share.

import { fill, html, svg } from "../dom.js";

export const time = (at) => new Date(at).getTime();

/** Map values linearly. Where all are the same, they go in the middle. */
export const scale = (low, high, from, to) => (value) =>
  from + (to - from) * (high === low ? 0.5 : (value - low) / (high - low));

export const line = (points) => `M${points.join("L")}`;

/** Level at every point, so that it never swings beyond what was measured. */
export const smooth = (points) =>
  `M${points[0]}` +
  points
    .slice(1)
    .map(([x, y], at) => {
      const [before, level] = points[at];
      const half = (before + x) / 2;
      return `C${half},${level} ${half},${y} ${x},${y}`;
    })
    .join("");

/** Close a path through these points down to a base line. */
export const area = (path, points, base) => `${path}V${base}H${points[0][0]}Z`;

export const rule = (look, x1, y1, x2, y2) => svg(`line.${look}`, { x1, y1, x2, y2 });

export const label = (text, x, y, anchor = "start", look = "label") =>
  svg(`text.${look}`, { x, y, "text-anchor": anchor }, text);

/** A chart that is drawn for the width it gets, so that its letters keep their size. */
export function chart(description, height, draw) {
  const canvas = svg("svg", { height, width: "100%", role: "img", "aria-label": description });
  const frame = html("div.chart", canvas);
  new ResizeObserver(() => frame.clientWidth && fill(canvas, draw(frame.clientWidth))).observe(
    frame,
  );
  return frame;
}
