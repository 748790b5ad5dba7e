import { inert, type Message } from '../message';

/** A note starts with this, by which Inquest finds its own. */
export const SIGNATURE = 'Inquest: ';

export interface Note {
  incidentIds: string[];
  /** The first line. A note is not added under one that has the same. */
  verdict: string;
  content: string;
}

/** Null until a diagnosis has succeeded. */
export function verdictOf({ data }: Message): string | null {
  return data?.diagnosis?.status === 'succeeded' ? data.diagnosis.headline : null;
}

/** The card's verdict, evidence and next step, as plain text. */
export function toNote(message: Message): Note {
  const headline = verdictOf(message) ?? '';
  const verdict = SIGNATURE + inert(headline);
  const parts = message.sections
    .filter(({ title }) => title)
    .map(({ title, lines }) => [title, ...lines.filter((line) => line !== headline).map((line) => inert(line))])
    .filter((lines) => lines.length > 1)
    .map((lines) => lines.join('\n'));
  const content = [verdict, ...parts, message.data?.incident.url].join('\n\n');
  return { incidentIds: message.originIds ?? [], verdict, content };
}
