import type { Labels } from '@inquest/contracts';

/** A value at so many seconds after the recording's zero, or null for no sample. */
export type Curve = number | ((second: number) => number | null);

const BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, Infinity];

const at = (curve: Curve, second: number): number | null => (typeof curve === 'number' ? curve : curve(second));

/** Builds synthetic history to start a real Prometheus with. */
export class Recording {
  private readonly lines: string[] = [];

  /** `zero` is in seconds since the epoch, and the rest in seconds from it. */
  constructor(
    readonly zero: number,
    private readonly period: { from: number; to: number; interval: number },
  ) {}

  /** Returns a view of this recording that adds its samples over another period. */
  over(period: Partial<Recording['period']>): Recording {
    return Object.assign(new Recording(this.zero, { ...this.period, ...period }), { lines: this.lines });
  }

  /** `samples` are pairs of seconds since the epoch and a value. */
  add(name: string, labels: Labels, samples: [number, number | string][]): void {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
    const series = pairs.length ? `${name}{${pairs.join(',')}}` : name;
    this.lines.push(samples.map(([time, value]) => `${series} ${value} ${time}\n`).join(''));
  }

  gauge(name: string, labels: Labels, curve: Curve): void {
    const samples: [number, number][] = [];
    for (let second = this.period.from; second <= this.period.to; second += this.period.interval) {
      const value = at(curve, second);
      if (value !== null) samples.push([this.zero + second, value]);
    }
    this.add(name, labels, samples);
  }

  /** `rate` is per second. */
  counter(name: string, labels: Labels, rate: Curve): void {
    let total = 0;
    this.gauge(name, labels, (second) => {
      const now = at(rate, second);
      return now === null ? null : Number((total += now * this.period.interval).toFixed(4));
    });
  }

  /** Requests at `rate`, whose durations are spread exponentially around `mean` seconds. */
  histogram(name: string, labels: Labels, rate: Curve, mean: Curve): void {
    const weighted = (weight: (mean: number) => number) => (second: number) => {
      const now = at(rate, second);
      return now === null ? null : now * weight(at(mean, second) ?? 0);
    };
    for (const bound of BUCKETS) {
      const below = weighted((seconds) => 1 - Math.exp(-bound / seconds));
      this.counter(`${name}_bucket`, { ...labels, le: bound === Infinity ? '+Inf' : String(bound) }, below);
    }
    this.counter(
      `${name}_sum`,
      labels,
      weighted((seconds) => seconds),
    );
    this.counter(`${name}_count`, labels, rate);
  }

  get openMetrics(): string {
    return `${this.lines.join('')}# EOF\n`;
  }
}

/** Adds up to `spread` of noise either way to a curve. The noise is the same at each run. */
export function noisy(curve: Curve, seed: string, spread = 0.05): (second: number) => number | null {
  const phase = [...seed].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 7);
  return (second) => {
    const value = at(curve, second);
    const wobble = (Math.sin(second * 12.9898 + phase * 78.233) * 43_758.5453) % 1;
    return value === null ? null : value * (1 + spread * wobble);
  };
}
