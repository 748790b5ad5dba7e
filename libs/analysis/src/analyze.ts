import type { Analysis } from '@inquest/contracts';
import { investigate } from './investigate';
import { report } from './report/analysis';
import { blindSpotOf, gapsOf } from './report/gaps';
import { say } from './report/words';
import type { AnyInput } from './telemetry';
import { textOf } from './words/phrase';

/** From an alert and whatever telemetry exists to findings, ranked suspects and a verdict. See docs/engine.md. */
export function analyze(input: AnyInput): Analysis {
  const investigation = investigate(input);
  const { evidence, judgements } = investigation;
  const analysis = report(investigation);
  if (analysis.verdict === 'root_cause') {
    // Nothing else can bear on a date or a full disk, so what else was not read is no gap.
    const source = judgements[0]?.cause.alone ? judgements[0].cause.facts[0]?.source : undefined;
    return { ...analysis, gaps: source === undefined ? gapsOf(input) : (input.telemetry[source]?.gaps ?? []) };
  }
  const [own] = evidence.own;
  const isCovered = evidence.signals.some(({ times }) => (times.at(-1) ?? 0) >= input.noticedAt);
  const unconfirmed =
    own && isCovered && !evidence.trouble.confirmed ? [textOf(say('gap.unconfirmed', { name: own.name }))] : [];
  return { ...analysis, gaps: [...unconfirmed, ...gapsOf(input), ...blindSpotOf(input, evidence)] };
}
