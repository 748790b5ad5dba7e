import { z } from 'zod';
import { setting, type ConnectionContext } from '../../tool/connector';
import type { Range } from '../../tool/window';
import { proxiedUid, withoutProxyPath } from './proxy';

/** The settings that Loki and Tempo share: a tenant, and Grafana as their UI. */
export const grafanaSettings = {
  tenant: setting(
    z
      .string()
      .regex(/^[\x21-\x7e]{1,200}$/, 'must be ASCII with no spaces')
      .optional(),
    {
      en: 'Tenant (X-Scope-OrgID)',
      zh: '租户（X-Scope-OrgID）',
    },
  ),
  datasourceUid: setting(z.string().max(200).optional(), {
    en: 'UID of the data source in Grafana',
    zh: 'Grafana 数据源 UID',
  }),
};
type Settings = z.infer<z.ZodObject<typeof grafanaSettings>>;

export const tenantHeader = ({ tenant }: Settings): Record<string, string> =>
  tenant ? { 'X-Scope-OrgID': tenant } : {};

export function exploreLink(
  { http, uiUrl, settings }: Pick<ConnectionContext<Settings>, 'http' | 'uiUrl' | 'settings'>,
  type: string,
  queries: object[],
  { from, to }: Range,
): string {
  const uid = settings.datasourceUid ?? proxiedUid(http.baseUrl) ?? type;
  const pane = {
    datasource: uid,
    queries: queries.map((query, index) => ({ refId: 'AB'[index], datasource: { type, uid }, ...query })),
    range: { from: String(from), to: String(to) },
  };
  return `${withoutProxyPath(uiUrl)}/explore?${new URLSearchParams({ schemaVersion: '1', panes: JSON.stringify({ a: pane }) })}`;
}
