// The Check tab.
import { attempt, isSendKey, on, post } from "./common.js";
import { remember } from "./typed.js";
import "./workbench.js";

const form = document.querySelector("#check");
const result = document.querySelector("#checked");
let edits = 0;

remember(form, "check");
form.addEventListener("input", () => {
  edits += 1;
  result.replaceChildren();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form.querySelector(".primary"), form.querySelector(".problem"), async () => {
    const checking = edits;
    result.replaceChildren();
    const drawn = await post("/check", new FormData(form));
    if (checking !== edits) throw new Error("The text changed meanwhile. Check it again.");
    result.append(drawn);
    result.scrollIntoView({ block: "nearest" });
  });
});
form.addEventListener("keydown", (event) => {
  if (isSendKey(event)) form.requestSubmit();
});
on("click", "[data-sample]", () => {
  const boxes = [...form.querySelectorAll("textarea")];
  const hasOwnText = boxes.some((box) => box.value.trim() && box.value !== box.placeholder);
  if (hasOwnText && !confirm("Replace what you typed with the example?")) return;
  boxes.forEach((box) => (box.value = box.placeholder));
  form.dispatchEvent(new Event("input"));
  form.requestSubmit();
});
