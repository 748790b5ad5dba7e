/**
 * "None of these" competes as a suspect with this score. It is what one clear anomaly that explains nothing else
 * earns: healthy systems produce those, and seldom more.
 */
const NO_CAUSE = 0.55;
/** A suspect with twice another's score is eight times as likely. */
const SHARPNESS = 3;
/** Only the closest rivals count, or a large system's background noise would add up to a doubt. */
const RIVALS = 3;
/** A cause is named when it is likelier than everything else together. */
export const CONFIDENT = 0.5;

/** From scores, the highest first, to shares of belief. */
export function confidences(scores: number[]): number[] {
  const odds = scores.map((score) => (score / NO_CAUSE) ** SHARPNESS);
  const total = odds.slice(0, RIVALS + 1).reduce((sum, value) => sum + value, 1);
  return odds.map((value) => Math.round((value / total) * 1000) / 1000);
}
