import type { Description } from '../anomaly';
import type { Fact } from '../causes/fact';
import { nameOf, shorten } from '../wording';
import { compound, moment } from '../words/phrase';
import type { Release } from './release';
import { say } from './words';

const MAX_COMMITS = 5;

export function describeRelease({ change, entity, time, source, newPods }: Release): Description {
  const description = shorten(change.description, 200);
  const params = { name: nameOf(entity), kind: change.kind, time: moment(time), description };
  const text = compound(
    say(description ? 'change.described' : 'change.made', params),
    newPods && say(newPods.length ? 'change.new_pods' : 'change.no_pods', { pods: newPods }),
  );
  return { kind: 'change', text, source, ...(change.link && { link: change.link }) };
}

/** The comparison with the last good deployment, and if asked its newest commits. */
export function commitFacts({ change: { commits }, entity, source }: Release, oneByOne: boolean): Fact[] {
  if (!commits) return [];
  const name = nameOf(entity);
  const { total, link, items } = commits;
  const each = items.slice(0, oneByOne ? MAX_COMMITS : 0).map(({ sha, title, author, link: own }) => ({
    text: say('change.commit', { name, sha: sha.slice(0, 7), title, author }),
    link: own,
  }));
  const whole = { text: say('change.commits', { name, total, link: link ?? '' }), link };
  return [whole, ...each].map((fact) => ({ ...fact, kind: 'change', source }));
}
