// Saves the workbench's text as it is typed, through a lost connection, an ended session or a second tab.
import { backups, discard, keep } from "./backups.js";

const DELAY = 1500;
// Every revision is stored whole, so steady typing in a long text is sent less often. The browser has each keystroke.
const CHARACTERS_AT_ONCE = 30000;
const CHARACTERS_A_SECOND = 200;
const LONGEST_DELAY = 30000;
const RETRY_DELAY = 2500;
const TIMEOUT = 15000;

const form = document.querySelector("#workbench");
const fields = form.elements;
const status = document.querySelector("#status");
const conflict = document.querySelector("#conflict");
const root = form.dataset.root;

// A page that came back from a POST shows text that may never have been saved.
let savedText = fields.draft.value && location.pathname.includes("/drafts/") ? fields.text.defaultValue : "";
// A write that got no answer is sent again unchanged, under the same key, so that it is stored once.
let unanswered = null;
// When all that has been sent would have been, at the steady rate.
let paidUntil = 0;
let timer = null;
let queue = Promise.resolve();

function backUp() {
  const { draft, base_revision, text, taken, wording } = fields;
  const saved = text.value === savedText || !text.value.trim();
  const about = { page: form.dataset.page, draft: draft.value, base: base_revision.value };
  if (text.value.trim()) keep({ ...about, text: text.value, taken: taken.value, wording: wording.value, saved });
}

function nextWrite() {
  const body = {
    text: fields.text.value.replace(/\p{Surrogate}/gu, "\ufffd"),
    summary: fields.taken.value || fields.summary.value,
    wording: fields.wording.value === "" ? null : Number(fields.wording.value),
    base_revision: Number(fields.base_revision.value),
  };
  return { body, typed: fields.text.value, key: `${Date.now()}-${Math.random()}` };
}

function send({ body, key }) {
  const draft = fields.draft.value;
  return fetch(`${root}api/v1/drafts${draft && `/${draft}`}`, {
    method: draft ? "PUT" : "POST",
    headers: {
      "Accept-Language": document.documentElement.lang,
      "Content-Type": "application/json",
      "Idempotency-Key": key,
      "X-CSRFToken": fields.csrf_token.value,
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  });
}

export async function renewToken() {
  fields.csrf_token.value = (await (await fetch(`${root}api/v1/session`)).json()).csrf_token;
}

async function deliver(write) {
  let response = await send(write);
  if (response.status === 400) {
    await renewToken();
    response = await send(write);
  }
  if (response.status === 404 && fields.draft.value) {
    // The draft belongs to a session that has ended, so the text goes into a new one.
    fields.draft.value = "";
    response = await send(write);
  }
  if (response.status >= 500 || response.status === 429) {
    throw new Error(response.statusText, { cause: 1000 * response.headers.get("Retry-After") });
  }
  return [response.status, await response.json()];
}

function acknowledge({ id, revision }, text) {
  fields.draft.value = id;
  fields.base_revision.value = revision;
  savedText = text;
  paidUntil = Math.max(paidUntil, Date.now()) + Math.min(timeFor(text.length), LONGEST_DELAY);
  history.replaceState(null, "", `${root}drafts/${id}`);
  Object.assign(document.querySelector("#history"), { href: `${root}drafts/${id}/history`, hidden: false });
  status.textContent = status.dataset.saved;
  backUp();
}

async function saveAll() {
  while (conflict.hidden && (unanswered || (fields.text.value !== savedText && fields.text.value.trim()))) {
    unanswered ??= nextWrite();
    let code, answer;
    try {
      [code, answer] = await deliver(unanswered);
    } catch ({ cause: askedToWait }) {
      status.textContent = status.dataset.waiting;
      return schedule(bounded(askedToWait, RETRY_DELAY));
    }
    const { typed } = unanswered;
    unanswered = null;
    if (code >= 400) {
      conflict.hidden = code !== 409;
      status.textContent = answer.error;
      return;
    }
    acknowledge(answer, typed);
    if (fields.text.value !== savedText) return schedule();
  }
}

/** Resolves once no write is under way. */
export function save() {
  clearTimeout(timer);
  timer = null;
  queue = queue.then(saveAll, saveAll);
  return queue;
}

export const hasUnansweredWrite = () => Boolean(unanswered);

const timeFor = (characters) => (1000 * characters) / CHARACTERS_A_SECOND;
const bounded = (delay, least) => Math.min(Math.max(delay || 0, least), LONGEST_DELAY);

function schedule(delay = bounded(paidUntil - Date.now() - timeFor(CHARACTERS_AT_ONCE), DELAY)) {
  // Not put off by further typing, so that steady typing is saved too.
  timer ??= setTimeout(save, delay);
}

export function changed() {
  backUp();
  if (conflict.hidden && !unanswered) status.textContent = fields.text.value.trim() ? status.dataset.saving : "";
  schedule();
}

async function resolveConflict({ target }) {
  if (!target.value) return;
  const theirs = await (await fetch(`${root}api/v1/drafts/${fields.draft.value}`)).json();
  fields.base_revision.value = theirs.revision;
  conflict.hidden = true;
  await save();
  if (target.value === "theirs" && fields.text.value === savedText) {
    fields.text.value = theirs.text;
    fields.taken.value = theirs.summary;
    fields.wording.value = theirs.wording ?? "";
    await save();
  }
}

function offer(backup) {
  const notice = document.querySelector("#recovered");
  notice.querySelector("blockquote").textContent = backup.text;
  notice.hidden = false;
  notice.onclick = ({ target }) => {
    if (!target.value) return;
    if (target.value === "add") fields.text.value = `${fields.text.value}\n\n${backup.text}`.trim();
    changed();
    discard(backup);
    notice.hidden = true;
  };
}

function recover() {
  const unsaved = backups().filter(({ page, saved }) => page === form.dataset.page && !saved);
  unsaved.filter(({ text }) => text === fields.text.value).forEach(discard);
  const backup = unsaved.find(({ text }) => text !== fields.text.value);
  if (backup?.draft === fields.draft.value && (!backup.draft || backup.base === fields.base_revision.value)) {
    for (const name of ["text", "taken", "wording"]) fields[name].value = backup[name];
    backUp();
    discard(backup);
  } else if (backup) {
    offer(backup);
  }
  if (fields.text.value !== savedText) changed();
}

fields.text.addEventListener("input", changed);
conflict.addEventListener("click", resolveConflict);
addEventListener("online", save);
document.addEventListener("visibilitychange", save);
recover();
