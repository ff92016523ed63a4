// Files that are dropped anywhere on the zone go into its field.
const zone = document.querySelector(".drop-zone");
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

// A drop that misses the zone would make the browser leave the page for the file.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const isOver = zone.contains(event.target);
    event.dataTransfer.dropEffect = isOver ? "copy" : "none";
    zone.classList.toggle("is-over", isOver && name === "dragover");
  });
}
zone.addEventListener("dragleave", () => zone.classList.remove("is-over"));
zone.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  const field = zone.querySelector("[type=file]");
  field.files = event.dataTransfer.files;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  zone.querySelector("button").focus();
});
