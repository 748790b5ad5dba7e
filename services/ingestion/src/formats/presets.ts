import { alertMapping, type AlertMapping } from '@inquest/contracts';
import { fieldsOf, spellingOf, textOf, type Fields } from './fields';

interface Preset {
  name: string;
  fits(item: Fields): boolean;
  mapping: AlertMapping;
  /** The sender reports each end, and does not repeat. */
  awaitsEnd?: boolean;
  /** The sender's words for severity, by its own numbers. */
  severities?: string[];
}

const ZABBIX_FIELDS = new Set([
  'trigger',
  'triggername',
  'triggerid',
  'eventname',
  'eventvalue',
  'eventseverity',
  'eventnseverity',
  'triggerseverity',
  'triggernseverity',
]);
const isZabbix = (item: Fields): boolean => Object.keys(item).some((key) => ZABBIX_FIELDS.has(spellingOf(key)));
/** Zabbix counts upwards, where priorities count down. */
const ZABBIX_TRAITS = {
  awaitsEnd: true,
  severities: ['Not classified', 'Information', 'Warning', 'Average', 'High', 'Disaster'],
};

const ZABBIX = alertMapping.parse({
  id: 'event_id|event.id|id',
  name: 'trigger|trigger_name|event_name|trigger.name|event.name|name|subject|alert_subject',
  // A trigger can have other problems open, so the event's status is preferred to the trigger's.
  status: 'event_value|event.value|event_status|event.status|status|trigger_status',
  resolved: ['OK', 'RESOLVED', '0'],
  severity:
    'severity|event_severity|trigger_severity|event.severity|trigger.severity|event_nseverity|trigger_nseverity|nseverity|priority',
  summary: 'item|message|alert_message|description|trigger_description',
  url: 'link|url',
  tags: 'tags|event_tags_json|event_tags',
  labels: { host: 'hostname|host|host.name' },
});

/** This preset fits any object, so it comes last in the list. */
export const PLAIN: Preset = {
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
};

/** When the sender has no mapping of its own, the first preset that fits is used. */
export const PRESETS: Preset[] = [
  {
    name: 'Opsgenie',
    awaitsEnd: true,
    fits: ({ action, alert }) => !!action && 'alertId' in fieldsOf(alert),
    mapping: alertMapping.parse({
      id: 'alert.alertId',
      name: 'alert.message',
      status: 'action',
      firing: ['Create', 'UpdatePriority'],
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
    name: 'Zabbix, with a link to the event',
    // Any other link, such as to a dashboard, would make one alert of all.
    fits: (item) => isZabbix(item) && /eventid=\d/.test(textOf(item.link) ?? ''),
    mapping: { ...ZABBIX, id: `${ZABBIX.id}|link` },
    ...ZABBIX_TRAITS,
  },
  { name: 'Zabbix', fits: isZabbix, mapping: ZABBIX, ...ZABBIX_TRAITS },
  PLAIN,
];
