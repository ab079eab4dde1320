import { askAsTyped } from "./typing.js";

const form = document.querySelector("#publishing");

function show(answer) {
  const verdict = document.querySelector("#verdict");
  verdict.textContent = [answer?.problem, answer?.warning].filter(Boolean).join(" ");
  verdict.hidden = !verdict.textContent;
}

if (form) {
  const check = askAsTyped(form.elements.title, (title) => `${form.dataset.api}?${new URLSearchParams({ title })}`, show);
  check();
}
