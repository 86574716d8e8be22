// Threads from one memory to the rows of a list beside it, thicker for a stronger connection.

import { svg } from "../dom.js";
import { scale, smooth } from "./drawing.js";

export function fan(connections) {
  const strengths = connections.map((each) => each.strength);
  const thickness = scale(0, Math.max(...strengths), 0, 4);
  const rows = connections.length;
  const thread = ({ layers, strength }, row) =>
    svg(`path.thread.by-${layers[0]}`, {
      d: smooth([
        [0, rows / 2],
        [1, row + 0.5],
      ]),
      "stroke-width": Math.max(1, thickness(strength)),
    });
  const box = { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", box, connections.map(thread));
}
