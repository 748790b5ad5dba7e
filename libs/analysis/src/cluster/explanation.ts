import type { LocalText } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import { command } from '../causes/command';
import { sentences } from '../wording';
import { textOf, worded, wordsFrom } from '../words/phrase';
import type { Root } from './chains';
import { rolloutBefore, showDifference } from './facts';
import { inNamespace, refOf, type Fault } from './fault';
import { FAULTS } from './words/faults';

const say = wordsFrom({
  'kubernetes.after_rollout': {
    en: 'Its latest rollout changed {differences}.',
    zh: '它最近一次发布更改了 {differences}。',
  },
  'kubernetes.victim': { en: 'Its trouble comes from {culprit}.', zh: '它的问题源于 {culprit}。' },
  'kubernetes.caller': {
    en: 'It depends on {culprit}, or on what that breaks.',
    zh: '它依赖 {culprit} 或受其影响的对象。',
  },
  'kubernetes.undo': {
    en: 'If revision {revision} brought this, go back to the one before.',
    zh: '如果问题由第 {revision} 个版本引入，请回滚到上一个版本。',
  },
});

/** A patch is JSON, which the shell leaves alone between single quotes. */
function commandOf({ kubectl, patch }: Fault): string | undefined {
  const json = patch && JSON.stringify(Object.entries(patch).map(([path, value]) => ({ op: 'add', path, value })));
  if (!json || json.includes("'")) return command('kubectl', ...kubectl);
  const start = command('kubectl', ...kubectl.map((word) => (word === 'edit' ? 'patch' : word)), '--type=json');
  return start && `${start} -p '${json}'`;
}

/** A fault in words: what it is, why, and what to do. */
export function explanationOf(root: Root, now: number): Pick<Cause, 'title' | 'reason' | 'advice'> {
  const { code, params, kubectl, workload } = root;
  const { title, reason, advice } = FAULTS[code];
  // A rollout is not mentioned when the thing to fix is another object.
  const rollout = kubectl.some((word) => /^(service|configmap|networkpolicy)\//.test(word))
    ? undefined
    : rolloutBefore(root, now);
  const steps = [{ text: textOf(worded(advice, params)), command: commandOf(root) }];
  if (rollout && workload && !kubectl.includes('undo')) {
    const undo = command('kubectl', ...inNamespace(workload, 'rollout', 'undo', refOf(workload)));
    steps.push({ text: textOf(say('kubernetes.undo', { revision: rollout.revision })), command: undo });
  }
  const own = worded(reason, params);
  // A reason may end in a quoted message, with no full stop.
  const ended = /[.!?]$/.test(own.en) ? own : { en: `${own.en}.`, zh: own.zh.replace(/。?$/, '。') };
  return {
    title: textOf(worded(title, params)),
    reason: sentences(
      ended,
      rollout && say('kubernetes.after_rollout', { differences: rollout.differences.map(showDifference) }),
    ),
    advice: steps,
  };
}

export const asVictim = ({ culprit }: Root): LocalText => textOf(say('kubernetes.victim', { culprit: culprit.name }));
export const asCaller = ({ culprit }: Root): LocalText => textOf(say('kubernetes.caller', { culprit: culprit.name }));
