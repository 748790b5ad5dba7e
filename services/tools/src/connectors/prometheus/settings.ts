import { z } from 'zod';
import { setting } from '../../tool/connector';

const label = (en: string, zh: string): z.ZodOptional<z.ZodString> =>
  setting(
    z
      .string()
      .regex(/^[a-zA-Z_][\w.]{0,199}$/, 'must be the name of a label')
      .optional(),
    { en: `Label for the ${en}`, zh: `表示${zh}的标签` },
  );

export const settings = z.strictObject({
  tenant: setting(
    z
      .string()
      .regex(/^[\x21-\x7e]{1,500}$/, 'must be ASCII without spaces')
      .optional(),
    { en: 'Tenant', zh: '租户' },
  ),
  tenantHeader: setting(
    z
      .string()
      .regex(/^[\w-]{1,100}$/, 'must be the name of a header')
      .default('X-Scope-OrgID'),
    { en: 'Header that carries the tenant', zh: '租户请求头' },
  ),
  clusterLabel: label('cluster', '集群'),
  namespaceLabel: label('namespace', '命名空间'),
  serviceLabel: label('service', '服务'),
  podLabel: label('pod', ' Pod '),
  nodeLabel: label('node', '节点'),
  clientLabel: label('caller', '调用方'),
  serverLabel: label('callee', '被调用方'),
  maxQueries: setting(z.int().min(16).max(500).default(200), {
    en: 'Most queries in one survey',
    zh: '单次巡查的查询数上限',
  }),
  maxSeries: setting(z.int().min(100).max(50_000).default(10_000), {
    en: 'Most series in one survey',
    zh: '单次巡查的序列数上限',
  }),
});

export type Settings = z.infer<typeof settings>;
