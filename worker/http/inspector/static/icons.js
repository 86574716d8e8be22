// Line icons on a grid of 20.

import { svg } from "./dom.js";

const PATHS = {
  profiles: "M10 10a3.2 3.2 0 1 0 0-6.4 3.2 3.2 0 0 0 0 6.4M4 17c.6-5.5 11.4-5.5 12 0",
  memories:
    "M7 6a2 2 0 1 0 0 .1M17.5 8a2 2 0 1 0 0 .1M11 15a2 2 0 1 0 0 .1M7 6.4l6.5 1.2M5.8 7.9l2.4 5.2M14.1 9.5l-3.7 4",
  mood: "M2.5 12C5 2 8 4 10 10s5 8 7.5-2",
  resolutions: "M5 17.5V3m0 1h10.5L13 7.5l2.5 3.5H5",
  reply: "M5 4h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H9.5L6 17v-3H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2",
  seed: "M10 17v-7m0 2C5.5 12 3.5 9.5 3.5 6 7.5 6 10 8 10 12m0-2c0-4 2.5-6.5 6.5-6.5 0 4-2 6.5-6.5 6.5",
  jobs: "M2.5 10.5h3.5l2-6 4 11 2-5h3.5",
  lock: "M5 9h10v8H5zM7 9V6.5a3 3 0 0 1 6 0V9",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
