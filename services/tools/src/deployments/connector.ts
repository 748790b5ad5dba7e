import { z } from 'zod';
import type { Change, LocalText } from '@inquest/contracts';
import { EgressError } from '@inquest/egress';
import { type ConnectionContext, type Connector, tool, type ToolContext, type ToolResult } from '../tool/connector';
import { windowOf } from '../tool/window';
import type { Forge } from './forge';
import { type History, historyOf, shortSha } from './history';
import { repositoriesOf, settings, type Settings } from './settings';

/** GitHub and GitLab both answer 404 for a private repository that the token may not read. */
function problemOf(path: string, error: unknown): string {
  if (error instanceof EgressError && error.reply?.status === 404) {
    return `${path} was not found. Check its name, the address, and that the token may read it.`;
  }
  return `${path}: ${(error as Error).message}`;
}

function linesOf({ time, service, description, commits }: Change): string[] {
  const listed = (commits?.items ?? []).map(({ sha, title, author }) => `  ${shortSha(sha)} ${title} (${author})`);
  return [`${time} ${service}: ${description}`, ...listed];
}

async function survey(
  forge: Forge,
  { settings: given, subject }: ToolContext<Settings>,
  days?: number,
): Promise<ToolResult> {
  const usual = windowOf(subject);
  const window = days ? { ...usual, from: usual.to - days * 86_400_000 } : usual;
  const repositories = repositoriesOf(given);
  const paths = repositories.map(({ path }) => path).join(', ');
  const provenance = { query: `Deployments of ${paths} to ${given.environment}`, from: window.from, to: window.to };
  const problems: string[] = [];
  const histories = await Promise.all(
    repositories.map((repository) =>
      historyOf(forge, repository, window).catch((error: unknown): History => {
        problems.push(problemOf(repository.path, error));
        return { changes: [], gaps: [] };
      }),
    ),
  );
  const changes = histories.flatMap((history) => history.changes).sort((a, b) => b.time.localeCompare(a.time));
  const unread = (problem: string): LocalText => ({
    en: `Some deployments could not be read. ${problem}`,
    zh: `部分部署记录无法读取。${problem}`,
  });
  const gaps = [...histories.flatMap((history) => history.gaps), ...problems.map(unread)];
  const notes = gaps.map(({ en }) => en);
  if (!changes.length && problems.length) throw new Error(problems.join(' '));
  if (!changes.length) {
    return { ...provenance, status: 'empty', note: ['No deployment began in this period.', ...notes].join(' ') };
  }
  const excerpt = [...notes, ...changes.flatMap(linesOf)].join('\n');
  return { ...provenance, link: changes[0]?.link, status: 'ok', excerpt, telemetry: { changes, gaps } };
}

/** Reads each repository's deployments, and its commits too, which need a permission of their own. */
async function test(forge: Forge, given: Settings): Promise<string> {
  const repositories = repositoriesOf(given);
  const neverDeployed = await Promise.all(
    repositories.map(async ({ path }) => {
      try {
        const [latest] = await forge.deployments(path, 1);
        if (latest) await forge.compare(path, latest.sha, latest.sha);
        return latest ? [] : [path];
      } catch (error) {
        throw new Error(problemOf(path, error), { cause: error });
      }
    }),
  );
  const missing = neverDeployed.flat().join(', ');
  return missing
    ? `${forge.title} answered, but has no deployment of ${missing} to ${given.environment}. Check the environment.`
    : `${forge.title} answered, and the deployments and commits can be read.`;
}

export function forgeConnector(forgeOf: (context: ConnectionContext<Settings>) => Forge): Connector<Settings> {
  return {
    settings,
    tools: {
      survey_deployments: tool({
        description:
          'Lists the deployments of the time being diagnosed, each with the commits since the last good one.',
        arguments: z.object({}),
        stages: ['opening', 'recovery'],
        run: (_args, context: ToolContext<Settings>) => survey(forgeOf(context), context),
      }),
      earlier_deployments: tool({
        description: 'Lists the last deployments of the days before the trouble, with their commits.',
        arguments: z.strictObject({ days: z.int().min(1).max(30) }),
        run: ({ days }, context: ToolContext<Settings>) => survey(forgeOf(context), context, days),
      }),
    },
    test: (context) => test(forgeOf(context), context.settings),
  };
}
