import { z } from 'zod';
import type { Credentials } from '@inquest/contracts';
import type { Model } from '@inquest/db';
import type { Egress } from '@inquest/egress';

const TIMEOUT_MS = 3000;
const size = z
  .int()
  .min(1)
  .max(2 ** 30);

/** Where a server says what window it gives a model, which may be far less than the model was trained for. */
const SERVERS = {
  // It lists only loaded models, so it is asked after a call.
  ollama: {
    path: '/api/ps',
    read(reply: unknown, name: string): number | undefined {
      const { models } = z
        .object({ models: z.array(z.object({ name: z.string(), context_length: size })) })
        .parse(reply);
      const names = [name, `${name}:latest`].map((each) => each.toLowerCase());
      return models.find((each) => names.includes(each.name.toLowerCase()))?.context_length;
    },
  },
  vllm: {
    path: '/v1/models',
    read(reply: unknown, name: string): number | undefined {
      const { data } = z
        .object({ data: z.array(z.object({ id: z.string(), max_model_len: size.nullish() })) })
        .parse(reply);
      return data.find(({ id }) => id === name)?.max_model_len ?? undefined;
    },
  },
  llamaCpp: {
    path: '/props',
    read: (reply: unknown): number | undefined =>
      z.object({ default_generation_settings: z.object({ n_ctx: size }) }).parse(reply).default_generation_settings
        .n_ctx,
  },
};
export type Server = keyof typeof SERVERS;

/** Returns null unless the endpoint is one of these servers and states its window. */
export async function statedWindow(
  { baseUrl, ca, privileged, model }: Model,
  credentials: Credentials,
  egress: Egress,
  servers: Server[],
): Promise<number | null> {
  const { origin, pathname } = new URL(baseUrl);
  const root = /^(.*)\/v1(?:\/chat\/completions)?\/?$/.exec(pathname)?.[1];
  if (root === undefined) return null;
  const http = egress.http({ url: origin + root, credentials, ca, privileged });
  const answers = servers.map((server) =>
    http
      .json(SERVERS[server].path, { timeoutMs: TIMEOUT_MS })
      .then((reply) => SERVERS[server].read(reply, model))
      .catch(() => undefined),
  );
  return (await Promise.all(answers)).find(Boolean) ?? null;
}
