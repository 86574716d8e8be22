// Numbers, times and names as people read them. Times are by the pair's own clock.

const LOCALE = "en-GB";
const SECONDS = { year: 31_557_600, month: 2_629_800, day: 86_400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat(LOCALE);
let timeZone;

export function useZone(name) {
  timeZone = name;
}

const timeAs = (options) => (at) => new Date(at).toLocaleString(LOCALE, { ...options, timeZone });

export const day = timeAs({ dateStyle: "medium" });
export const moment = timeAs({ dateStyle: "medium", timeStyle: "short" });
export const month = timeAs({ month: "short", year: "numeric" });
export const year = timeAs({ year: "numeric" });

export function fromNow(at) {
  const seconds = (new Date(at) - Date.now()) / 1000;
  const [unit, length] = Object.entries(SECONDS).find(([, s]) => Math.abs(seconds) >= s) ?? [];
  if (!unit) return seconds > 1 ? "in a moment" : "just now";
  return relative.format(Math.round(seconds / length), unit);
}

export const number = (value) => value.toLocaleString(LOCALE);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const words = (name) => name.replaceAll("_", " ");
export const title = (name) => words(name).replace(/^./, (first) => first.toUpperCase());
export const actorOf = (role) => (role === "user" ? "user" : "character");
