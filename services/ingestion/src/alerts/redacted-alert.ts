import { serviceOfAlert } from '@inquest/catalogue';
import type { Alert, Labels } from '@inquest/contracts';
import { redactDeep, toStorable } from '@inquest/redaction';
import { isPlain } from './plain-fields';
import { nameOf, severityOf, summaryOf, type IncomingAlert } from './incoming-alert';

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
function limitContext(context: Alert['context']): Alert['context'] {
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

export const redactedLabelsOf = ({ labels }: IncomingAlert): Labels =>
  isPlain(labels) ? labels : truncate(redactDeep(labels), MAX_LABEL);

const isoOf = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

/** Makes the alert that may be stored and shown. Redaction is slow, so an unchanged repeat does not come here. */
export function alertOf(incoming: IncomingAlert): Alert {
  const labels = redactedLabelsOf(incoming);
  const annotations = isPlain(incoming.annotations)
    ? incoming.annotations
    : truncate(redactDeep(incoming.annotations), MAX_ANNOTATION);
  return {
    fingerprint: incoming.fingerprint,
    name: toStorable(nameOf(labels, annotations)),
    status: incoming.status,
    severity: severityOf(labels),
    service: serviceOfAlert({ labels }),
    summary: summaryOf(annotations),
    startsAt: isoOf(incoming.startsAt),
    endsAt: isoOf(incoming.endsAt),
    labels,
    annotations,
    source: incoming.source,
    context: isPlain(incoming.context) ? incoming.context : limitContext(redactDeep(incoming.context)),
  };
}
