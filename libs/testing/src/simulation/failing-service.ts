import type { AnalysisInput, LogRecord, MetricSeries, Telemetry } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';

/** A value by the second, where the diagnosis is made at 0. Undefined leaves the sample out. */
type Curve = number | ((second: number) => number | undefined);

const ZERO = Date.parse('2026-03-01T12:00:00Z');
const SECONDS = Array.from({ length: 181 }, (_, index) => 10 * index - 1800);
const ONSET = -120;

const at = (second: number): number => ZERO + second * 1000;

const step =
  (before: number | undefined, after: number | undefined, from = ONSET): Curve =>
  (second) =>
    second >= from ? after : before;

function series(name: string, labels: Labels, curve: Curve): MetricSeries {
  const samples = SECONDS.flatMap((second) => {
    const value = typeof curve === 'number' ? curve : curve(second);
    return value === undefined ? [] : [{ time: at(second), value }];
  });
  return {
    name,
    labels,
    type: 'gauge',
    times: samples.map(({ time }) => time),
    values: samples.map(({ value }) => value),
  };
}

function signal(technology: string, id: string, labels: Labels, curve: Curve): MetricSeries {
  return { ...series(`${technology}_${id}`, labels, curve), technology, signal: id };
}

const labelsOf = (service: string): Labels => ({ service, namespace: 'shop', instance: `${service}-1:8080` });

function serving(service: string, errors: Curve): MetricSeries[] {
  return [
    series('http_requests_total:rate', labelsOf(service), 30),
    { ...series('http_requests_total:error_ratio', labelsOf(service), errors), unit: 'ratio' },
  ];
}

function lines(service: string, message: string, from = ONSET): LogRecord[] {
  const seconds = SECONDS.filter((second) => second >= from);
  return seconds.map((second) => ({ time: at(second), service, namespace: 'shop', level: 'error', message }));
}

function input({ metrics = [], ...rest }: Telemetry): AnalysisInput {
  const labels = { alertname: 'HighErrorRate', service: 'payment', namespace: 'shop' };
  return {
    alert: { labels, annotations: {} },
    relatedAlerts: [],
    service: null,
    query: null,
    noticedAt: at(-30),
    until: at(0),
    telemetry: [{ metrics: [...serving('payment', step(0, 0.4)), ...metrics], ...rest }],
  };
}

/** The parts of an incident in which `payment` has failed for two minutes, for a test to add the reason to. */
export const failingService = { ONSET, at, step, series, signal, labelsOf, serving, lines, input };
