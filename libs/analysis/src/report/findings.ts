import type { Finding, LocalText } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Release } from '../changes/releases';
import { clock, iso, nameOf, shorten } from './wording';

const PODS_NAMED = 3;

function rolloutOf({ newPods }: Release): LocalText {
  if (!newPods) return { en: '', zh: '' };
  if (!newPods.length) return { en: ' No new pod has reported metrics since.', zh: '此后没有新的 Pod 上报指标。' };
  const pods = newPods.slice(0, PODS_NAMED).join(', ') + (newPods.length > PODS_NAMED ? ', …' : '');
  return { en: ` New pods since: ${pods}.`, zh: `此后新增的 Pod：${pods}。` };
}

/** The findings that the report refers to, numbered in the order in which it does. */
export class Findings {
  private readonly cited = new Map<unknown, Finding>();

  get all(): Finding[] {
    return [...this.cited.values()];
  }

  ofAnomaly({ entity, pod, signal, onset, describe }: Anomaly): Finding {
    // The ranking copies an anomaly to reweigh it, and the copies share this function.
    return this.cite(describe, () => ({ entity, pod, signal, since: iso(onset), ...describe() }));
  }

  ofRelease(release: Release): Finding {
    const { change, entity, time, source } = release;
    const [rollout, detail] = [rolloutOf(release), shorten(change.description, 200)];
    const text = {
      en: `${nameOf(entity)}: ${change.kind} at ${clock(time)}${detail && ` (${detail})`}.${rollout.en}`,
      zh: `${nameOf(entity)}：${clock(time)} 发生变更 ${change.kind}${detail && `（${detail}）`}。${rollout.zh}`,
    };
    return this.cite(release, () => ({ kind: 'change', entity, signal: change.kind, text, since: iso(time), source }));
  }

  private cite(key: unknown, describe: () => Omit<Finding, 'id'>): Finding {
    const finding = this.cited.get(key) ?? { id: `f${this.cited.size + 1}`, ...describe() };
    this.cited.set(key, finding);
    return finding;
  }
}
