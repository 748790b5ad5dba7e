import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { tool, type Connector, type ToolContext } from '../../tool/connector';
import { namespacesFor, settings, type Settings } from './api';
import { describe, get, logs } from './kubectl';
import { pathOf, resourceNamed } from './resources';
import { survey } from './survey/survey';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export const kubernetes: Connector<Settings> = {
  settings,
  tools: {
    survey_cluster: tool({
      description:
        'Reads the objects of a namespace or the cluster. Gives unwell pods and nodes, rollouts, errors in logs, and events.',
      arguments: z.object({}),
      stages: ['opening', 'recovery'],
      run: (_args, context: ToolContext<Settings>) => survey(context),
    }),
    get,
    describe,
    logs,
  },
  async test(context) {
    const { gitVersion } = await context.http.json<{ gitVersion?: string }>('/version');
    if (!gitVersion) throw new Error('The server answered, but not as Kubernetes does. Check the address.');
    for (const resource of ['pods', 'events', 'replicasets', 'controllerrevisions'].map(resourceNamed))
      await Promise.all(
        namespacesFor(context).map((place) => context.http.json(pathOf(resource, place), { query: { limit: 1 } })),
      );
    return `Kubernetes ${gitVersion} answered, and its pods, events and rollouts can be read.`;
  },
  // The token rotates, so it is read for every call.
  async hostCredentials({ origin }) {
    if (origin !== 'https://kubernetes.default.svc') return null;
    const read = (file: string): Promise<string> => readFile(`${SERVICE_ACCOUNT}/${file}`, 'utf8');
    const [token, ca] = await Promise.all([read('token'), read('ca.crt')]);
    return { credentials: { bearerToken: token.trim() }, ca };
  },
};
