import type { Alert, Labels } from '@inquest/contracts';
import { redactDeep, toStorable } from '@inquest/redaction';
import { isPlain } from './plain-fields';
import { nameOf, serviceOf, severityOf, summaryOf, type Content, type Reading } from './reading';
import { rankOf } from './severity';

const MAX_LABEL = 1000;
const MAX_ANNOTATION = 16_000;
const MAX_CONTEXT = 64_000;

/** Call this after redaction, because half of a secret may no longer look like one. */
function truncate(texts: Labels, length: number): Labels {
  for (const [name, text] of Object.entries(texts))
    if (text.length > length) texts[name] = `${toStorable(text.slice(0, length))}…`;
  return texts;
}

/** Leaves out the largest fields, such as a stack trace, and names them. */
function limitContext(context: Content['context']): Content['context'] {
  if (JSON.stringify(context).length <= MAX_CONTEXT) return context;
  const fields = Object.entries(context).map(([name, value]) => ({
    name,
    value,
    size: JSON.stringify([name, value]).length,
  }));
  let total = 0;
  const kept = fields.sort((a, b) => a.size - b.size).filter(({ size }) => (total += size) <= MAX_CONTEXT);
  const omitted = fields.slice(kept.length, kept.length + 20).map(({ name }) => toStorable(name.slice(0, 100)));
  return { ...Object.fromEntries(kept.map(({ name, value }) => [name, value])), omitted };
}

function makeContent(reading: Reading): Content {
  const labels = isPlain(reading.labels) ? reading.labels : truncate(redactDeep(reading.labels), MAX_LABEL);
  const annotations = isPlain(reading.annotations)
    ? reading.annotations
    : truncate(redactDeep(reading.annotations), MAX_ANNOTATION);
  const context = isPlain(reading.context) ? reading.context : limitContext(redactDeep(reading.context));
  const severity = severityOf(labels);
  return {
    name: toStorable(nameOf(labels, annotations)),
    severity,
    rank: rankOf(severity),
    service: serviceOf(labels),
    source: reading.source,
    labels,
    annotations,
    context,
  };
}

/** The result is cached on the reading, because redaction is slow. */
export const contentOf = (reading: Reading): Content => (reading.content ??= makeContent(reading));

const isoOf = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

/** Converts a reading for display, when it is not going to be stored. */
export function alertOf(reading: Reading): Alert {
  const { rank: _rank, ...content } = contentOf(reading);
  const { fingerprint, status } = reading;
  const times = { startsAt: isoOf(reading.startsAt), endsAt: isoOf(reading.endsAt) };
  return { fingerprint, status, summary: summaryOf(content.annotations), ...times, ...content };
}
