// Light or dark: the system's choice until the reader makes one.

const THEME_KEY = "mapdiff-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** A sandboxed page may not use storage, and then forgets the choice. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function applyTheme() {
  const chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  document.documentElement.classList.toggle("dark", chosen ? chosen === "dark" : systemIsDark.matches);
}

byId("theme").onclick = () => {
  const dark = document.documentElement.classList.toggle("dark");
  withStorage((storage) =>
    dark === systemIsDark.matches ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, dark ? "dark" : "light"),
  );
};
systemIsDark.onchange = applyTheme;
applyTheme();
