// Bootstrap needs to be told of dark mode. This runs before the page is drawn, to avoid a flash.
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
function followTheme() {
  document.documentElement.dataset.bsTheme = prefersDark.matches ? "dark" : "light";
}
prefersDark.addEventListener("change", followTheme);
followTheme();
