// The buttons of cards, and the dialogs that they open.
import { attempt, isSendKey, on, post, request } from "./common.js";
import { remember } from "./typed.js";

const dialog = document.querySelector("dialog");
const path = document.querySelector("#posts").dataset.path;
const problem = () => document.querySelector(dialog.open ? "dialog .problem" : "#composer .problem");

async function open(url) {
  dialog.replaceChildren(await request(url));
  // The address names the draft's version, so text for an older one is not put over a newer.
  dialog.querySelector(".restored").hidden = !remember(dialog.querySelector("form"), url);
  if (!dialog.open) dialog.showModal();
  ["[required]", ".field [name]", "[data-close]"].map((each) => dialog.querySelector(each)).find(Boolean).focus();
}

async function press(button) {
  const { action, opens } = button.dataset;
  if (opens !== undefined) return open(`/dialog?${new URLSearchParams({ action })}`);
  if (button.closest("dialog footer") && !button.form.reportValidity()) return;
  const body = new FormData(button.form ?? undefined);
  body.set("action", action);
  await post(`${path}/clicks`, body);
  if (button.closest("dialog footer")) button.form.reset();
  dialog.close();
  // A button in the list of drafts is answered in that draft's own thread.
  const conversation = CSS.escape(action.split("|")[1]);
  document.querySelector(`#threads [data-conversation="${conversation}"]:not([aria-current])`)?.click();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    const summary = menu.firstElementChild;
    if (summary.contains(except)) continue;
    if (menu.contains(document.activeElement)) summary.focus();
    menu.open = false;
  }
}

const submitDialog = () => dialog.querySelector("footer [data-action]")?.click();

on("click", "[data-action]", (button, event) => {
  // The second half of a double click could land on the Approve of a card that has just appeared.
  if (event.detail <= 1) attempt(button, problem(), () => press(button));
});
on("reset", "dialog form", (form) => (form.querySelector(".restored").hidden = true));
on("click", "[data-close]", () => dialog.close());
on("click", "[data-home]", (link, event) => {
  event.preventDefault();
  attempt(link, problem(), () => open("/home"));
});
on("click", "[data-copy]", (button) =>
  attempt(button, problem(), async () => {
    if (!navigator.clipboard) throw new Error("Copying needs https. Select the text instead.");
    await navigator.clipboard.writeText(button.dataset.copy);
    button.lastChild.textContent = "Copied";
    setTimeout(() => (button.lastChild.textContent = "Copy"), 1500);
  }),
);
dialog.addEventListener("keydown", (event) => {
  if (!isSendKey(event) && !(event.key === "Enter" && event.target.matches("input"))) return;
  event.preventDefault();
  submitDialog();
});
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

if (location.hash === "#home") {
  history.replaceState(null, "", location.pathname);
  document.querySelector("[data-home]").click();
}
