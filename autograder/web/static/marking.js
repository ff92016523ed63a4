// The marking sheet's keys, and saving without a page load. Without this, it is a plain form.
const place = document.querySelector("#place");
const trouble = document.querySelector("#trouble");
const all = (selector) => [...place.querySelectorAll(selector)];
const press = (action) => place.querySelector(`button[value="${action}"]`)?.click();
let isSending = false;

function settle() {
  const slip = place.querySelector("[aria-invalid]");
  const target = slip ?? place.querySelector("#answer");
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

place.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  place.setAttribute("aria-busy", "true");
  try {
    const body = new URLSearchParams(new FormData(event.target, event.submitter));
    const reply = await fetch(event.target.action, { method: "POST", body, headers: { "X-Sheet": "1" } });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const sheet = page.querySelector("#sheet");
    const refusal = page.querySelector("[role=alert]")?.textContent ?? "The desk has failed.";
    trouble.textContent = sheet ? "" : `${refusal} What you typed is still here.`;
    if (sheet) {
      place.replaceChildren(sheet);
      settle();
    }
  } catch {
    trouble.textContent = "The desk cannot be reached. What you typed is still here: save again soon.";
  }
  place.removeAttribute("aria-busy");
  isSending = false;
});

// Items, "None of these" and a mark of one's own rule each other out.
place.addEventListener("input", ({ target }) => {
  if (!["got", "none", "score"].includes(target.name)) return;
  for (const box of all("[type=checkbox]")) box.checked &&= box.name === target.name;
  if (target.name !== "score") place.querySelector("[name=score]").value = "";
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("textarea, [type=text]");
  if (key === "Enter" && (isSending || event.repeat)) return event.preventDefault();
  if (key === "Enter" && target.closest("[data-item]") && isTyping) {
    target.closest("[data-item]").querySelector("button").click();
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey || !target.matches("textarea, a, button, summary"))) {
    press("save");
  } else if (key === "Escape" && isTyping) {
    place.querySelector("#answer").focus();
  } else if (isTyping || isSending || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  } else if (/^\d$/.test(key)) {
    place.querySelector(`[data-key="${key}"]`)?.click();
  } else if (key === "a") {
    for (const box of all("[name=got]")) if (!box.checked && box.dataset.points > 0) box.click();
  } else if (key === "c") {
    place.querySelector("[name=comment]")?.focus();
  } else if (key === "s" || key === "b") {
    press(key === "s" ? "skip" : "back");
  } else {
    return;
  }
  event.preventDefault();
});
settle();
