import { askAsTyped } from "./typing.js";

const form = document.querySelector("form.search");
const list = form.querySelector(".as-you-type");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function row({ id, label, description }) {
  const link = element("a", element("bdi", label || id), " ", element("small", element("bdi", description)));
  link.href = form.dataset.pages + encodeURIComponent(id);
  return element("li", link);
}

askAsTyped(
  form.elements.q,
  (q) => `${form.dataset.api}?${new URLSearchParams({ q })}`,
  (answer) => list.replaceChildren(...(answer?.items ?? []).map(row)),
);

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [form.elements.q, ...list.querySelectorAll("a")];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  }
});
