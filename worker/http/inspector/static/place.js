// Where the user is: the pair, the view and the open memory, kept in the address's fragment.
// An address only ever shows things. Every change needs a click.

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function linkTo(changes) {
  const kept = Object.entries({ ...here(), ...changes }).filter(([, value]) => value != null);
  return `#${new URLSearchParams(kept)}`;
}

/** Change the address without a new entry in the history, and without drawing anew. */
export const settle = (changes) => history.replaceState(null, "", linkTo(changes));
