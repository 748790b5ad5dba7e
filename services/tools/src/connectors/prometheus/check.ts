import { EgressError, mistakeIn, NO_VMALERT } from '@inquest/egress';
import type { ConnectionContext } from '../../tool/connector';
import { PrometheusApi } from './api';
import type { Settings } from './settings';

const RECENT_SECONDS = 3600;

function advice({ reply }: EgressError, { tenant }: Settings): string {
  if (reply?.status === 404) {
    return 'Give the address without /api/v1. Mimir serves under /prometheus, and a VictoriaMetrics cluster under /select/0/prometheus.';
  }
  return !tenant && /no org id|tenant/i.test(reply?.body ?? '') ? 'This server wants a tenant: set one.' : '';
}

export async function checkConnection({ http, uiUrl, settings }: ConnectionContext<Settings>): Promise<string> {
  const api = new PrometheusApi(http, uiUrl);
  const now = Math.floor(Date.now() / 1000);
  await api.instant('1+1', now).catch(async (error: unknown) => {
    const mistake = await mistakeIn(http, 'Prometheus', error);
    if (mistake) throw new EgressError('status', mistake);
    if (error instanceof EgressError) error.message = `${error.message} ${advice(error, settings)}`.trim();
    throw error;
  });
  const [version, metrics, labels, rules] = await Promise.all([
    api.version(),
    api.labelValues('__name__', now - RECENT_SECONDS, now),
    api.labelNames(now - RECENT_SECONDS, now),
    api.rules(),
  ]);
  const server = version ? `The Prometheus API, version ${version},` : 'The Prometheus API';
  if (!metrics.length) {
    return `${server} answers, but has no samples from the last hour${settings.tenant ? ' for this tenant' : ''}.`;
  }
  for (const [setting, label] of Object.entries(settings)) {
    if (setting.endsWith('Label') && label && !labels.includes(String(label))) {
      throw new Error(`No series of the last hour has the label "${label}". Check the setting ${setting}.`);
    }
  }
  const found = `${server} answers, with ${metrics.length} metrics in the last hour and ${rules.length} rules.`;
  return !rules.length && (await api.lacksVmalert()) ? `${found} ${NO_VMALERT}` : found;
}
