// Pixie's HTTP API. The token is sent as a header and never as a cookie, so a request that
// another site provokes carries none.

const STORED = "pixie-token";

export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const hasToken = () => localStorage.getItem(STORED) !== null;

/** Keep a token only if Pixie takes it, so that a wrong link cannot displace the right one. */
export async function unlock(token) {
  const answer = /^[!-~]+$/.test(token) && (await send("GET", "tools", undefined, token));
  if (!answer?.ok) throw new Refused("That is not this Pixie’s token.", 401);
  localStorage.setItem(STORED, token);
}

export function lock() {
  localStorage.removeItem(STORED);
  dispatchEvent(new Event("locked"));
}

async function send(method, path, body, token) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  try {
    return await fetch(path, { method, headers, body: JSON.stringify(body), credentials: "omit" });
  } catch {
    throw new Refused("Pixie does not answer. Is it running? `pixie status` tells.");
  }
}

export async function call(method, path, body) {
  const answer = await send(method, path, body, localStorage.getItem(STORED));
  if (answer.status === 401) lock();
  if (answer.ok) return answer.status === 204 ? null : answer.json();
  // A proxy in between may answer with something other than JSON.
  const problem = await answer.json().catch(() => null);
  throw new Refused(problem?.error?.message ?? `The answer was ${answer.status}.`, answer.status);
}

/** The routes of one pair. Empty values are left out of a query. */
export function routesOf({ user, character }) {
  const base = `pairs/${encodeURIComponent(user)}/${encodeURIComponent(character)}`;
  return {
    call: (method, path, body) => call(method, `${base}/${path}`, body),
    get(path, query = {}) {
      const given = Object.entries(query).filter(([, value]) => value);
      return call("GET", `${base}/${path}?${new URLSearchParams(given)}`);
    },
  };
}
