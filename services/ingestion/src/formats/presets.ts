import { alertMapping, type AlertMapping } from '@inquest/contracts';
import { fieldsOf, type Fields } from './fields';

interface Preset {
  name: string;
  fits(item: Fields): boolean;
  mapping: AlertMapping;
}

/** The first that fits is used when no sender has a mapping. */
export const PRESETS: Preset[] = [
  {
    name: 'Opsgenie',
    fits: ({ action, alert }) => !!action && 'alertId' in fieldsOf(alert),
    mapping: alertMapping.parse({
      id: 'alert.alertId',
      name: 'alert.message',
      status: 'action',
      firing: ['Create'],
      resolved: ['Close', 'Delete'],
      severity: 'alert.priority',
      summary: 'alert.description',
      startsAt: 'alert.createdAt',
      endsAt: 'alert.updatedAt',
      tags: 'alert.tags',
      annotations: 'alert.details',
      labels: { entity: 'alert.entity' },
    }),
  },
  {
    name: 'Zabbix',
    fits: (item) => ['trigger', 'trigger_name', 'trigger_id', 'triggerId', 'event_name'].some((key) => key in item),
    mapping: alertMapping.parse({
      id: 'event_id|eventId|eventid|link',
      name: 'trigger|trigger_name|event_name|name|subject',
      status: 'status|trigger_status|event_status|event_value',
      resolved: ['OK', 'RESOLVED', '0'],
      severity: 'severity|trigger_severity|event_severity',
      summary: 'item|message|description',
      url: 'link|url',
      tags: 'tags|event_tags',
      labels: { host: 'hostname|host_name|host' },
    }),
  },
  {
    name: 'Plain',
    fits: () => true,
    mapping: alertMapping.parse({
      id: 'fingerprint|id',
      name: 'name|alertname|labels.alertname|title|message',
      status: 'status|state',
      severity: 'severity|priority',
      service: 'service',
      summary: 'summary|description',
      startsAt: 'startsAt',
      endsAt: 'endsAt',
      url: 'url|generatorURL',
      tags: 'labels|tags',
      annotations: 'annotations',
      labels: { host: 'host|hostname' },
    }),
  },
];
