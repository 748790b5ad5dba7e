import type { Credentials } from '@inquest/contracts';
import { PasswordInput, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { defineText } from '../i18n';

const useText = defineText({
  en: {
    region: 'Region',
    accessKeyId: 'Access key ID',
    secretAccessKey: 'Secret access key',
    serviceAccountKey: "The service account's key file (JSON)",
    tenantId: 'Directory (tenant) ID',
    clientId: 'Application (client) ID',
    clientSecret: 'Client secret',
  },
  zh: {
    region: '区域',
    accessKeyId: '访问密钥 ID',
    secretAccessKey: '私有访问密钥',
    serviceAccountKey: '服务账号的密钥文件（JSON）',
    tenantId: '目录（租户）ID',
    clientId: '应用程序（客户端）ID',
    clientSecret: '客户端密码',
  },
});

const FIELDS = {
  aws: ['region', 'accessKeyId', 'secretAccessKey'],
  google: ['serviceAccountKey'],
  azure: ['tenantId', 'clientId', 'clientSecret'],
} as const;

export type Cloud = keyof typeof FIELDS;
type Field = (typeof FIELDS)[Cloud][number];
export type CloudValues = Partial<Record<Field, string>>;

export const isCloud = (auth: string): auth is Cloud => auth in FIELDS;

export const toCloudCredentials = (cloud: Cloud, values: CloudValues): Credentials => ({
  [cloud]: Object.fromEntries(FIELDS[cloud].map((name) => [name, values[name]?.trim() ?? ''])),
});

/** What signs in to one cloud's managed Prometheus. */
export function CloudFields({ cloud, field }: { cloud: Cloud; field: (name: Field) => object }): ReactNode {
  const t = useText();
  return FIELDS[cloud].map((name) => {
    const props = { label: t[name], required: true, autoComplete: 'off', spellCheck: false, ...field(name) };
    if (name === 'serviceAccountKey') return <Textarea key={name} rows={3} {...props} />;
    return /secret/i.test(name) ? <PasswordInput key={name} {...props} /> : <TextInput key={name} {...props} />;
  });
}
