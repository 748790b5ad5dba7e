import type { IncomingAlert } from '../alerts/incoming-alert';
import { fieldsOf, listOf, present, tagsOf, textOf, timeOf, Unreadable, type Fields } from './fields';
import { incomingAlertOf, type Format } from './format';

/** The sender chooses these addresses, so only Amazon's own are trusted. */
export function isSnsUrl(text: string | null): text is string {
  if (!text || !URL.canParse(text)) return false;
  const { protocol, host, username } = new URL(text);
  // A region has this shape so that the S3 bucket `sns.s3-…` cannot pass for one.
  return protocol === 'https:' && !username && /^sns\.[a-z]{2,4}(?:-[a-z]+)+-\d\.amazonaws\.com(?:\.cn)?$/.test(host);
}

/** The SNS messages of a payload, which Lambda wraps in `Records`. */
export function messagesOf(payload: unknown): Fields[] {
  const { Records } = fieldsOf(payload);
  return Records ? listOf(Records).map((record) => fieldsOf(fieldsOf(record).Sns)) : [fieldsOf(payload)];
}

/** With raw message delivery there is no envelope. */
function alarmOf(message: Fields): Fields {
  if (typeof message.Message !== 'string') return fieldsOf(message.Message ?? message);
  // JSON inside a string has passed no check of its shape.
  if (message.Message.length > 2 ** 20) throw new Unreadable('Its Message is over 1 MB, which no CloudWatch alarm is.');
  try {
    return fieldsOf(JSON.parse(message.Message));
  } catch {
    throw new Unreadable('Its Message is not JSON, so it is not a CloudWatch alarm.');
  }
}

/** EventBridge, and an alarm that calls a Lambda function itself, report the same change in other words. */
function fromEvent({ account, accountId, region, time, detail, alarmData }: Fields): Fields {
  const { alarmName, state, configuration } = fieldsOf(detail ?? alarmData);
  const { value, reason, timestamp } = fieldsOf(state);
  const { description, metrics } = fieldsOf(configuration);
  const [stat] = listOf(metrics).flatMap((each) => fieldsOf(each).metricStat ?? []);
  const { name, namespace, dimensions } = fieldsOf(fieldsOf(stat).metric);
  return {
    AlarmName: alarmName,
    AlarmDescription: description,
    AWSAccountId: account ?? accountId,
    Region: region,
    NewStateValue: value,
    NewStateReason: reason,
    StateChangeTime: timestamp ?? time,
    Trigger: { MetricName: name, Namespace: namespace, Dimensions: dimensions },
  };
}

/** An alarm on an expression or an anomaly band lists its metrics, among the expressions. */
function metricOf(trigger: Fields): Fields {
  const [stat] = listOf(trigger.Metrics).flatMap((each) => fieldsOf(each).MetricStat ?? []);
  return stat ? fieldsOf(fieldsOf(stat).Metric) : trigger;
}

function readAlarm(message: Fields, source: string): IncomingAlert | null {
  if (message.Type === 'UnsubscribeConfirmation') return null;
  const sent = alarmOf(message);
  const alarm = sent['detail-type'] || sent.alarmData ? fromEvent(sent) : { ...sent };
  // Editing an alarm only repeats its current state. An alarm that is deleted while firing never sends OK.
  const { operation } = fieldsOf(sent.detail);
  if (operation && (operation !== 'delete' || alarm.NewStateValue !== 'ALARM')) return null;
  if (operation) Object.assign(alarm, { NewStateValue: 'OK', StateChangeTime: sent.time });
  const name = textOf(alarm.AlarmName);
  const state = textOf(alarm.NewStateValue);
  if (!name || !state) throw new Unreadable('It has no AlarmName and NewStateValue, so it is not a CloudWatch alarm.');
  // Missing data is neither an alarm nor a recovery.
  if (state !== 'ALARM' && state !== 'OK') return null;
  const trigger = metricOf(fieldsOf(alarm.Trigger));
  const time = timeOf(alarm.StateChangeTime) ?? timeOf(message.Timestamp);
  const place = present({
    account: textOf(alarm.AWSAccountId),
    region: textOf(textOf(alarm.AlarmArn, message.TopicArn)?.split(':')[3], alarm.Region),
  });
  const metric = present({ metric: textOf(trigger.MetricName), metric_namespace: textOf(trigger.Namespace) });
  return incomingAlertOf(
    {
      identity: { cloudwatch: name, ...place },
      resolved: state === 'OK',
      name,
      // Auto Scaling makes alarms of this name, which fire whenever it scales.
      impliedSeverity: name.startsWith('TargetTracking-') ? 'info' : 'critical',
      awaitsEnd: true,
      summary: textOf(alarm.AlarmDescription, alarm.NewStateReason),
      startsAt: state === 'OK' ? null : time,
      endsAt: time,
      labels: { ...tagsOf(trigger.Dimensions), ...metric, ...place },
      annotations: present({ description: textOf(alarm.NewStateReason) }),
      context: { ...sent, ...present({ TopicArn: textOf(message.TopicArn) }) },
    },
    source,
  );
}

export const cloudwatch: Format = {
  open(payload, { source }) {
    // Only what `messagesOf` gives has had its signature checked.
    const items = messagesOf(payload);
    const { Type, SubscribeURL, TopicArn } = fieldsOf(items[0]);
    const read = (message: unknown): IncomingAlert | null => readAlarm(message as Fields, source);
    if (Type !== 'SubscriptionConfirmation') return { items, read };
    const link = textOf(SubscribeURL);
    if (!isSnsUrl(link)) throw new Unreadable('Its SubscribeURL is not an address of Amazon SNS.');
    return { items: [], read, subscription: { topic: textOf(TopicArn) ?? 'A topic', link } };
  },
};
