import { oneOf, remembered } from "./storage";

/** The human languages of the page. */
export type Language = "en" | "es";

const aLanguage = oneOf<Language>(["en", "es"]);
const preferred = navigator.languages.map((tag) => aLanguage(tag.split("-")[0])).find(Boolean);

export const language = remembered("language", aLanguage, preferred ?? "en");

language.subscribe((tag) => (document.documentElement.lang = tag));

/**
 * Gives a function that returns the texts in the present language; a component that calls it is
 * redrawn when the language changes. The type checker refuses a translation that lacks a text.
 */
export function translated<T>(en: T, es: NoInfer<T>): () => T {
  return () => ({ en, es })[language.value];
}
