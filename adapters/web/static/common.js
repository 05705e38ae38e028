// Talking to the server, and listening to the page.
const UNREACHABLE = "draftgate is not answering. Is it still running?";

const notices = () => [...document.querySelectorAll(".problem")].filter((each) => each.textContent === UNREACHABLE);
export const isUnreachable = () => notices().length > 0;

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

// Resolves to the answer's HTML, or rejects with a message that is fit to show.
export async function request(url, options) {
  const unreachable = () => Promise.reject(new Error(UNREACHABLE));
  const response = await fetch(url, options).catch(unreachable);
  const text = await response.text().catch(unreachable);
  notices().forEach((notice) => (notice.textContent = ""));
  if (!response.ok) throw new Error(text);
  const parsed = document.createElement("template");
  parsed.innerHTML = text;
  return parsed.content;
}

export function post(url, body) {
  body.set("timezone", Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
  body.set("locale", navigator.language);
  return request(url, { method: "POST", body });
}

// Runs an action once at a time for its button, and shows what went wrong.
export async function attempt(button, problem, action) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  problem.textContent = "";
  try {
    await action();
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    button.ariaBusy = null;
  }
}

export const isSendKey = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);
