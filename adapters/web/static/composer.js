// The box in which notes and replies are typed.
import { attempt, isSendKey, on, post } from "./common.js";
import { keep, recall } from "./typed.js";

const form = document.querySelector("#composer");
const box = form.querySelector("textarea");
const send = form.querySelector("[type=submit]");
const picker = form.querySelector("[type=file]");
const menus = [...form.querySelectorAll("select")];
const path = document.querySelector("#posts").dataset.path;
const NOTES = "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open\n- please pay by Friday";

let files = [];
let key = "";
let fresh = form.classList.contains("for-notes");
let options = {};

// Each visit to the first screen is a new thread, so notes are not kept under the thread's name.
const place = () => (fresh ? "notes" : path);
const changedMenus = () => menus.filter((menu) => menu.value !== String(options[menu.name] ?? ""));

export function setMode(isFresh, prompt) {
  fresh = isFresh;
  if (box.value) keep(place(), box.value);
  box.placeholder = fresh ? NOTES : prompt;
  send.textContent = fresh ? "Draft it" : "Reply";
  send.classList.toggle("primary", fresh);
  form.classList.toggle("for-notes", fresh);
}

// The menus read as the request stands, unless a choice is waiting to be sent.
export function setOptions(current) {
  const waiting = changedMenus();
  options = current;
  for (const menu of menus) {
    const value = String(options[menu.name] ?? "");
    if (![...menu.options].some((option) => option.value === value)) menu.add(new Option(value));
    menu.options[0].hidden = menu.options[0].disabled = Boolean(value);
    if (!waiting.includes(menu)) menu.value = value;
  }
}

export function giveBack(text) {
  box.value ||= text;
  keep(place(), box.value);
}

// On a phone, focus would raise the keyboard over the card that has just come.
export function focusComposer() {
  if (!matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
}

function setFiles(chosen) {
  files = chosen;
  key = "";
  form.querySelector(".files").replaceChildren(...files.map(chip));
}

function chip(file) {
  const item = document.createElement("li");
  const button = item.appendChild(document.createElement("button"));
  Object.assign(button, { type: "button", className: "button", textContent: file.name });
  button.ariaLabel = `Remove ${file.name}`;
  button.onclick = () => setFiles(files.filter((other) => other !== file));
  return item;
}

async function submit() {
  const [typed, keptAt, chosen] = [box.value, place(), changedMenus()];
  if (!typed.trim() && !files.length && (fresh || !chosen.length)) return box.focus();
  const body = message(typed);
  chosen.forEach((menu) => body.set(menu.name, menu.value));
  files.forEach((file) => body.append("files", file));
  // The same key goes with a second try, in case the first one did arrive.
  key ||= crypto.getRandomValues(new Uint32Array(4)).join("");
  body.set("key", key);
  await post(`${path}/messages`, body);
  if (box.value.startsWith(typed)) box.value = box.value.slice(typed.length);
  keep(keptAt, null);
  keep(place(), box.value);
  chosen.forEach((menu) => (menu.value = options[menu.name] ?? ""));
  setFiles([]);
  showOptions(false);
}

function message(text) {
  const body = new FormData();
  body.set("text", text);
  return body;
}

function showOptions(shown) {
  form.querySelector("[data-show-options]").ariaExpanded = String(shown);
  form.querySelector(".options").hidden = !shown;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(send, form.querySelector(".problem"), submit);
});
form.addEventListener("input", () => {
  key = "";
  keep(place(), box.value);
});
// A chosen file cannot be kept for later.
addEventListener("beforeunload", (event) => files.length && event.preventDefault());
form.addEventListener("dragover", (event) => event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  setFiles([...files, ...event.dataTransfer.files]);
});
picker.addEventListener("change", () => {
  setFiles([...files, ...picker.files]);
  picker.value = "";
});
box.addEventListener("keydown", (event) => {
  // Notes run to many lines, and a reply seldom does.
  const endsReply = !fresh && event.key === "Enter" && !event.shiftKey && !event.isComposing;
  if (!isSendKey(event) && !endsReply) return;
  event.preventDefault();
  form.requestSubmit();
});
on("click", "[data-attach]", () => picker.click());
on("click", "[data-show-options]", (button) => showOptions(button.ariaExpanded !== "true"));
// An example goes past the box, so what was typed there stays.
on("click", "[data-example]", (button, event) => {
  if (event.detail > 1) return;
  const start = () => post(`${path}/messages`, message(button.dataset.example));
  attempt(send, form.querySelector(".problem"), start);
});

giveBack(recall(place()) ?? "");
