import type { AlertFormat } from '@inquest/contracts';

export const FORMAT_NAMES = {
  alertmanager: 'Alertmanager',
  grafana: 'Grafana',
  pagerduty: 'PagerDuty',
  datadog: 'Datadog',
  cloudwatch: 'CloudWatch',
  sentry: 'Sentry',
};

const DATADOG_PAYLOAD = {
  title: '$EVENT_TITLE',
  body: '$TEXT_ONLY_MSG',
  date: '$DATE',
  link: '$LINK',
  tags: '$TAGS',
  hostname: '$HOSTNAME',
  alert_id: '$ALERT_ID',
  alert_scope: '$ALERT_SCOPE',
  alert_transition: '$ALERT_TRANSITION',
  alert_priority: '$ALERT_PRIORITY',
  alert_query: '$ALERT_QUERY',
};

/** Grafana reads a lone `$` in a provisioned value as the start of a variable. */
const grafanaSigning = (secret: string): string => `
          hmacConfig:
            secret: ${JSON.stringify(secret.split('$').join('$$'))}
            header: X-Grafana-Alerting-Signature
            timestampHeader: X-Grafana-Alerting-Timestamp`;

/** What to give each sender, for an ingest address, a key and, if it must sign, its secret. */
export const SNIPPETS: Record<AlertFormat, (url: string, key: string, secret?: string) => string> = {
  // Once any child route matches, Alertmanager does not use the root's receiver. The last route sends the alerts there
  // as before.
  alertmanager: (url, key) => `route:
  routes:
    - receiver: inquest
      continue: true
      group_wait: 5s
      group_interval: 30s
      repeat_interval: 1h
    # ... your own routes ...
    - matchers: [] # keeps your default receiver for all the rest
receivers:
  - name: inquest
    webhook_configs:
      - url: ${url}
        send_resolved: true
        max_alerts: 10000
        http_config:
          authorization:
            credentials: ${key}`,
  grafana: (url, key, secret) => `apiVersion: 1
contactPoints:
  - name: inquest
    receivers:
      - uid: inquest
        type: webhook
        settings:
          url: ${url}
          authorization_scheme: Bearer
          authorization_credentials: ${key}${secret ? grafanaSigning(secret) : ''}`,
  pagerduty: (url, key) => `URL: ${url}\nCustom header: Authorization: Bearer ${key}`,
  datadog: (url, key) =>
    `URL: ${url}\nCustom headers: {"Authorization": "Bearer ${key}"}\nPayload:\n${JSON.stringify(DATADOG_PAYLOAD, null, 2)}`,
  cloudwatch: (url, key) =>
    `aws sns subscribe --topic-arn "$TOPIC_ARN" --protocol ${url.split(':')[0]} \\\n  --notification-endpoint '${url.replace('://', `://inquest:${key}@`)}'`,
  sentry: (url, key) => `${url}${url.includes('?') ? '&' : '?'}key=${key}`,
  generic: (url, key) =>
    `curl '${url}' \\\n  -H 'Authorization: Bearer ${key}' -H 'Content-Type: application/json' \\\n  -d '{"name": "BackupFailed", "service": "billing", "severity": "critical", "status": "firing"}'`,
};

export function ingestUrl(format: AlertFormat, sender?: string): string {
  const query = sender === undefined ? '' : `?${new URLSearchParams({ sender })}`;
  return `${location.origin}/v1/ingest/${format}${query}`;
}
