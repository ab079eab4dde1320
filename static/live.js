// Keeps #live current for as long as the server gives it a source.

const INTERVAL_MS = 1000;
const live = document.querySelector("#live");

async function refresh() {
  const response = await fetch(live.dataset.source);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#live");
  if (!fresh) return;
  // Only what changed is replaced, so that a button is not swapped away under a click. A token changes each time.
  const shape = (part) => part?.outerHTML.replace(/name="csrf_token" value="[^"]*"/, "");
  const parts = [...fresh.children];
  parts.forEach((part, index) => {
    const shown = live.children[index];
    if (!shown) live.append(part);
    else if (shape(shown) !== shape(part)) shown.replaceWith(part);
  });
  [...live.children].slice(parts.length).forEach((part) => part.remove());
  if (!fresh.dataset.source) delete live.dataset.source;
}

while (live.dataset.source) {
  await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  // A server that is restarting is asked again.
  if (!document.hidden) await refresh().catch(() => {});
}
