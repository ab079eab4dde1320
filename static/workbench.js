// The workbench without page loads. Everything here also works as a plain form.
import { changed, hasUnansweredWrite, renewToken, save } from "./autosave.js";
import "./x-system.js";

const form = document.querySelector("#workbench");
const fields = form.elements;
const status = document.querySelector("#status");
form.classList.add("scripted");

function light({ target }) {
  const fact = target.closest?.("[data-fact]")?.dataset.fact;
  for (const each of form.querySelectorAll("[data-fact]")) each.classList.toggle("lit", each.dataset.fact === fact);
}

function useWording(button) {
  const sentence = button.parentElement.querySelector(".sentence").textContent;
  fields.text.value = `${sentence} ${fields.text.value}`;
  fields.taken.value = fields.summary.value;
  fields.wording.value = button.value;
  fields.text.focus();
  fields.text.setSelectionRange(sentence.length + 1, sentence.length + 1);
  changed();
}

async function fetchPage(action) {
  const post = () => {
    const body = new URLSearchParams(new FormData(form));
    body.set("action", action);
    body.delete("text");
    return fetch(form.dataset.page, { method: "POST", body });
  };
  const response = await post();
  return response.status === 400 ? renewToken().then(post) : response;
}

const isChanged = (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked;

let latestRewrite = 0;

/** Put the parts with these ids as the server now has them, and keep what is being typed or focused. */
async function rewrite(ids, action = "") {
  const turn = ++latestRewrite;
  const response = await fetchPage(action).catch(() => null);
  const html = response?.ok ? await response.text() : null;
  if (turn !== latestRewrite) return;
  if (!html) {
    status.textContent = status.dataset.failed;
    return;
  }
  const page = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  for (const id of ids) {
    const fresh = page.getElementById(id);
    for (const input of form.querySelectorAll(`#${id} .naming input`)) {
      fresh.querySelector(`[name="${input.name}"]`)?.replaceWith(input);
    }
    document.getElementById(id).replaceWith(fresh);
  }
  const twin = [...fields].find(({ name, value }) => name && name === focused.name && value === focused.value);
  if (focused !== document.activeElement) twin?.focus({ preventScroll: true });
}

let typing;
form.addEventListener("input", ({ target }) => {
  if (target.name === "kept") rewrite(["sentence", "facts"]);
  if (target.name.startsWith("name-")) {
    clearTimeout(typing);
    // The table is left alone while someone is typing in it.
    typing = setTimeout(() => rewrite(target.closest("#facts") ? ["sentence"] : ["sentence", "facts"]), 250);
  }
});

let isLeaving = false;
form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (isLeaving) return;
  event.preventDefault();
  if (button.name === "use") return useWording(button);
  if (button.hasAttribute("formaction")) return rewrite(["heading", "sentence", "facts"], button.value);
  // The form must carry the number of the last revision, and must not lead away while nothing can be saved.
  await save();
  if (hasUnansweredWrite() || !document.querySelector("#conflict").hidden) return;
  // A form cannot be submitted from within its own submit event.
  setTimeout(() => {
    isLeaving = true;
    form.requestSubmit(button);
    isLeaving = false;
  });
});

form.addEventListener("pointerover", light);
form.addEventListener("focusin", light);
if (document.querySelector("#facts").dataset.lacksLabels === "true") {
  rewrite(["sentence", "facts"], "labels");
} else if ([...form.querySelectorAll(".naming input, [name=kept]")].some(isChanged)) {
  // The editor, or the browser restoring the form, was quicker than this script.
  rewrite(["sentence"]);
}
