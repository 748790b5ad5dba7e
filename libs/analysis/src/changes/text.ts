import type { Description } from '../anomaly';
import { nameOf, shorten } from '../wording';
import { compound, moment, wordsFrom } from '../words/phrase';
import type { Release } from './releases';

const say = wordsFrom({
  'change.made': { en: '{name}: {kind} at {time}.', zh: '{name}：{time} 发生变更 {kind}。' },
  'change.described': {
    en: '{name}: {kind} at {time} ({description}).',
    zh: '{name}：{time} 发生变更 {kind}（{description}）。',
  },
  'change.new_pods': { en: 'New pods since: {pods}.', zh: '此后新增的 Pod：{pods}。' },
  'change.no_pods': { en: 'No new pod has reported metrics since.', zh: '此后没有新的 Pod 上报指标。' },
});

export function describeRelease({ change, entity, time, source, newPods }: Release): Description {
  const description = shorten(change.description, 200);
  const params = { name: nameOf(entity), kind: change.kind, time: moment(time), description };
  const text = compound(
    say(description ? 'change.described' : 'change.made', params),
    newPods && say(newPods.length ? 'change.new_pods' : 'change.no_pods', { pods: newPods }),
  );
  return { kind: 'change', text, source };
}
