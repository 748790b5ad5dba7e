import { useSearchParams } from 'wouter';

type State = Record<string, string | string[]>;
type Widened<Defaults extends State> = { [Key in keyof Defaults]: Defaults[Key] extends string ? string : string[] };

/** Filters that live in the address, so that a link shows what its sender saw. A default stays out of the address. */
export function useUrlState<Defaults extends State>(
  defaults: Defaults,
): [Widened<Defaults>, (changes: Partial<Widened<Defaults>>) => void] {
  const [parameters, setParameters] = useSearchParams();
  const state = Object.entries(defaults).map(([key, fallback]) => [
    key,
    !parameters.has(key) ? fallback : Array.isArray(fallback) ? parameters.getAll(key) : parameters.get(key),
  ]);
  const update = (changes: Partial<State>): void => {
    const next = new URLSearchParams(location.search);
    for (const [key, value = []] of Object.entries(changes)) {
      next.delete(key);
      if (value !== defaults[key]) for (const item of [value].flat()) next.append(key, item);
    }
    setParameters(next, { replace: true });
  };
  return [Object.fromEntries(state) as Widened<Defaults>, update];
}
