/** Ask `url(value)` once typing pauses, and show only the answer to what now stands in the input. */
export function askAsTyped(input, url, show) {
  let timer;
  async function ask() {
    const { value } = input;
    const response = value.trim() ? await fetch(url(value)).catch(() => null) : null;
    const answer = response?.ok ? await response.json() : null;
    if (input.value === value) show(answer);
  }
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, 400);
  });
  return ask;
}
