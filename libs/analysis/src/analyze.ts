import type { Analysis, Finding, Suspect } from '@inquest/contracts';
import type { AnalysisInput } from './telemetry';
import { formatValue } from './units';

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** Ranks services by the largest rise among their metrics, from the first half of the data to the time of the alert. */
export function analyze(input: AnalysisInput): Analysis {
  const rises: { finding: Finding; factor: number }[] = [];
  input.telemetry.forEach(({ metrics = [] }, source) => {
    for (const { name, labels, times, values, query, link } of metrics) {
      const service = labels.server ?? labels.service;
      const before = values.slice(0, values.length >> 1);
      const after = values.filter((_, index) => times[index]! >= Math.min(input.noticedAt, times.at(-1)!));
      const [normal, now, high] = [median(before), median(after), Math.max(...before)];
      if (!service || !(now > 2 * high && normal > 0)) continue;
      const [from, to] = [formatValue(normal), formatValue(now)];
      const finding: Finding = {
        id: `f${rises.length + 1}`,
        kind: 'metric',
        entity: { kind: 'service', name: service, labels: {} },
        signal: name,
        text: {
          en: `${name} of ${service} rose from ${from} to ${to}.`,
          zh: `${service} 的 ${name} 从 ${from} 升至 ${to}。`,
        },
        since: null,
        direction: 'up',
        normal,
        now,
        chart: { unit: 'none', times, values, normalBand: { low: Math.min(...before), high } },
        source,
        query,
        link,
      };
      rises.push({ finding, factor: now / high });
    }
  });
  const top = rises.sort((a, b) => b.factor - a.factor).slice(0, 30);
  const suspects = new Map<string, Suspect>();
  for (const { finding, factor } of top) {
    const { entity, id, text } = finding;
    const known = suspects.get(entity.name);
    if (known) known.findingIds.push(id);
    else {
      const confidence = 1 - 2 / factor;
      const path = [entity.name];
      suspects.set(entity.name, { ...entity, confidence, fault: 'behaviour', reason: text, path, findingIds: [id] });
    }
  }
  return {
    verdict: (top[0]?.factor ?? 0) > 4 ? 'root_cause' : 'inconclusive',
    onset: null,
    suspects: [...suspects.values()],
    ruledOut: [],
    findings: top.map(({ finding }) => finding),
    edges: [],
    changes: input.telemetry.flatMap(({ changes = [] }) => changes),
    gaps: input.telemetry.flatMap(({ gaps = [] }) => gaps),
  };
}
