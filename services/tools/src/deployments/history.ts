import type { Change, Commits, LocalText } from '@inquest/contracts';
import type { Window } from '../tool/window';
import { type Deployment, type Forge, PAGE_SIZE, type Progress } from './forge';
import type { Repository } from './settings';

const MAX_PAGES = 5;
/** At most this many deployments of a repository are read: those nearest in time to the onset. */
const MAX_DEPLOYMENTS = 10;
/** How many earlier deployments are checked to find the last one that succeeded. */
const MAX_LOOK_BACK = 10;
const MAX_COMMITS = 20;
const MAX_TITLE = 200;

export interface History {
  changes: Change[];
  gaps: LocalText[];
}

export const shortSha = (sha: string): string => sha.slice(0, 7);

function leftOut(path: string): LocalText {
  return {
    en: `${path} has more deployments than are read, so some may be missing.`,
    zh: `${path} 的部署数量超过读取上限，可能有遗漏。`,
  };
}

/** Lists deployments far enough back to include what was running before the window. */
async function listBack(forge: Forge, path: string, from: number): Promise<{ all: Deployment[]; whole: boolean }> {
  const all: Deployment[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const found = await forge.deployments(path, page);
    all.push(...found);
    const earlier = all.filter(({ createdAt }) => createdAt < from);
    if (found.length < PAGE_SIZE || earlier.length >= MAX_LOOK_BACK) return { all, whole: true };
  }
  return { all, whole: false };
}

async function lastGoodOf(earlier: Deployment[]): Promise<Deployment | undefined> {
  for (const deployment of earlier.slice(0, MAX_LOOK_BACK)) {
    if ((await deployment.progress()).state === 'succeeded') return deployment;
  }
  return undefined;
}

function describe(path: string, { sha, ref }: Deployment, { state }: Progress, previous?: Deployment): string {
  const versions = [previous?.sha ?? [], sha].flat().map(shortSha).join(' → ');
  const notes = [sha.startsWith(ref) ? [] : ref, state === 'succeeded' ? [] : state].flat();
  return `${path} ${versions}${notes.length ? ` (${notes.join(', ')})` : ''}`;
}

function abridged({ items, ...rest }: Commits): Commits {
  const firstLine = (message: string): string => [...message.replace(/\r?\n[^]*/, '')].slice(0, MAX_TITLE).join('');
  return { ...rest, items: items.slice(0, MAX_COMMITS).map((item) => ({ ...item, title: firstLine(item.title) })) };
}

/** Lists a repository's deployments that began in the window, each with the commits since the last successful one. */
export async function historyOf(forge: Forge, { path, services }: Repository, window: Window): Promise<History> {
  const { from, to, pivot } = window;
  const { all, whole } = await listBack(forge, path, from);
  // A deployment that waited for approval may have been created long before it began.
  const recent = all.filter(({ createdAt, updatedAt }) => createdAt <= to && updatedAt >= from);
  const nearest = recent.toSorted((a, b) => Math.abs(a.createdAt - pivot) - Math.abs(b.createdAt - pivot));
  const gaps = whole && recent.length <= MAX_DEPLOYMENTS ? [] : [leftOut(path)];

  const withoutCommits = ({ message }: Error): undefined => {
    gaps.push({
      en: `The commits of a deployment of ${path} could not be read: ${message}`,
      zh: `无法读取 ${path} 某次部署的提交：${message}`,
    });
  };
  const changesOf = async (deployment: Deployment): Promise<Change[]> => {
    const progress = await deployment.progress();
    const { state, startedAt, link } = progress;
    if (state === 'waiting' || startedAt < from || startedAt > to) return [];
    const previous = await lastGoodOf(all.slice(all.indexOf(deployment) + 1));
    const commits =
      previous && previous.sha !== deployment.sha
        ? await forge.compare(path, previous.sha, deployment.sha).catch(withoutCommits)
        : undefined;
    return services.map((service) => ({
      time: new Date(startedAt).toISOString(),
      service,
      kind: 'deployment',
      description: describe(path, deployment, progress, previous),
      link: link ?? commits?.link,
      ...(commits?.total && { commits: abridged(commits) }),
    }));
  };
  const changes = await Promise.all(nearest.slice(0, MAX_DEPLOYMENTS).map(changesOf));
  return { changes: changes.flat(), gaps };
}
