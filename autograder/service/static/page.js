// Both are comforts: without scripts, times are in the course's zone and the page reloads itself.
for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, {
    weekday: "short", day: "numeric", month: "short", year: "numeric",
    hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
}

const progress = document.querySelector("[data-status]");
async function poll() {
  let wait = 3000;
  try {
    const { waiting, ahead } = await (await fetch(progress.dataset.status)).json();
    if (!waiting) return location.reload();
    const text = ahead ? `Waiting for its turn: ${ahead} ahead of it.` : "It is being graded now.";
    if (progress.textContent !== text) progress.textContent = text;
    wait = Math.min(200 + 100 * ahead, wait);
  } catch {
    progress.textContent = "The grader cannot be reached. Your upload is safe; still trying.";
  }
  setTimeout(poll, wait);
}
if (progress) poll();
