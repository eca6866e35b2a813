import { signal, type Signal } from "@preact/signals";

/** Every key starts with this. A change to a stored shape takes a new number and a migration. */
const PREFIX = "opsmith.v1.";

/** Turns stored JSON into a value, or gives `undefined` if it has the wrong shape. */
export type Parser<T> = (stored: unknown) => T | undefined;

/** What the browser refused, because storage is full or switched off. It lasts until a reload. */
const refused = new Map<string, unknown>();

/** Whether there is work that a reload would lose. */
export const storageFailed = signal(false);

export function read<T>(key: string, parse: Parser<T>): T | undefined {
  if (refused.has(key)) return parse(refused.get(key));
  try {
    return parse(JSON.parse(localStorage.getItem(PREFIX + key) ?? "null"));
  } catch {
    return undefined;
  }
}

/** Stores a value, or removes the key when given `undefined`. False if the browser refuses. */
export function write(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    refused.delete(key);
  } catch {
    refused.set(key, value);
  }
  storageFailed.value = refused.size > 0;
  return !refused.has(key);
}

/** What follows `start` in each key that begins with it. */
export function keysAfter(start: string): string[] {
  const keys = [...new Set([...storedKeys(), ...refused.keys()])];
  const isPresent = (key: string) => !refused.has(key) || refused.get(key) !== undefined;
  return keys
    .filter((key) => key.startsWith(start) && isPresent(key))
    .map((key) => key.slice(start.length));
}

function storedKeys(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** A signal that survives a reload. Nothing is stored until it changes. */
export function remembered<T>(key: string, parse: Parser<T>, initial: T): Signal<T> {
  let last = read(key, parse) ?? initial;
  const value = signal(last);
  value.subscribe((current) => {
    if (current !== last) write(key, (last = current));
  });
  return value;
}

export function oneOf<const T>(choices: readonly T[]): Parser<T> {
  return (stored) => choices.find((choice) => choice === stored);
}

export function integerIn(least: number, most: number): Parser<number> {
  return (stored) =>
    typeof stored === "number" && Number.isInteger(stored) && stored >= least && stored <= most
      ? stored
      : undefined;
}

export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (stored) =>
    Array.isArray(stored) ? stored.map(parse).filter((item) => item !== undefined) : undefined;
}

export const aFlag = oneOf([true, false]);

export const aString: Parser<string> = (stored) =>
  typeof stored === "string" ? stored : undefined;
