// What was typed and not sent yet. It outlives a reload, and goes when the tab is closed.
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null; // The browser may have storage turned off.
  }
}

export function keep(key, value) {
  try {
    if (value) sessionStorage.setItem(key, JSON.stringify(value));
    else sessionStorage.removeItem(key);
  } catch {
    // Off or full. The text is still in its box.
  }
}

// Keeps a form's fields as they change, and puts back what was kept. Says whether there was any.
export function remember(form, key) {
  const fields = [...form.querySelectorAll("textarea, select, input:not([type=checkbox])")];
  const given = new Map(fields.map((field) => [field, field.value]));
  const changed = () => fields.filter((field) => field.value !== given.get(field));
  const kept = recall(key) ?? {};
  for (const field of fields) field.value = kept[field.name] ?? field.value;
  form.addEventListener("input", () => {
    keep(key, Object.fromEntries(changed().map(({ name, value }) => [name, value])));
  });
  form.addEventListener("reset", () => keep(key, null));
  return changed().length > 0;
}
