import type { Unit } from '@inquest/contracts';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
/** Each is used from its own size up. */
const TIME_UNITS: [seconds: number, from: number, symbol: string][] = [
  [86_400, 172_800, 'd'],
  [3600, 7200, 'h'],
  [60, 120, 'min'],
  [1, 1, 's'],
  [1e-3, 1e-3, 'ms'],
  [1e-6, Number.MIN_VALUE, 'µs'],
];

/** Three significant digits, but never fewer than the whole part has. */
function digits(value: number): string {
  if (Math.abs(value) < 1000) return String(Number(value.toPrecision(3)));
  return Math.abs(value) >= 1e15 ? value.toPrecision(3) : value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',');
}

function duration(seconds: number): string {
  const [size, , symbol] = TIME_UNITS.find(([, from]) => Math.abs(seconds) >= from) ?? [1, 0, 's'];
  return `${digits(seconds / size)} ${symbol}`;
}

function bytes(value: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(value))) / 10));
  return `${digits(value / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

/** Near 100 the nines are the point, so 99.96 must not round to 100. */
function percent(value: number): string {
  return `${value > 99 && value < 100 ? Number(value.toFixed(3)) : digits(value)}%`;
}

const FORMATS: Record<Unit, (value: number) => string> = {
  seconds: duration,
  milliseconds: (value) => duration(value / 1000),
  bytes,
  bytes_per_second: (value) => `${bytes(value)}/s`,
  ratio: (value) => percent(value * 100),
  percent,
  cores: (value) => `${digits(value)} cores`,
  per_second: (value) => `${digits(value)}/s`,
  count: digits,
  none: digits,
};

/** A value as a person would write it, the same in every language: `423 ms`, `1.5 GiB`, `12.5%`. */
export function formatValue(value: number, unit: Unit = 'none'): string {
  return Number.isFinite(value) ? FORMATS[unit](value) : String(value);
}
