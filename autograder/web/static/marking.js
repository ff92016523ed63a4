// The marking sheet's keys, and saving without a page load. Without this, it is a plain form.
const place = document.querySelector("#place");
const trouble = document.querySelector("#trouble");
const one = (selector) => place.querySelector(selector);
const all = (selector) => [...place.querySelectorAll(selector)];
const press = (action) => one(`button[value="${action}"]`)?.click();
const isSending = () => place.hasAttribute("aria-busy");
const isText = (element) => element.matches("textarea, [type=text]");
const typedAhead = []; // keys that were pressed during a save, for the sheet that follows it

function showScore() {
  const output = one("output");
  if (!output) return;
  const own = one("[name=score]").value.trim();
  const ticked = all("[type=checkbox]:checked");
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.points ?? 0), 0);
  const score = Math.min(Math.max(sum, 0), output.dataset.most);
  output.value = own || (ticked.length ? Number(score.toFixed(2)) : "–");
}

function settle(stayOn) {
  const target = one("[aria-invalid]") ?? one("#asked") ?? stayOn ?? one("#answer");
  target.focus({ preventScroll: true });
  if (target === stayOn) target.selectionStart = target.value.length;
  (one(".invalid-feedback") ?? target).scrollIntoView({ block: "nearest", behavior: "instant" });
  showScore();
}

// It tells whether all went well. If not, the marker has something to read first.
async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const row = document.activeElement.closest("[data-item]") && document.activeElement.id;
  let page;
  try {
    const reply = await fetch(form.action, { method: "POST", body, headers: { "X-Sheet": "1" } });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    trouble.textContent = "The desk cannot be reached. What you typed is still here: save again soon.";
    return false;
  }
  const sheet = page.querySelector("#sheet");
  const refusal = page.querySelector("[role=alert]")?.textContent ?? "The desk has failed.";
  trouble.textContent = sheet ? "" : `${refusal} What you typed is still here.`;
  if (!sheet) return false;
  const { scrollTop } = one("#rubric");
  place.replaceChildren(sheet);
  if (one("#rubric details").open) one("#rubric").scrollTop = scrollTop;
  settle(row && body.get("do") === "rubric" ? document.getElementById(row) : null);
  return !sheet.hasAttribute("data-halts");
}

place.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending()) return;
  place.setAttribute("aria-busy", "true");
  const wentWell = await send(event.target, event.submitter);
  place.removeAttribute("aria-busy");
  if (!wentWell) typedAhead.length = 0; // they were meant for the next answer
  while (typedAhead.length && !isSending()) {
    const pressed = typedAhead.shift();
    if (!obey(pressed) && isText(document.activeElement)) type(pressed.key);
  }
});

// Items, "None of these" and a mark of one's own rule each other out.
place.addEventListener("input", ({ target }) => {
  if (!["got", "none", "score"].includes(target.name)) return;
  for (const box of all("[type=checkbox]")) box.checked &&= box.name === target.name;
  if (target.name !== "score") one("[name=score]").value = "";
  target.closest("label")?.scrollIntoView({ block: "nearest", behavior: "instant" });
  showScore();
});

place.addEventListener("click", ({ target }) => {
  if (!target.matches("#rubric summary")) return;
  requestAnimationFrame(() => target.parentElement.scrollIntoView({ block: "nearest" }));
});

function type(key) {
  const field = document.activeElement;
  if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if (key !== "Escape") field.value += key === "Enter" ? "\n" : key;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// It tells whether the key is a shortcut where the focus now is.
function obey({ key, ctrlKey, metaKey, altKey }) {
  const target = document.activeElement;
  if (key === "Enter" && target.closest("[data-item]") && isText(target)) {
    press("rubric");
  } else if (key === "Enter" && (ctrlKey || metaKey || !target.matches("textarea, a, button, summary"))) {
    press("save");
  } else if (key === "Escape" && one("#asked")) {
    press("cancel");
  } else if (key === "Escape" && isText(target)) {
    one("#answer").focus();
  } else if (isText(target) || ctrlKey || metaKey || altKey) {
    return false;
  } else if (/^\d$/.test(key)) {
    one(`[data-key="${key}"]`)?.click();
  } else if (key === "a") {
    for (const box of all("[name=got]")) if (!box.checked && box.dataset.points > 0) box.click();
  } else if (key === "c") {
    one("[name=comment]")?.focus();
  } else if (key === "s" || key === "b") {
    press(key === "s" ? "skip" : "back");
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const isCharacter = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
  if (event.key === "Enter" && event.repeat) {
    event.preventDefault();
  } else if (isSending() && (isCharacter || ["Enter", "Escape", "Backspace"].includes(event.key))) {
    event.preventDefault();
    if (!event.repeat) typedAhead.push(event);
  } else if (obey(event)) {
    event.preventDefault();
  }
});
settle();
