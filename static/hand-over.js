// Coming back from the wiki must not send the editor straight there again.
if (performance.getEntriesByType("navigation")[0].type !== "back_forward") {
  document.querySelector("#hand-over").submit();
}
