import { computed, signal } from "@preact/signals";
import { oneOf, remembered } from "./storage";

const systemQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(systemQuery.matches);
systemQuery.addEventListener("change", ({ matches }) => (systemIsDark.value = matches));

const choice = remembered("theme", oneOf(["system", "light", "dark"]), "system");

export const theme = computed(() => {
  if (choice.value !== "system") return choice.value;
  return systemIsDark.value ? "dark" : "light";
});

theme.subscribe((name) => (document.documentElement.dataset.theme = name));

export function switchTheme(): void {
  choice.value = theme.value === "dark" ? "light" : "dark";
}
