// Adding a model. The key stays in its field, and goes along with each further answer.
import { attempt, post } from "./common.js";

function start(form) {
  const questions = form.querySelector(".questions");
  const key = form.elements.key;
  key.addEventListener("input", () => {
    questions.replaceChildren();
    key.type = /^(https?:|localhost)/.test(key.value) ? "text" : "password";
  });
  const play = form.querySelector("[data-play]");
  play.addEventListener("click", () =>
    attempt(play, form.querySelector(".problem"), async () => {
      await post("/recording", new FormData());
      location.assign("/t/recording");
    }),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form.querySelector("button"), form.querySelector(".problem"), async () => {
      const asked = await post("/model", new FormData(form));
      if (!asked.children.length) return location.replace("/");
      questions.append(asked);
      questions.lastElementChild.querySelector("[name]").focus();
    });
  });
}

document.querySelectorAll("#setup").forEach(start);
