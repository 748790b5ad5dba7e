import { useSyncExternalStore } from 'react';

/** A choice that this browser remembers. */
export function preference<Value extends string>(
  name: string,
  choices: Value[],
  fallback: Value,
): [use: () => Value, set: (value: Value) => void] {
  const key = `inquest-${name}`;
  const listeners = new Set<() => void>();
  let value = choices.find((choice) => choice === localStorage.getItem(key)) ?? fallback;
  const get = (): Value => value;
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const set = (next: Value): void => {
    value = next;
    localStorage.setItem(key, next);
    for (const listener of listeners) listener();
  };
  const usePreference = (): Value => useSyncExternalStore(subscribe, get);
  return [usePreference, set];
}
