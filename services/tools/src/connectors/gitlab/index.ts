import { z } from 'zod';
import type { QueryParameters } from '@inquest/egress';
import { forgeConnector } from '../../deployments/connector';
import { type Forge, instant, PAGE_SIZE, type Progress, sha, webLink } from '../../deployments/forge';
import type { Settings } from '../../deployments/settings';
import type { ConnectionContext } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';

const deployment = z.object({
  sha,
  ref: z.string(),
  status: z.string(),
  created_at: instant,
  updated_at: instant,
  /** The deployment's job. A deployment that was recorded through the API has none. */
  deployable: z.object({ started_at: instant.nullish(), web_url: webLink }).nullish(),
});
const comparisonReply = z.object({
  web_url: webLink,
  commits: z.array(z.object({ id: sha, title: z.string(), author_name: z.string(), web_url: webLink })),
});

const STATES: Record<string, Progress['state']> = { running: 'running', success: 'succeeded', failed: 'failed' };

/** A deployment is created with its pipeline, which may be long before its job starts. */
function progressOf({ status, created_at, deployable }: z.infer<typeof deployment>): Progress {
  const wasCutShort = status === 'canceled' && Boolean(deployable?.started_at);
  return {
    state: wasCutShort ? 'failed' : (STATES[status] ?? 'waiting'),
    startedAt: deployable?.started_at ?? created_at,
    link: deployable?.web_url,
  };
}

function forgeOf({ http, settings: { environment } }: ConnectionContext<Settings>): Forge {
  const get = async <Reply>(
    shape: z.ZodType<Reply>,
    project: string,
    path: string,
    query: QueryParameters,
  ): Promise<Reply> =>
    shaped(shape, await http.json(`/api/v4/projects/${encodeURIComponent(project)}/${path}`, { query }), 'GitLab');
  return {
    title: 'GitLab',
    async deployments(project, page) {
      const query = { environment, order_by: 'id', sort: 'desc', page, per_page: PAGE_SIZE };
      return (await get(z.array(deployment), project, 'deployments', query)).map((one) => ({
        sha: one.sha,
        ref: one.ref,
        createdAt: one.created_at,
        updatedAt: one.updated_at,
        progress: async () => progressOf(one),
      }));
    },
    async compare(project, from, to) {
      const { commits, web_url } = await get(comparisonReply, project, 'repository/compare', { from, to });
      const items = commits
        .toReversed()
        .map(({ id, title, author_name: author, web_url: link }) => ({ sha: id, title, author, link }));
      return { total: items.length, link: web_url, items };
    },
  };
}

export const gitlab = forgeConnector(forgeOf);
