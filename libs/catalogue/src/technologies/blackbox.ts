import { max, min } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

/** Probes, from prometheus/blackbox_exporter. The entity is what is probed. */
export const blackbox: Technology = {
  id: 'blackbox',
  title: 'Probes',
  reportedBy: 'blackbox_exporter',
  recognisedBy: ['probe_success'],
  metrics: 'probe_|blackbox_',
  entity: { kind: 'endpoint', layer: 'probe', exporter: true, namedBy: ['target', 'instance'] },
  signals: {
    failing: {
      query: `1 - ${min('probe_success')}`,
      role: 'errors',
      unit: 'ratio',
      name: { en: 'failed probes', zh: '探测失败率' },
    },
    duration: {
      query: max('probe_duration_seconds'),
      role: 'latency',
      unit: 'seconds',
      name: { en: 'the time of a probe', zh: '探测耗时' },
    },
    expired: state(
      `${max('probe_ssl_earliest_cert_expiry')} < bool time()`,
      'none',
      'the expiry of its certificate',
      '证书是否过期',
    ),
  },
  causes: [
    {
      code: 'blackbox.certificate_expired',
      check: 'expiry',
      fault: 'expiry',
      when: [{ signal: 'expired', above: 1 }],
      felt: ['failing'],
      title: { en: 'has an expired certificate', zh: '证书已过期' },
      sentence: {
        en: 'The certificate of {name} expired at about {since}.',
        zh: '{name} 的证书已于 {since} 前后过期。',
      },
      advice: { en: 'Renew the certificate of {name}.', zh: '续期 {name} 的证书。' },
    },
    {
      code: 'blackbox.unreachable',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'failing', above: 1 }],
      felt: ['failing'],
      weak: true,
      alerts: ['probe_success', 'probe_http_status_code'],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'Its probes have failed since {since}. Nothing that is monitored here shows why.',
        zh: '自 {since} 起对它的探测一直失败。现有的监控数据无法说明原因。',
      },
      advice: { en: 'Call {name} by hand to see how it fails.', zh: '手动访问 {name}，看看它是如何失败的。' },
    },
  ],
};
