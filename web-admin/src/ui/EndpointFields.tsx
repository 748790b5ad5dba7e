import type { CredentialKinds, Credentials, Endpoint } from '@inquest/contracts';
import { Anchor, NativeSelect, PasswordInput, Stack, Text, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { defineText } from '../i18n';
import { CloudFields, isCloud, toCloudCredentials, type Cloud, type CloudValues } from './CloudFields';

const useText = defineText({
  en: {
    url: 'URL',
    auth: 'Authentication',
    kinds: {
      keep: 'Keep the stored credentials',
      none: 'None',
      bearer: 'Bearer token',
      basic: 'User name and password',
      aws: 'Amazon access key (SigV4)',
      google: 'Google service account',
      azure: 'Azure app registration',
    },
    keepHint: 'Stored credentials are never shown, and are dropped when the URL changes.',
    token: 'Token',
    username: 'User name',
    password: 'Password',
    more: 'Headers and TLS',
    headers: 'Extra headers',
    headersHint: 'One on each line, as Name: value',
    ca: 'Private CA (PEM)',
    cert: 'Client certificate (PEM)',
    key: 'Client key (PEM)',
  },
  zh: {
    url: '地址',
    auth: '认证方式',
    kinds: {
      keep: '保留已存储的凭据',
      none: '无',
      bearer: 'Bearer 令牌',
      basic: '用户名和密码',
      aws: 'Amazon 访问密钥（SigV4）',
      google: 'Google 服务账号',
      azure: 'Azure 应用注册',
    },
    keepHint: '已存储的凭据不会显示；修改地址后将被清除。',
    token: '令牌',
    username: '用户名',
    password: '密码',
    more: '请求头与 TLS',
    headers: '附加请求头',
    headersHint: '每行一个，格式为 Name: value',
    ca: '私有 CA（PEM）',
    cert: '客户端证书（PEM）',
    key: '客户端私钥（PEM）',
  },
});

type Auth = 'keep' | 'none' | 'bearer' | 'basic' | Cloud;
type Typed = 'url' | 'ca' | 'token' | 'username' | 'password' | 'headers' | 'cert' | 'key';
export type EndpointValues = Record<Typed, string> & { auth: Auth; hasStored: boolean; cloud: CloudValues };

/** Spread these into a form's initial values. */
export function endpointValues(
  saved?: { url: string; ca?: string | null },
  stored: CredentialKinds = [],
): EndpointValues {
  const hasStored = stored.length > 0;
  const secrets = { token: '', username: '', password: '', headers: '', cert: '', key: '' };
  return {
    url: saved?.url ?? '',
    ca: saved?.ca ?? '',
    auth: hasStored ? 'keep' : 'none',
    hasStored,
    cloud: {},
    ...secrets,
  };
}

/** `credentials` is left out to keep those that are stored, and empty to remove them. */
export function toEndpoint(values: EndpointValues): Endpoint {
  const { url, ca, auth, token, username, password, headers, cert, key, cloud } = values;
  const pairs = headers.split('\n').flatMap((line) => {
    const [name = '', ...value] = line.split(':');
    return line.trim() ? [[name.trim(), value.join(':').trim()]] : [];
  });
  const credentials: Credentials = {
    ...(auth === 'bearer' && { bearerToken: token }),
    ...(auth === 'basic' && { basic: { username, password } }),
    ...(isCloud(auth) && toCloudCredentials(auth, cloud)),
    ...(pairs.length > 0 && { headers: Object.fromEntries(pairs) }),
    ...((cert.trim() || key.trim()) && { clientCertificate: { cert, key } }),
  };
  return { url: url.trim(), ca: ca.trim() || null, ...(auth !== 'keep' && { credentials }) };
}

interface EndpointFieldsProps<Values> {
  form: UseFormReturnType<Values>;
  label?: string;
  placeholder?: string;
  /** A database takes no token and no headers. */
  database?: boolean;
  /** Offers the ways to sign in to a cloud's managed Prometheus. */
  clouds?: boolean;
}

export function EndpointFields<Values extends EndpointValues>(props: EndpointFieldsProps<Values>): ReactNode {
  const { form, label, placeholder, database, clouds } = props;
  const t = useText();
  const { auth, hasStored, ca, cloud } = form.getValues();
  const [more, setMore] = useState(ca !== '');
  const field = (name: keyof EndpointValues): object => form.getInputProps(name);
  const kinds = Object.entries(t.kinds).filter(([kind]) =>
    isCloud(kind) ? clouds || kind === auth : (hasStored || kind !== 'keep') && !(database && kind === 'bearer'),
  );
  const long = {
    rows: 3,
    resize: 'vertical',
    spellCheck: false,
    styles: { input: { fontFamily: 'monospace' } },
  } as const;
  return (
    <Stack gap="sm">
      <TextInput label={label ?? t.url} placeholder={placeholder} inputMode="url" required {...field('url')} />
      <NativeSelect
        label={t.auth}
        description={auth === 'keep' && t.keepHint}
        data={kinds.map(([value, name]) => ({ value, label: name }))}
        {...field('auth')}
      />
      {auth === 'bearer' && <PasswordInput label={t.token} autoComplete="off" required {...field('token')} />}
      {auth === 'basic' && (
        <>
          <TextInput label={t.username} autoComplete="off" {...field('username')} />
          <PasswordInput label={t.password} autoComplete="new-password" {...field('password')} />
        </>
      )}
      {isCloud(auth) && (
        <CloudFields
          cloud={auth}
          field={(name) => ({ ...form.getInputProps(`cloud.${name}`), value: cloud[name] ?? '' })}
        />
      )}
      {!more && (
        <Text component="div" size="sm">
          <Anchor component="button" type="button" onClick={() => setMore(true)}>
            {database ? 'TLS' : t.more}
          </Anchor>
        </Text>
      )}
      {more && auth !== 'keep' && (
        <>
          {!database && <Textarea label={t.headers} description={t.headersHint} {...long} {...field('headers')} />}
          <Textarea label={t.cert} {...long} {...field('cert')} />
          <Textarea label={t.key} {...long} {...field('key')} />
        </>
      )}
      {more && <Textarea label={t.ca} {...long} {...field('ca')} />}
    </Stack>
  );
}
