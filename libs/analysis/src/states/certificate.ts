import { best, itemAt } from '../collections';
import { lastSample } from '../curves';
import { amount, moment, textOf } from '../words/phrase';
import { say } from './words/certificate';
import { command } from '../causes/command';
import { entityOf, type Explanation, type StateInput } from './state-input';

/** Where cert-manager, the x509 and ssl exporters, ingress controllers and the blackbox exporter name a certificate. */
const NAME_LABELS = ['name', 'secret_name', 'subject_CN', 'cn', 'host', 'filepath', 'target', 'node', 'instance'];
/** No date can be written for a time beyond this, and a kubelet with no certificate reports an endless one. */
const FARTHEST = 8e15;

export function certificate({ page, input }: StateInput): Explanation | null {
  const { expiry = [], secondsLeft = [] } = page.situations.certificate ?? {};
  const all = [...expiry, ...secondsLeft].map((series) => {
    const ends = series.values.map(
      (value, index) => value * 1000 + (expiry.includes(series) ? 0 : itemAt(series.times, index)),
    );
    // cert-manager reports zero for a certificate that was never issued.
    const valid = ends.filter((end) => end > 0 && end < FARTHEST);
    return { series, ends, first: Math.min(...valid), last: lastSample(valid) };
  });
  const soonest = best(
    all.filter(({ first }) => Number.isFinite(first)),
    ({ first }) => -first,
  );
  if (!soonest) return null;
  const { series, ends, first, last } = soonest;
  const { labels, times } = series;
  const name = NAME_LABELS.map((label) => labels[label]).find(Boolean) ?? labels.service ?? series.name;
  const entity = entityOf('certificate', name, labels, 'namespace');
  const left = (first - Math.max(input.noticedAt, lastSample(times))) / 1000;
  const isRenewed = last - first > 86_400_000;
  const code = isRenewed ? 'certificate.renewed' : left > 0 ? 'certificate.expires' : 'certificate.expired';
  const title = say(`${code}.title`);
  const text = say(code, {
    name,
    end: moment(first),
    renewedUntil: moment(last),
    span: amount(Math.abs(left), 'seconds'),
  });
  const points = { times, values: ends.map((end, index) => (end - itemAt(times, index)) / 1000) };
  const managed = series.name.startsWith('certmanager_') && !isRenewed;
  const advice =
    managed && labels.namespace
      ? [
          {
            text: textOf(say('certificate.ask_manager', { name })),
            command: command('kubectl', '-n', labels.namespace, 'describe', 'certificate', name),
          },
        ]
      : undefined;
  return {
    entity,
    facts: [{ text, series, points, unit: 'seconds', now: points.values.at(-1) }],
    cause: { code: 'certificate.expiry', check: 'expiry', fault: 'expiry', title, reason: text, since: null, advice },
    alone: true,
  };
}
