import { type LocalServer, serveLocally } from '../local-server';

export interface ForgeDeployment {
  sha: string;
  environment: string;
  createdAt: number;
  /** A deployment without this is waiting for approval. */
  startedAt?: number;
  failed?: boolean;
}

/** One private repository with a straight history. Both lists have the oldest first. */
export interface ForgeRepository {
  path: string;
  token: string;
  commits: { sha: string; message: string; author: string; time: number }[];
  deployments: ForgeDeployment[];
}

type Route = (path: string, query: URLSearchParams) => unknown;

const iso = (time: number): string => new Date(time).toISOString();

function pageOf<Item>(items: Item[], query: URLSearchParams, usual: number): Item[] {
  const size = Math.min(100, Number(query.get('per_page') ?? usual));
  const start = (Number(query.get('page') ?? 1) - 1) * size;
  return items.slice(start, start + size);
}

function deployedTo({ deployments }: ForgeRepository, query: URLSearchParams): (ForgeDeployment & { id: number })[] {
  return deployments
    .map((deployment, index) => ({ ...deployment, id: index + 1 }))
    .filter(({ environment }) => environment === (query.get('environment') ?? environment));
}

function between({ commits }: ForgeRepository, ...ends: unknown[]): ForgeRepository['commits'] | undefined {
  const [from = -1, to = -1] = ends.map((end) => commits.findIndex(({ sha }) => sha === end));
  return from < 0 || to < 0 ? undefined : commits.slice(from + 1, to + 1);
}

const datesOf = ({ createdAt, startedAt = createdAt }: ForgeDeployment): object => ({
  created_at: iso(createdAt),
  updated_at: iso(startedAt),
});

/** A wrong token gets 401. With none, a private repository does not exist. */
function serve({ token }: ForgeRepository, prefix: string, route: Route): Promise<LocalServer> {
  return serveLocally(({ url = '', headers: { authorization } }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://forge');
    response.setHeader('content-type', 'application/json');
    if (authorization && authorization !== `Bearer ${token}`)
      return response.writeHead(401).end('{"message":"Bad credentials"}');
    const reply = authorization && pathname.startsWith(prefix) && route(pathname.slice(prefix.length), searchParams);
    return reply ? response.end(JSON.stringify(reply)) : response.writeHead(404).end('{"message":"Not Found"}');
  });
}

/** GitHub's REST API for deployments, their statuses and comparisons. */
export function startGitHub(repository: ForgeRepository): Promise<LocalServer> {
  const web = `https://github.example.com/${repository.path}`;
  const statusesOf = (id: number): object[] | undefined => {
    const deployment = repository.deployments[id - 1];
    if (!deployment) return undefined;
    const { createdAt, startedAt, failed } = deployment;
    const status = (state: string, time: number): object => ({
      state,
      created_at: iso(time),
      log_url: `${web}/actions/runs/${id}`,
    });
    const run = startedAt
      ? [status(failed ? 'failure' : 'success', startedAt + 1000), status('in_progress', startedAt)]
      : [];
    const successor = failed
      ? undefined
      : repository.deployments.slice(id).find((later) => later.startedAt && !later.failed);
    return [...(successor ? [status('inactive', successor.createdAt)] : []), ...run, status('waiting', createdAt)];
  };
  return serve(repository, `/repos/${repository.path}/`, (path, query) => {
    if (path === 'deployments') {
      const page = pageOf(deployedTo(repository, query).reverse(), query, 30);
      return page.map((one) => ({ id: one.id, sha: one.sha, ref: 'main', ...datesOf(one) }));
    }
    const [, id] = /^deployments\/(\d+)\/statuses$/.exec(path) ?? [];
    if (id) return statusesOf(Number(id));
    const [, from, to] = /^compare\/(\w+)\.\.\.(\w+)$/.exec(path) ?? [];
    const commits = between(repository, from, to)?.map(({ sha, message, author }) => ({
      sha,
      html_url: `${web}/commit/${sha}`,
      commit: { message, author: { name: author } },
    }));
    return commits && { html_url: `${web}/${path}`, total_commits: commits.length, commits: commits.slice(-250) };
  });
}

/** GitLab's REST API for deployments and comparisons. It lists the oldest first, unless asked otherwise. */
export function startGitLab(repository: ForgeRepository): Promise<LocalServer> {
  const web = `https://gitlab.example.com/${repository.path}/-`;
  return serve(repository, `/api/v4/projects/${encodeURIComponent(repository.path)}/`, (path, query) => {
    if (path === 'deployments') {
      const all = deployedTo(repository, query);
      return pageOf(query.get('sort') === 'desc' ? all.reverse() : all, query, 20).map((one) => ({
        id: one.id,
        sha: one.sha,
        ref: 'main',
        status: one.startedAt ? (one.failed ? 'failed' : 'success') : 'blocked',
        deployable: { started_at: one.startedAt ? iso(one.startedAt) : null, web_url: `${web}/jobs/${one.id}` },
        ...datesOf(one),
      }));
    }
    if (path !== 'repository/compare') return undefined;
    const commits = between(repository, query.get('from'), query.get('to'))?.map(({ sha, message, author, time }) => ({
      id: sha,
      title: message.split('\n')[0],
      author_name: author,
      created_at: iso(time),
      web_url: `${web}/commit/${sha}`,
    }));
    return commits && { commits, diffs: [], web_url: `${web}/compare/${query.get('from')}...${query.get('to')}` };
  });
}
