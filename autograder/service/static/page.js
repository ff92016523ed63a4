// All of these are comforts: the pages work without scripts.
for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, {
    weekday: "short", day: "numeric", month: "short", year: "numeric",
    hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
}

for (const field of document.querySelectorAll("[name=zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

// Said before the upload, which could take minutes.
for (const field of document.querySelectorAll("[data-most-mb]")) {
  field.addEventListener("change", () => {
    const isLarge = field.files[0]?.size > field.dataset.mostMb * 1024 * 1024;
    field.setCustomValidity(isLarge ? field.dataset.tooLarge : "");
    field.reportValidity();
  });
}

let hasTyped = Boolean(document.querySelector("[aria-invalid]"));
document.addEventListener("input", () => (hasTyped = true));

const progress = document.querySelector("[data-status]");
async function poll() {
  let wait = 3000;
  try {
    const { waiting, ahead = 5, text } = await (await fetch(progress.dataset.status)).json();
    if (!waiting && !hasTyped) return location.reload();
    if (!waiting) return (progress.textContent = "That is done. Reload the page to see it.");
    if (progress.textContent !== text) progress.textContent = text;
    wait = Math.min(200 + 100 * ahead, wait);
  } catch {
    progress.textContent = "The grader cannot be reached. Nothing is lost; still trying.";
  }
  setTimeout(poll, wait);
}
if (progress) poll();
