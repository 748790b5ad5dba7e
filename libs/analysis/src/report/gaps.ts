import type { LocalText } from '@inquest/contracts';
import type { AnalysisInput } from '../telemetry';
import { MINUTE } from '../window';
import { clock } from './wording';

const SIGNALS = {
  metrics: { en: 'metrics', zh: '指标' },
  spans: { en: 'traces', zh: '链路' },
  logs: { en: 'logs', zh: '日志' },
};
/** Metrics that end this long before the trouble was noticed cannot show it. */
const STALE = 10 * MINUTE;

/** What the analysis could not see, so that a reader does not take silence for health. */
export function gapsOf({ telemetry, noticedAt, until }: AnalysisInput): LocalText[] {
  const gaps = telemetry.flatMap(({ gaps = [] }) => gaps);
  for (const signal of telemetry.flatMap(({ truncated = [] }) => truncated)) {
    gaps.push({
      en: `Only part of the ${SIGNALS[signal].en} was returned, so what is missing from them proves nothing.`,
      zh: `只返回了部分${SIGNALS[signal].zh}，因此其中缺失的内容不能作为依据。`,
    });
  }
  if (!telemetry.some(({ metrics, spans, logs }) => metrics?.length || spans?.length || logs?.length)) {
    gaps.push({ en: 'There were no metrics, traces or logs to analyse.', zh: '没有可供分析的指标、链路或日志。' });
  }
  let [first, last] = [Infinity, -Infinity];
  for (const { times } of telemetry.flatMap(({ metrics = [] }) => metrics)) {
    first = Math.min(first, times[0] ?? first);
    last = Math.max(last, times.at(-1) ?? last);
  }
  if (first <= last && (last < noticedAt - STALE || first > (until ?? noticedAt))) {
    gaps.push({
      en: `The metrics do not cover the time in question, ${clock(noticedAt)}.`,
      zh: `指标没有覆盖所询问的时间（${clock(noticedAt)}）。`,
    });
  }
  return [...new Map(gaps.map((gap) => [gap.en, gap])).values()];
}
