// All of these are comforts: the pages work without scripts.
// Staff type times in the course's zone where it has one, so they read them in it too.
for (const time of document.querySelectorAll("time:not([data-course-zone])")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, {
    weekday: "short", day: "numeric", month: "short", year: "numeric",
    hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
}

for (const field of document.querySelectorAll("[name=zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

for (const button of document.querySelectorAll("[data-unless-zone]")) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  button.append(timeZone);
  button.hidden = timeZone === button.dataset.unlessZone;
}

// Said before the upload, which could take minutes.
for (const field of document.querySelectorAll("[data-most-mb]")) {
  field.addEventListener("input", () => {
    const isLarge = field.files[0]?.size > field.dataset.mostMb * 1024 * 1024;
    field.setCustomValidity(isLarge ? field.dataset.tooLarge : "");
    field.reportValidity();
  });
}

// An LMS's frame blocks `autofocus`, and a field may be folded away.
const refused = document.querySelector("[aria-invalid]");
refused?.closest("details")?.setAttribute("open", "");
refused?.scrollIntoView({ block: "center", behavior: "instant" });
refused?.focus({ preventScroll: true });

// Sending one form must not lose what was typed into another, so the next page gets it back.
const typedInto = new Set();
const placeOf = (field) => `${field.form?.getAttribute("action")} ${field.id}`;
document.addEventListener("input", ({ target }) => typedInto.add(target));
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || target.elements.agreed) return;
  const others = [...typedInto].filter(
    (field) => field.isConnected && field.id && field.form !== target
      && !/file|checkbox|radio/.test(field.type),
  );
  sessionStorage.typed = JSON.stringify(others.map((field) => [placeOf(field), field.value]));
});
try {
  const kept = new Map(JSON.parse(sessionStorage.typed ?? "[]"));
  for (const field of document.querySelectorAll("input, select, textarea")) {
    if (!kept.has(placeOf(field))) continue;
    field.value = kept.get(placeOf(field));
    field.closest("details")?.setAttribute("open", "");
    typedInto.add(field);
  }
  if (!document.querySelector("[name=agreed]")) delete sessionStorage.typed;
} catch {
  // This browser gives a frame no storage.
}

// A reload would cancel the link or the form that is on its way. A download never leaves the page.
let leftAt = -Infinity;
window.addEventListener("beforeunload", () => (leftAt = Date.now()));

// A reload would also lose the file that is being chosen, which no field holds yet.
let isChoosing = false;
for (const field of document.querySelectorAll("[type=file]")) {
  field.addEventListener("click", () => (isChoosing = true));
  field.addEventListener("cancel", () => (isChoosing = false));
}

const progress = document.querySelector("[data-status]");
async function poll() {
  let wait = 3000;
  try {
    const { waiting, ahead = 5, text } = await (await fetch(progress.dataset.status)).json();
    const isInUse = refused || typedInto.size || isChoosing;
    if (!waiting && !isInUse && Date.now() - leftAt > 30000) return location.reload();
    if (!waiting) return (progress.textContent = "That is done. Reload the page to see it.");
    if (progress.textContent !== text) progress.textContent = text;
    wait = Math.min(200 + 100 * ahead, wait);
  } catch {
    progress.textContent = "The grader cannot be reached. Nothing is lost; still trying.";
  }
  setTimeout(poll, wait);
}
if (progress) poll();

// An LMS waits for a picked assignment in the frame that it made, so a new window hands it back.
const picked = document.querySelector("#picked");
if (picked) {
  let relay;
  try {
    relay = opener?.document.querySelector("#relay");
  } catch {
    // The LMS itself opened this window.
  }
  if (relay) [relay.action, relay.JWT.value] = [picked.action, picked.JWT.value];
  (relay ?? picked).submit();
  if (relay) setTimeout(close, 500);
}

if (document.querySelector("#registered")) {
  (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
