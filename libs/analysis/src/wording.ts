import type { Entity, LocalText } from '@inquest/contracts';

export const iso = (time: number): string => new Date(time).toISOString();

/** With its cluster, since one name may exist in several. */
export const nameOf = ({ name, labels }: Entity): string => (labels.cluster ? `${name} (${labels.cluster})` : name);

export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Drops the noise that floating-point arithmetic leaves, which would also treble the size of a stored chart. */
export const tidy = (value: number): number => Number(value.toPrecision(6));

/** Joins sentences that are kept only as text, such as a reason. */
export function sentences(...parts: (LocalText | null | undefined | false)[]): LocalText {
  const present = parts.flatMap((part) => (part && part.en ? [part] : []));
  return { en: present.map(({ en }) => en).join(' '), zh: present.map(({ zh }) => zh).join('') };
}
