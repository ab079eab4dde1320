// A draft is out of reach once its session has ended, but the browser that wrote it still has the text.
import { backups, markUnsaved } from "./backups.js";

const backup = backups().find(({ draft }) => draft && location.pathname.endsWith(`/drafts/${draft}`));
if (backup) {
  const rescue = document.querySelector("#rescue");
  rescue.querySelector("a").href = backup.page;
  rescue.querySelector("a").addEventListener("click", () => markUnsaved(backup));
  rescue.hidden = false;
}
