// Each open page keeps its text in localStorage, under a key of its own, so that two tabs never overwrite each other.

const PREFIX = "germo:text:";
const KEPT_AFTER_SAVING = 30 * 24 * 3600 * 1000;
const ownKey = PREFIX + Math.random().toString(36).slice(2);

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    // Storage may be full or switched off. The server's copy is then the only one.
    return otherwise;
  }
}

/** `backup` is { page, draft, base, text, taken, wording, saved }. */
export function keep(backup) {
  attempt(() => localStorage.setItem(ownKey, JSON.stringify({ ...backup, time: Date.now() })));
}

export function discard({ key }) {
  attempt(() => localStorage.removeItem(key));
}

export function markUnsaved(backup) {
  attempt(() => localStorage.setItem(backup.key, JSON.stringify({ ...backup, draft: "", base: 0, saved: false })));
}

/** Those of other pages, newest first. Saved ones are kept a while, in case the session that owns them ends. */
export function backups() {
  const keys = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX) && key !== ownKey);
  const all = keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key })).sort((a, b) => b.time - a.time);
  const isSpent = (each, index) =>
    each.saved &&
    (each.time < Date.now() - KEPT_AFTER_SAVING || all.slice(0, index).some(({ draft }) => draft === each.draft));
  all.filter(isSpent).forEach(discard);
  return all.filter((each, index) => !isSpent(each, index));
}
