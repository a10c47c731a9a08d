// The system's light or dark holds until the user picks one.

export function applyChosenTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
  if (other === system) localStorage.removeItem("theme");
  else localStorage.setItem("theme", other);
  applyChosenTheme();
}
