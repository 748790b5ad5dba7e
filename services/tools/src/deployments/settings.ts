import { z } from 'zod';
import { setting } from '../tool/connector';

const MAX_REPOSITORIES = 20;
const SEGMENT = String.raw`(?!\.+(?:[/=]|$))[\w.-]+`;
const ENTRY = new RegExp(String.raw`^${SEGMENT}(?:/${SEGMENT})+(?:=[\w.-]+(?:\+[\w.-]+)*)?$`);

export interface Repository {
  path: string;
  /** The services that it deploys, by the names that the telemetry uses. */
  services: string[];
}

const entriesOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export const settings = z.strictObject({
  repositories: setting(
    z
      .string()
      .max(4000)
      .refine(
        (text) => entriesOf(text).length > 0 && entriesOf(text).every((entry) => ENTRY.test(entry)),
        'must be a list such as acme/payment, acme/shop=cart+checkout',
      )
      .refine((text) => entriesOf(text).length <= MAX_REPOSITORIES, `must be at most ${MAX_REPOSITORIES}`),
    {
      en: 'Repositories, such as acme/payment, acme/shop=cart+checkout',
      zh: '代码仓库，例如 acme/payment, acme/shop=cart+checkout',
    },
  ),
  environment: setting(z.string().min(1).max(255).default('production'), { en: 'Environment', zh: '部署环境' }),
});

export type Settings = z.infer<typeof settings>;

/** A repository deploys the service of the same name, unless its entry lists other services after an equals sign. */
export function repositoriesOf({ repositories }: Settings): Repository[] {
  return entriesOf(repositories).map((entry) => {
    const [path = '', services = path.replace(/.*\//, '')] = entry.split('=');
    return { path, services: services.split('+') };
  });
}
