import type { Labels } from '@inquest/contracts';

/** Copies an object without the values of environment variables, including those in a last-applied annotation. */
export function withoutEnvironment(object: unknown): unknown {
  const text = JSON.stringify(object, (key, value: unknown) => {
    if (key === 'managedFields') return undefined;
    if (key === 'env' && Array.isArray(value))
      return value.map(({ name, valueFrom }: { name: string; valueFrom?: object }) => ({ name, valueFrom }));
    // On one line, the redactor can see a flag and its value together.
    if ((key === 'command' || key === 'args') && Array.isArray(value)) return value.join(' ');
    if (key !== 'annotations' || !value) return value;
    return Object.fromEntries(
      Object.entries(value as Labels).filter(
        ([name, note]) => !/^\s*[[{]/.test(note) && !/applied|original|env/i.test(name),
      ),
    );
  });
  return JSON.parse(text);
}
