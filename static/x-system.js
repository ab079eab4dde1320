// Optional typing of cx for ĉ. Typing x again gives the two letters back. Nothing is ever converted on saving.

const SETTING = "germo:x-system";
const toggle = document.querySelector("#x-system");

/** What replaces the last letter of `before` when an x is typed, or null if the x stays an x. */
function respell(before, x, letters) {
  const last = before.at(-1) ?? "";
  const cased = (letter) => (last === last.toLowerCase() ? letter : letter.toUpperCase());
  const pair = Object.keys(letters).find((each) => letters[each] === last.toLowerCase());
  if (pair) return cased(pair[0]) + x;
  // Esperanto has ŭ only after a and e, which leaves Linux and Luxemburg alone. French -eaux is left too.
  if (/u$/i.test(before) && !/(?<!e)au$|eu$/i.test(before)) return null;
  const letter = letters[`${last.toLowerCase()}x`];
  return letter ? cased(letter) : null;
}

if (toggle) {
  const box = toggle.querySelector("input");
  const letters = JSON.parse(toggle.dataset.letters);
  toggle.hidden = false;
  box.checked = localStorage.getItem(SETTING) === "on";
  box.addEventListener("change", () => localStorage.setItem(SETTING, box.checked ? "on" : "off"));

  toggle.closest("form").addEventListener("beforeinput", (event) => {
    const { target: field, data } = event;
    if (!box.checked || event.inputType !== "insertText" || data?.toLowerCase() !== "x") return;
    const caret = field.selectionStart;
    const replacement = caret === field.selectionEnd && respell(field.value.slice(0, caret), data, letters);
    if (replacement) {
      event.preventDefault();
      field.setRangeText(replacement, caret - 1, caret, "end");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
}
