import type { Event, Pod } from 'kubernetes-types/core/v1';
import { stringify } from 'yaml';
import { z } from 'zod';
import { EgressError } from '@inquest/egress';
import { redactDeep } from '@inquest/redaction';
import { toLogLine } from '../../logs/line';
import { searchResult } from '../../logs/summary';
import { tool, type Provenance, type ToolContext } from '../../tool/connector';
import { namespaceOf } from '../../tool/scope';
import {
  linkTo,
  list,
  namespacesFor,
  objectName,
  pagesOf,
  readLog,
  readObject,
  unlessMissing,
  type Settings,
} from './api';
import { eventOf } from './reduce/workloads';
import { pathOf, resourceNamed } from './resources';
import { describeEvent } from './survey/excerpt';
import { withoutEnvironment } from './without-environment';

type Context = ToolContext<Settings>;

const MAX_ROWS = 500;
const MAX_EVENTS = 10;
const LOG_LINES = 500;

const resource = z
  .string()
  .max(100)
  .describe('As kubectl names it, such as pods or deploy. Never secrets or configmaps');
const namespace = objectName.optional().describe("By default the alert's");

/** Picks the one namespace in which to look for a single object. */
const oneNamespace = (context: Context, given?: string): string =>
  namespacesFor(context, given ?? namespaceOf(context.subject))[0] ?? 'default';

function command(link: string, ...words: (string | false | undefined)[]): Provenance {
  return { query: ['kubectl', ...words].filter(Boolean).join(' '), link };
}

interface Table {
  metadata: { continue?: string };
  columnDefinitions?: { name: string }[];
  rows?: { cells: unknown[]; object: { metadata: { namespace?: string } } }[];
}

export const get = tool({
  description: 'Lists objects as they are now, in the columns of kubectl get -o wide.',
  arguments: z.object({
    resource,
    namespace,
    name: objectName.optional(),
    selector: z.string().max(1000).optional().describe('A label selector'),
  }),
  async run({ name, selector, ...args }, context: Context) {
    const kind = resourceNamed(args.resource);
    const places = kind.namespaced
      ? namespacesFor(context, args.namespace ?? namespaceOf(context.subject))
      : [undefined];
    const request = {
      query: { labelSelector: selector, fieldSelector: name && `metadata.name=${name}` },
      // The server renders the table, so no part of an object's spec comes back.
      headers: { accept: 'application/json;as=Table;g=meta.k8s.io;v=v1' },
    };
    const listings = await Promise.all(
      places.map((place) => pagesOf(context, pathOf(kind, place), request, (page: Table) => page.rows, MAX_ROWS)),
    );
    const where = kind.namespaced && (places.length === 1 && places[0] ? `-n ${places[0]}` : '-A');
    const provenance = command(
      linkTo(context, pathOf(kind, places.length === 1 ? places[0] : undefined), request.query),
      'get',
      kind.plural,
      name,
      where,
      selector && `-l '${selector.replaceAll("'", '')}'`,
      '-o wide',
    );
    const rows = listings.flatMap(({ items }) => items);
    if (!rows.length) return { ...provenance, status: 'empty', note: `No ${kind.plural} matched.` };
    const header = [
      ...(kind.namespaced ? ['Namespace'] : []),
      ...(listings[0]?.first.columnDefinitions ?? []).map((column) => column.name),
    ];
    const lines = [
      header,
      ...rows.map(({ cells, object }) => [...(kind.namespaced ? [object.metadata.namespace] : []), ...cells]),
    ];
    const truncated = listings.some(({ whole }) => !whole);
    return { ...provenance, status: 'ok', excerpt: lines.map((cells) => cells.join(' | ')).join('\n'), truncated };
  },
});

export const describe = tool({
  description: 'Gives one object as it is now, with its latest events, and without the values of its environment.',
  arguments: z.object({ resource, namespace, name: objectName }),
  async run({ name, ...args }, context: Context) {
    const kind = resourceNamed(args.resource);
    const place = kind.namespaced ? oneNamespace(context, args.namespace) : undefined;
    const provenance = command(
      linkTo(context, pathOf(kind, place, name)),
      'describe',
      kind.plural,
      name,
      place && `-n ${place}`,
    );
    const [object, events] = await Promise.all([
      readObject<{ status?: unknown }>(context, pathOf(kind, place, name)).catch(unlessMissing),
      list<Event>(context, 'events', place, {
        fieldSelector: `involvedObject.kind=${kind.kind},involvedObject.name=${name}`,
      }),
    ]);
    if (!object) return { ...provenance, status: 'empty', note: `There is no ${kind.kind} ${name}.` };
    const latest = events.items
      .map(eventOf)
      .sort((a, b) => b.last - a.last)
      .slice(0, MAX_EVENTS);
    // An excerpt shows only the start of the text, so events and status come before the spec.
    const { status, ...rest } = object;
    const shown = redactDeep(withoutEnvironment({ events: latest.map(describeEvent), status, ...rest }));
    return { ...provenance, status: 'ok', excerpt: stringify(shown, { lineWidth: 0 }) };
  },
});

/** Picks the container that kubectl would choose in a pod that has several. */
async function defaultContainer(context: Context, place: string, name: string): Promise<string | undefined> {
  const { metadata, spec } = await readObject<Pod>(context, pathOf(resourceNamed('pods'), place, name));
  return metadata?.annotations?.['kubectl.kubernetes.io/default-container'] ?? spec?.containers[0]?.name;
}

export const logs = tool({
  description: "Gives ten of a container's last lines. With previous, they are of the container that crashed.",
  arguments: z.object({
    namespace,
    pod: objectName,
    container: objectName.optional(),
    previous: z.boolean().optional(),
  }),
  async run({ pod, previous, ...args }, context: Context) {
    const place = oneNamespace(context, args.namespace);
    const provenance = command(
      linkTo(context, `${pathOf(resourceNamed('pods'), place, pod)}/log`, { container: args.container, previous }),
      'logs',
      pod,
      `-n ${place}`,
      args.container && `-c ${args.container}`,
      previous && '--previous',
    );
    try {
      const container = args.container ?? (await defaultContainer(context, place, pod));
      const rows = (await readLog(context, { namespace: place, pod, container, previous }, LOG_LINES))
        .split('\n')
        .filter(Boolean);
      const lines = rows.flatMap((row) => {
        const space = row.indexOf(' ');
        return toLogLine({ message: row.slice(space + 1) }, { time: Date.parse(row.slice(0, space)) }) ?? [];
      });
      return { ...provenance, ...searchResult(lines, { count: rows.length, exact: rows.length < LOG_LINES }) };
    } catch (error) {
      const said = (error instanceof EgressError && error.reply?.body) || '';
      if (/previous terminated container/.test(said))
        return { ...provenance, status: 'empty', note: 'The container has not restarted.' };
      const waiting = /is (waiting to start[^"\\\n]*)/.exec(said)?.[1];
      if (waiting) return { ...provenance, status: 'empty', note: `The container is ${waiting}.` };
      unlessMissing(error);
      return { ...provenance, status: 'empty', note: `There is no pod ${pod}.` };
    }
  },
});
