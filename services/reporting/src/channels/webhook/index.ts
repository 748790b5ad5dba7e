import { createHash, createHmac, randomBytes } from 'node:crypto';
import type { EgressError } from '@inquest/egress';
import { Refusal, requiredSetting, type Kind } from '../kind';

const PREFIX = 'whsec_';

/** This is the shortest timeout that the Standard Webhooks specification recommends. */
const TIMEOUT_MS = 15_000;

/** The standard has every failure retried, as a receiver answers 404 while it is deployed. Only a 410 means "stop". */
function refuse(error: EgressError): never {
  if (!error.reply) throw error;
  const { status, retryAfterMs } = error.reply;
  const advice = status < 400 ? ' Redirects are not followed, so enter the final address.' : '';
  throw new Refusal(error.message + advice, status === 410 ? 'final' : 'passing', retryAfterMs);
}

/** https://www.standardwebhooks.com */
export const webhook: Kind<object | undefined> = {
  name: 'webhook',
  label: 'Webhook',
  fields: [
    { name: 'url', label: { en: 'Address', zh: '地址' }, required: true, secret: true },
    {
      name: 'secret',
      label: { en: 'Signing secret', zh: '签名密钥' },
      hint: { en: 'Inquest makes one if a new channel has none.', zh: '新建时留空，则由 Inquest 生成。' },
      secret: true,
      shape: [
        /^whsec_(?:[A-Za-z\d+/]{4}){8,21}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
        'must be whsec_ and then 24 to 64 bytes in base64',
      ],
      generate: () => PREFIX + randomBytes(32).toString('base64'),
    },
    {
      name: 'ca',
      label: { en: 'Private CA (PEM)', zh: '私有 CA（PEM）' },
      multiline: true,
      shape: [/-----BEGIN CERTIFICATE-----/, 'must be a certificate in PEM form'],
    },
  ],
  guide: [
    {
      en: 'Inquest posts JSON when an incident opens and when it changes. Answer with a 2xx within 15 seconds.',
      zh: '事件开启或变化时，Inquest 会 POST 一段 JSON。请在 15 秒内返回 2xx。',
    },
    {
      en: 'Check each request with the signing secret and any Standard Webhooks library.',
      zh: '请用签名密钥和任一 Standard Webhooks 库校验每个请求。',
    },
  ],
  target: ({ url }) => new URL(url).host,
  render: ({ data }) => data,

  async send({ settings, egress, target, signal }, data, { key, externalId }) {
    const type = !data ? 'channel.test' : externalId ? 'incident.updated' : 'incident.opened';
    // A receiver drops an id that it has seen, so a retry that carries a newer state needs another.
    const id = `msg_${createHash('sha256')
      .update(JSON.stringify([key, data]))
      .digest('hex')
      .slice(0, 32)}`;
    const now = new Date();
    const body = JSON.stringify({ type, timestamp: now, data: data ?? {} });
    const seconds = String(Math.floor(+now / 1000));
    const secret = Buffer.from(requiredSetting(settings, 'secret').slice(PREFIX.length), 'base64');
    const signature = createHmac('sha256', secret).update(`${id}.${seconds}.${body}`).digest('base64');
    const headers = { 'webhook-id': id, 'webhook-timestamp': seconds, 'webhook-signature': `v1,${signature}` };
    // A redirect to a sign-in page ends in a 200, which would count as delivered.
    await egress
      .http(target)
      .request('', { body, headers, signal, timeoutMs: TIMEOUT_MS, redirect: 'manual' })
      .catch(refuse);
    return externalId ?? id;
  },
};
