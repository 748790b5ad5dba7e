import type { AlertInput } from '@inquest/contracts';
import type { Selector } from '../../promql/syntax';
import { leadingReads, leadingSelectors } from '../../promql/terms';
import type { AlertRule } from '../rule';
import { certificate } from './certificate';
import type { Recipe } from './clues';
import { consumerLag } from './consumer-lag';
import { crashLoop } from './crash-loop';
import { disk } from './disk';
import { errorBudget } from './error-budget';
import { replicaLag } from './replica-lag';
import { targetDown } from './target-down';

const RECIPES: Recipe[] = [certificate, disk, crashLoop, consumerLag, replicaLag, errorBudget, targetDown];

/** By the metrics that the expression reads. `up` counts only as the first, since it is often joined for its labels. */
export function recognise(
  alert: AlertInput | null,
  rule: AlertRule | null,
): { recipe: Recipe; read?: Selector } | null {
  if (!rule?.expanded) {
    const name = alert?.labels.alertname ?? alert?.name ?? '';
    const labels = Object.keys(alert?.labels ?? {});
    const recipe = RECIPES.find(
      ({ hint, pointers }) => hint.test(name) && labels.some((label) => pointers.test(label)),
    );
    return recipe ? { recipe } : null;
  }
  const classic = leadingReads(rule.expanded);
  for (const [position, read] of leadingSelectors(rule.expanded).entries()) {
    const recipe = RECIPES.find(
      (one) => one.reads(classic[position] ?? read) && (one !== targetDown || position === 0),
    );
    if (recipe) return { recipe, read };
  }
  return null;
}
