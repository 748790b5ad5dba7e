import type { Analysis } from '@inquest/contracts';
import { investigate, type Investigation } from './investigate';
import { report } from './report/analysis';
import { conditionOf } from './report/condition';
import { blindSpotOf, gapsOf } from './report/gaps';
import { withoutNeverCauses } from './report/never-cause';
import { foundNormal } from './report/normal';
import { say } from './report/words';
import type { AnyInput } from './telemetry';
import { type SystemModel, systemModelOf } from './report/system-model';
import { textOf } from './words/phrase';

export function analysisOf(input: AnyInput, investigation: Investigation): Analysis {
  const { observations, judgements } = investigation;
  const analysis = withoutNeverCauses({ ...report(investigation), gaps: [] }, observations.entities);
  const condition = analysis.excused ? undefined : conditionOf(investigation, analysis);
  if (analysis.verdict === 'root_cause') {
    // No other data can affect an expiry date or a full disk, so other unread data is not reported as a gap.
    const source = judgements[0]?.cause.alone ? judgements[0].cause.facts[0]?.source : undefined;
    const gaps = source === undefined ? gapsOf(input) : (input.telemetry[source]?.gaps ?? []);
    const named = judgements.find(({ cause }) => cause.code === analysis.suspects[0]?.cause);
    return { ...analysis, ...(condition && { condition }), gaps: [...gaps, ...(named?.cause.gaps ?? [])] };
  }
  const [own] = observations.own;
  const isCovered = observations.signals.some(({ times }) => (times.at(-1) ?? 0) >= input.noticedAt);
  const unconfirmed =
    own && isCovered && !condition && !observations.trouble.confirmed
      ? [textOf(say('gap.unconfirmed', { name: own.name }))]
      : [];
  const normal = analysis.excused ? [] : foundNormal(investigation, { ...analysis, condition });
  return {
    ...analysis,
    ...(condition && { condition }),
    ...(normal.length > 0 && { normal }),
    gaps: [...unconfirmed, ...gapsOf(input), ...blindSpotOf(input, observations)],
  };
}

/** From an alert and whatever telemetry exists to findings, ranked suspects and a verdict. See docs/how-it-works.md. */
export const analyze = (input: AnyInput): Analysis => analysisOf(input, investigate(input));

/** The same, and beside it the model of the system, which is too large to keep with each analysis. */
export function analyzeAndModel(input: AnyInput): { analysis: Analysis; model: SystemModel } {
  const investigation = investigate(input);
  return { analysis: analysisOf(input, investigation), model: systemModelOf(investigation.observations) };
}
