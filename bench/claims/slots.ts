import { formatValue } from '@inquest/analysis';
import type { Finding, Language, Unit } from '@inquest/contracts';
import type { Random } from '@inquest/testing';

/** A true filling, with the false ones that could take its place. */
export interface Slot {
  text: string;
  service?: string;
  number?: string;
  unit?: string;
  time?: string;
}

export type Slots = Record<string, Slot | undefined>;

const MEASURES: [pattern: RegExp, en: string[], zh: string[]][] = [
  [/: latency of its outgoing/, ['outbound latency'], ['对外调用延迟']],
  [/: the time lost between/, ['client-to-server delay', 'network latency'], ['网络耗时']],
  [/: latency \(/, ['latency', 'response time'], ['延迟', '响应时间', '时延']],
  [/: CPU use \(/, ['CPU usage', 'CPU consumption'], ['CPU 使用量', 'CPU 占用']],
  [/: memory use \(/, ['memory usage', 'memory consumption'], ['内存占用', '内存使用量']],
  [/: the success rate \(/, ['success rate', 'request success rate'], ['成功率', '请求成功率']],
  [/: errors \(/, ['error rate'], ['错误率']],
  [/: traffic \(/, ['traffic', 'request volume'], ['流量', '请求量']],
];
const MULTIPLES = [
  { factor: 2, en: 'roughly doubled', zh: '大约翻了一倍' },
  { factor: 3, en: 'roughly tripled', zh: '变成原来的三倍左右' },
  { factor: 4, en: 'roughly quadrupled', zh: '变成原来的四倍左右' },
  { factor: 10, en: 'grew about tenfold', zh: '变成原来的十倍左右' },
];
const WRONG_UNITS: Record<string, string> = {
  µs: 'ms',
  ms: 's',
  s: 'ms',
  min: 's',
  seconds: 'minutes',
  milliseconds: 'seconds',
  秒: '毫秒',
  毫秒: '秒',
  KiB: 'MiB',
  MiB: 'GiB',
  GiB: 'MiB',
  MB: 'GB',
  GB: 'MB',
  '%': ' ms',
  cores: 'GiB',
  millicores: 'cores',
  毫核: '核',
};
const MINUTE = 60_000;

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** The same amount in a unit that the finding does not use. */
function converted(value: number, unit: Unit, language: Language): string {
  const say = (amount: number, en: string, zh = en): string => `${rounded(amount, 3)} ${{ en, zh }[language]}`;
  if (unit === 'milliseconds') return converted(value / 1000, 'seconds', language);
  if (unit === 'seconds') {
    return value >= 0.1 && value < 1 ? say(value, 'seconds', '秒') : say(value * 1000, 'milliseconds', '毫秒');
  }
  if (unit === 'bytes') return value >= 1e8 ? say(value / 1e9, 'GB') : say(value / 1e6, 'MB');
  if (unit === 'cores') return say(value * 1000, 'millicores', '毫核');
  return formatValue(value, unit);
}

function figure(value: number, write: (value: number) => string, random: Random, ceiling = Infinity): Slot {
  const text = write(value);
  if (!value) return { text };
  const wrong = value * random.pick([0.2, 0.4, 0.6, 1.6, 2.5, 5].filter((by) => by < 1 || value * by <= ceiling));
  const [, amount, symbol = ''] = /^([\d.,]+ ?)(.*)$/.exec(text) ?? [];
  const other = WRONG_UNITS[symbol];
  return { text, number: write(wrong) === text ? undefined : write(wrong), unit: other && `${amount}${other}` };
}

function figures({ normal, now, unit = 'none' }: Finding, language: Language, random: Random): Slots {
  if (normal === undefined || now === undefined) return {};
  const whole = unit === 'ratio' ? 1 : unit === 'percent' ? 100 : undefined;
  const exact = (value: number): string => formatValue(value, unit);
  const rough = (value: number): string =>
    exact(value).replace(/^[\d.,]+/, (amount) => String(rounded(Number(amount.replaceAll(',', '')), 2)));
  const twoDigits = (value: number): string => String(rounded(value, 2));
  const slots: Slots = {};
  for (const [name, value] of Object.entries({ from: normal, to: now })) {
    slots[name] = figure(value, exact, random, whole);
    // The rounded values are used only if they still differ.
    if (rough(normal) !== rough(now)) slots[`${name}Rough`] = figure(value, rough, random, whole);
    slots[`${name}Other`] = figure(value, (amount) => converted(amount, unit, language), random, whole);
  }
  if (whole) slots.points = figure((Math.abs(now - normal) * 100) / whole, twoDigits, random, 100);
  if (normal <= 0) return slots;
  const factor = now / normal;
  if (factor >= 2) slots.factor = figure(factor, twoDigits, random);
  // A percentage of a percentage could be read as points.
  if (!whole && factor < 5) {
    slots.changePercent = figure(Math.abs(factor - 1) * 100, (value) => `${twoDigits(value)}%`, random);
  }
  const multiple = MULTIPLES.find((candidate) => Math.abs(factor / candidate.factor - 1) < 0.08);
  if (multiple) {
    const far = MULTIPLES.filter((other) => Math.abs(Math.log(other.factor / factor)) > Math.log(1.6));
    slots.multiplied = { text: multiple[language], number: random.pick(far)[language] };
  }
  return slots;
}

function times({ since, text }: Finding, random: Random): Slots {
  if (!since) return {};
  const at = Date.parse(since);
  const slot = (write: (clock: string) => string, signs = [-1, 1]): Slot => {
    const say = (time: number): string => write(new Date(time).toISOString().slice(11, 19));
    return { text: say(at), time: say(at + random.pick(signs) * random.pick([4, 5, 7, 12, 25, 60]) * MINUTE) };
  };
  return {
    time: slot((clock) => clock),
    minute: slot((clock) => clock.slice(0, 5)),
    spoken: slot((clock) => `${Number(clock.slice(0, 2))}点${clock.slice(3, 5)}分`),
    // A claim of "since" stays true for a later time, so only an earlier time makes it false.
    since: text.en.includes(', until ') ? undefined : slot((clock) => clock, [-1]),
  };
}

/** A slot is missing where the finding has nothing true to put in it. `otherService` is a service that it does not name. */
export function slotsOf(finding: Finding, otherService: string, language: Language, random: Random): Slots {
  const { entity, pod, signal, kind, examples } = finding;
  const said = finding.text.en;
  const plain = (text?: string): Slot | undefined => (text ? { text } : undefined);
  const count = (digits?: string): Slot | undefined =>
    digits ? figure(Number(digits), (value) => String(Math.round(value)), random) : undefined;
  const [, caller, callee] = /^(\S+) → ([^\s,]+?)(?:[,:] )/.exec(said) ?? [];
  const [, hits, trials] = /in (\d+) of (\d+) .*?spans/.exec(said) ?? [];
  const measure = MEASURES.find(([pattern]) => pattern.test(said));
  return {
    service: { text: callee ?? entity.name, service: otherService },
    caller: caller ? { text: caller, service: otherService } : undefined,
    pod: caller ? undefined : plain(pod),
    measure: kind === 'metric' ? plain(measure && random.pick(measure[language === 'en' ? 1 : 2])) : undefined,
    operation: plain(signal),
    pattern: plain(/the (?:error|log line) "([^"]+)" (?:is|has) /.exec(said)?.[1]),
    line: plain(examples?.find((line) => line.length <= 240 && !/[`\n]/.test(line))),
    count: count(/mean of (\d+) spans/.exec(said)?.[1]),
    hits: count(hits),
    trials: count(trials),
    ...figures(finding, language, random),
    ...times(finding, random),
  };
}
