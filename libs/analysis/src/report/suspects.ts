import type { Entity, LocalText, RuledOut, Suspect } from '@inquest/contracts';
import { type Anomaly, type Family, weightOf } from '../anomaly';
import { groupBy } from '../collections';
import type { Candidate, Context } from '../ranking/candidates';
import type { Judged } from '../ranking/explanations';
import { isSymptom } from '../ranking/symptom';
import type { Findings } from './findings';
import { clock, nameOf } from './wording';

type Fault = Suspect['fault'];

const FAULTS: Record<Family, Fault> = {
  latency: 'latency',
  errors: 'errors',
  cpu: 'cpu',
  memory: 'memory',
  saturation: 'capacity',
  traffic: 'capacity',
  down: 'down',
  behaviour: 'behaviour',
  other: 'behaviour',
};

const HEADLINES: Partial<Record<Fault, LocalText>> = {
  latency: { en: 'became slower', zh: '变慢' },
  errors: { en: 'began to fail', zh: '开始出错' },
  cpu: { en: 'is using far more CPU', zh: 'CPU 用量大幅上升' },
  memory: { en: 'is using far more memory', zh: '内存用量大幅上升' },
  capacity: { en: 'is under more load or short of a resource', zh: '负载上升或资源紧张' },
  down: { en: 'is down or restarting', zh: '已停止或正在重启' },
  behaviour: { en: 'behaves differently', zh: '行为发生变化' },
};

/** Evidence with under this share of the best one's weight adds nothing for a reader. */
const WORTH_CITING = 0.25;
/** A resource that ran short is why a service is slow, so it names the fault unless it is much the weaker sign. */
const RESOURCE_PREFERENCE = 0.6;
/** A service whose symptoms are this far accounted for is a victim. */
const VICTIM = 0.6;
const NAMES_LISTED = 4;

/** The best of each family first, and never two views of one signal. */
function worthCiting(evidence: Judged[], limit: number): Anomaly[] {
  const strong = evidence
    .filter(({ weight }) => weight >= WORTH_CITING * evidence[0]!.weight)
    .map(({ anomaly }) => anomaly);
  const firsts = (keyOf: (anomaly: Anomaly) => string): Anomaly[] =>
    [...groupBy(strong, keyOf).values()].map(([first]) => first!);
  const signalOf = ({ signal, family }: Anomaly): string => family + signal.replace(/\d+/g, '');
  return [...new Set([...firsts(({ family }) => family), ...firsts(signalOf)])].slice(0, limit);
}

export function leadOf({ evidence }: Candidate): Judged | undefined {
  const isResource = ({ anomaly, weight }: Judged): boolean =>
    ['cpu', 'memory', 'down'].includes(anomaly.family) && weight >= RESOURCE_PREFERENCE * evidence[0]!.weight;
  return evidence.find(isResource) ?? evidence[0];
}

/** Whether its release is a good part of the case against it. */
export const blamesRelease = ({ release, evidence }: Candidate): boolean =>
  release !== undefined && release.weight >= WORTH_CITING * (evidence[0]?.weight ?? 0);

function headlineOf(candidate: Candidate): LocalText {
  const { entity, release } = candidate;
  const name = nameOf(entity);
  const lead = leadOf(candidate);
  const what = lead && HEADLINES[FAULTS[lead.anomaly.family]]!;
  if (!release || !blamesRelease(candidate)) return { en: `${name} ${what!.en}.`, zh: `${name} ${what!.zh}。` };
  const at = clock(release.release.time);
  if (!what) {
    return {
      en: `${name} was changed at ${at}, close to the trouble, though its own signals show nothing.`,
      zh: `${name} 于 ${at} 发生变更，时间接近故障，但其自身的信号没有异常。`,
    };
  }
  const only = release.confined ? { en: ', on its new pods', zh: '，且出现在新 Pod 上' } : { en: '', zh: '' };
  return {
    en: `${name} ${what.en} after its change at ${at}${only.en}.`,
    zh: `${name} 在 ${at} 的变更之后${what.zh}${only.zh}。`,
  };
}

function reachText(victims: Entity[]): LocalText {
  if (!victims.length) return { en: '', zh: '' };
  const names = victims.slice(0, NAMES_LISTED).map(({ name }) => name);
  const more = victims.length - names.length;
  return {
    en: ` That would account for the trouble in ${names.join(', ')}${more ? ` and ${more} more` : ''}.`,
    zh: `这可以解释 ${names.join('、')}${more ? ` 等 ${victims.length} 个服务` : ' '}的异常。`,
  };
}

export function suspectOf(
  candidate: Candidate,
  confidence: number,
  citations: number,
  context: Context,
  findings: Findings,
): Suspect {
  const { entity, evidence, victims } = candidate;
  const lead = leadOf(candidate);
  const release = blamesRelease(candidate) ? candidate.release : undefined;
  const anomalies = new Set([...(lead ? [lead.anomaly] : []), ...worthCiting(evidence, citations)]);
  const cited = [...anomalies].map((anomaly) => findings.ofAnomaly(anomaly));
  if (release) cited.push(findings.ofRelease(release.release));
  const [headline, fact, reach] = [headlineOf(candidate), cited[0]!.text, reachText(victims)];
  return {
    ...entity,
    confidence,
    fault: release || !lead ? 'release' : FAULTS[lead.anomaly.family],
    reason: { en: `${headline.en} ${fact.en}${reach.en}`, zh: `${headline.zh}${fact.zh}${reach.zh}` },
    path: context.graph.path(entity, context.subject ?? entity).map(({ name }) => name),
    findingIds: [...new Set(cited.map(({ id }) => id))],
  };
}

/** The symptom that makes it a victim, if its best evidence is one that something else accounts for. */
export function sufferingOf({ evidence }: Candidate): Judged | undefined {
  const symptom = evidence.find(
    ({ anomaly, explained }) => isSymptom(anomaly) && explained >= VICTIM && weightOf(anomaly) >= evidence[0]!.weight,
  );
  return symptom && evidence[0]!.weight < VICTIM * weightOf(symptom.anomaly) ? symptom : undefined;
}

export function victimOf(entity: Entity, { anomaly, by }: Judged, { graph }: Context, findings: Findings): RuledOut {
  const cause = nameOf(by!.entity);
  const what = anomaly.family === 'latency' ? { en: 'is slow', zh: '变慢' } : { en: 'is failing', zh: '出错' };
  const known = graph.below(entity).has(by!.entity) || graph.machinesOf(entity).has(by!.entity);
  const link = known
    ? { en: 'which it depends on', zh: '它所依赖的' }
    : { en: 'which it seems to depend on', zh: '它可能依赖的' };
  const reason = {
    en: `${nameOf(entity)} ${what.en}, but the trouble in ${cause}, ${link.en}, accounts for that.`,
    zh: `${nameOf(entity)} ${what.zh}，但这可以由${link.zh} ${cause} 的异常来解释。`,
  };
  return { ...entity, reason, findingIds: [anomaly, by!].map((cited) => findings.ofAnomaly(cited).id) };
}

export function innocentRelease({ entity, release }: Candidate, cause: Entity, findings: Findings): RuledOut {
  const at = clock(release!.release.time);
  const reason = {
    en: `${nameOf(entity)} was changed at ${at}, but its signals show far less than those of ${nameOf(cause)}.`,
    zh: `${nameOf(entity)} 于 ${at} 发生过变更，但其信号的异常远弱于 ${nameOf(cause)}。`,
  };
  return { ...entity, reason, findingIds: [findings.ofRelease(release!.release).id] };
}
