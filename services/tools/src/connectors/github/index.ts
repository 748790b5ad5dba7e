import { z } from 'zod';
import type { QueryParameters } from '@inquest/egress';
import { forgeConnector } from '../../deployments/connector';
import { type Forge, instant, PAGE_SIZE, type Progress, sha, webLink } from '../../deployments/forge';
import type { Settings } from '../../deployments/settings';
import type { ConnectionContext } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';

const deploymentsReply = z.array(
  z.object({ id: z.number(), sha, ref: z.string(), created_at: instant, updated_at: instant }),
);
const statusesReply = z.array(z.object({ state: z.string(), created_at: instant, log_url: webLink }));
const comparisonReply = z.object({
  html_url: webLink,
  total_commits: z.number(),
  commits: z.array(
    z.object({
      sha,
      html_url: webLink,
      commit: z.object({ message: z.string(), author: z.object({ name: z.string().optional() }).nullable() }),
    }),
  ),
});

/**
 * Works out a deployment's state from all its statuses. The latest is not enough: a success becomes `inactive` after
 * the next one.
 */
function progressOf(statuses: z.infer<typeof statusesReply>, createdAt: number): Progress {
  const timesOf = (...states: string[]): number[] =>
    statuses.filter(({ state }) => states.includes(state)).map(({ created_at }) => created_at);
  const running = timesOf('in_progress');
  const rest = {
    startedAt: running.length ? Math.min(...running) : createdAt,
    link: statuses.find(({ log_url }) => log_url)?.log_url,
  };
  if (timesOf('success').length) return { state: 'succeeded', ...rest };
  // A deployment that a reviewer rejects is marked as failed, although it never ran.
  const isRejected = timesOf('waiting').length > 0 && !running.length;
  if (timesOf('failure', 'error').length && !isRejected) return { state: 'failed', ...rest };
  return { state: running.length ? 'running' : 'waiting', ...rest };
}

function forgeOf({ http, settings: { environment } }: ConnectionContext<Settings>): Forge {
  const get = async <Reply>(shape: z.ZodType<Reply>, path: string, query?: QueryParameters): Promise<Reply> =>
    shaped(shape, await http.json(`/repos/${path}`, { query }), 'GitHub');
  return {
    title: 'GitHub',
    async deployments(repository, page) {
      const found = await get(deploymentsReply, `${repository}/deployments`, {
        environment,
        page,
        per_page: PAGE_SIZE,
      });
      return found.map(({ id, created_at: createdAt, updated_at: updatedAt, ...commit }) => {
        let progress: Promise<Progress> | undefined;
        const read = async (): Promise<Progress> =>
          progressOf(await get(statusesReply, `${repository}/deployments/${id}/statuses`), createdAt);
        return { ...commit, createdAt, updatedAt, progress: () => (progress ??= read()) };
      });
    },
    async compare(repository, from, to) {
      // Without paging, GitHub gives the newest 250 commits, oldest first.
      const reply = await get(comparisonReply, `${repository}/compare/${from}...${to}`);
      const items = reply.commits.map(({ sha: id, html_url: link, commit: { message, author } }) => ({
        sha: id,
        title: message,
        author: author?.name ?? '',
        link,
      }));
      return { total: reply.total_commits, link: reply.html_url, items: items.reverse() };
    },
  };
}

export const github = forgeConnector(forgeOf);
