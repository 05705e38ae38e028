// Keeps the thread up to date. The server draws it; posts that did not change are left alone.
import { isUnreachable, request } from "./common.js";
import { focusComposer, giveBack, setMode, setOptions } from "./composer.js";
import "./buttons.js";
import "./setup.js";
import "./workbench.js";

const RETRY_MS = 1500;
const posts = document.querySelector("#posts");
const connection = document.querySelector("#connection");
let waiting = new AbortController();

function update(drawn) {
  const hadFocus = posts.contains(document.activeElement);
  const wanted = new Set([...drawn.children].map((post) => post.dataset.key));
  for (const post of [...posts.children]) if (!wanted.has(post.dataset.key)) post.remove();
  let newest = null;
  [...drawn.children].forEach((post, index) => {
    if (posts.children[index]?.dataset.key === post.dataset.key) {
      // It grows where it stands, so that the page does not scroll with each word.
      if (post.matches(".preview")) posts.children[index].replaceChildren(...post.children);
      return;
    }
    posts.insertBefore(post, posts.children[index] ?? null);
    if (!post.matches(".why, .preview ~ *")) newest = post;
  });
  Object.assign(posts.dataset, drawn.dataset);
  settle(newest);
  const said = [...posts.querySelectorAll(".said, .given")].at(-1)?.parentElement.querySelector(".said");
  if (newest && said && posts.dataset.refused) giveBack(said.textContent);
  if (hadFocus && !posts.contains(document.activeElement)) focusComposer();
}

function whatToType() {
  if (posts.querySelector(".question")) return "Type your answer";
  const isOpen = posts.querySelector(".status, .card:not(.earlier) footer :is(.menu, [data-action^=undo], [data-action^=retry])");
  return isOpen || !posts.querySelector(".outcome") ? "Say what to change" : "Type a reply";
}

function settle(newest) {
  const fresh = !posts.children.length;
  const chat = posts.closest(".chat");
  if (!fresh && chat.classList.contains("fresh")) focusComposer();
  chat.classList.toggle("fresh", fresh);
  setMode(!posts.dataset.conversation || Boolean(posts.dataset.refused), whatToType());
  setOptions(JSON.parse(posts.dataset.options));
  document.title = [posts.dataset.title, "draftgate"].filter(Boolean).join(" · ");
  if (!fresh) history.replaceState(null, "", posts.dataset.path);
  // A card that is taller than the window is read from its top.
  newest?.scrollIntoView({ block: "start" });
}

async function follow() {
  const { signal } = (waiting = new AbortController());
  while (!signal.aborted) {
    try {
      const seen = connection.textContent || isUnreachable() ? "" : posts.dataset.stamp;
      const drawn = await request(`${posts.dataset.path}/live?seen=${seen}`, { signal });
      connection.textContent = "";
      if (!drawn.children.length) continue;
      const threads = document.querySelector("#threads");
      const listed = drawn.querySelector("#threads");
      if (!threads.isEqualNode(listed)) threads.replaceWith(listed);
      update(drawn.querySelector("#posts"));
    } catch (error) {
      if (signal.aborted) return;
      connection.textContent = error.message;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

// Browsers allow six connections to a host, so a tab in the background gives up its own.
document.addEventListener("visibilitychange", () => {
  waiting.abort();
  if (!document.hidden) follow();
});
settle(posts.querySelector(":scope > div:last-of-type"));
if (!document.hidden) follow();
