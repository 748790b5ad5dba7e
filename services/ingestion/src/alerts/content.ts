import type { Alert, Labels } from '@inquest/contracts';
import { redactDeep, toStorable } from '@inquest/redaction';
import { isPlain } from './plain-fields';
import { nameOf, serviceOf, severityOf, summaryOf, type Content, type Reading } from './reading';
import { rankOf } from './severity';

const MAX_LABEL = 1000;
const MAX_ANNOTATION = 16_000;
const MAX_CONTEXT = 64_000;

/** Cutting comes after redaction, since half of a secret may no longer look like one. */
function cut(texts: Labels, length: number): Labels {
  for (const name in texts)
    if (texts[name]!.length > length) texts[name] = `${toStorable(texts[name]!.slice(0, length))}…`;
  return texts;
}

/** Leaves out the largest fields, such as a stack trace, and names them. */
function fit(context: Content['context']): Content['context'] {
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
  const labels = isPlain(reading.labels) ? reading.labels : cut(redactDeep(reading.labels), MAX_LABEL);
  const annotations = isPlain(reading.annotations)
    ? reading.annotations
    : cut(redactDeep(reading.annotations), MAX_ANNOTATION);
  const context = isPlain(reading.context) ? reading.context : fit(redactDeep(reading.context));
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
    json: {
      labels: JSON.stringify(labels),
      annotations: JSON.stringify(annotations),
      context: JSON.stringify(context),
    },
  };
}

/** It is worked out once for each reading, since redaction is costly. */
export const contentOf = (reading: Reading): Content => (reading.content ??= makeContent(reading));

const isoOf = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

/** A reading that is shown without being stored. */
export function alertOf(reading: Reading): Alert {
  const { rank: _rank, json: _json, ...content } = contentOf(reading);
  const { fingerprint, status } = reading;
  const times = { startsAt: isoOf(reading.startsAt), endsAt: isoOf(reading.endsAt) };
  return { fingerprint, status, summary: summaryOf(content.annotations), ...times, ...content };
}
