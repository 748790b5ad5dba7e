import type { LocalText } from '@inquest/contracts';
import { state } from './signals';
import type { CauseSpec, Condition, SignalSpec } from './technology';

/** One level at which a broker counts its messages: a queue, a consumer group or the whole broker. */
export interface BacklogSpec {
  /** The technology's id, which is the prefix of each cause's code. */
  technology: string;
  /** The prefix of each signal's id. */
  id: string;
  /** The labels that tell one backlog from another. */
  by: string[];
  /** Names the backlog in a sentence, with placeholders. */
  place: LocalText;
  /** A backlog smaller than this is only a brief delay, and is ignored. */
  floor: number;
  queries: { waiting: string; published: string; consumed: string; consumers: string };
  alerts: string[];
  command: string;
}

export function backlogSignals({ id, by, queries }: BacklogSpec): Record<string, SignalSpec> {
  const falling = { by, bad: 'down' } as const;
  return {
    [`${id}Waiting`]: state(queries.waiting, 'count', 'messages that wait', '积压的消息数', { by }),
    [`${id}Published`]: state(queries.published, 'per_second', 'messages published', '发布的消息', { by }),
    [`${id}Consumed`]: state(queries.consumed, 'per_second', 'messages consumed', '消费的消息', falling),
    [`${id}Consumers`]: state(queries.consumers, 'count', 'consumers', '消费者数', falling),
  };
}

/** A backlog grows because consumers left, because more comes in, or because less goes out. */
export function backlogCauses({ technology, id, place, floor, alerts, command }: BacklogSpec): CauseSpec[] {
  const grown: Condition = { signal: `${id}Waiting`, above: floor, rose: 3 };
  const none: Condition = { signal: `${id}Consumers`, below: 0 };
  const fewer: Condition = { signal: `${id}Consumers`, fell: 1.4 };
  const more: Condition = { signal: `${id}Published`, above: 1, rose: 1.5 };
  const slower: Condition = { signal: `${id}Consumed`, fell: 1.4 };
  const shared = { check: 'backlog', fault: 'lag', felt: ['slow'], alerts, command } satisfies Partial<CauseSpec>;
  const en = `Since {since}, a backlog has built up in ${place.en}: {${id}Waiting} messages wait`;
  const zh = `自 {since} 起，${place.zh} 出现积压：有 {${id}Waiting} 条消息在等待`;
  const restart = {
    en: `Find out why the consumers of ${place.en} stopped or disconnected, and start them again.`,
    zh: `查明 ${place.zh} 的消费者为何停止或断开，并重新启动它们。`,
  };
  return [
    {
      ...shared,
      code: `${technology}.no_consumers`,
      when: [grown, none],
      title: { en: 'has a backlog with no consumers', zh: '没有消费者，消息积压' },
      sentence: { en: `${en}, and no consumer is connected.`, zh: `${zh}，且没有任何消费者。` },
      advice: restart,
    },
    {
      ...shared,
      code: `${technology}.consumers_lost`,
      when: [grown, fewer],
      unless: [none],
      title: { en: 'has a backlog after losing consumers', zh: '消费者减少，消息积压' },
      sentence: {
        en: `${en}. Its consumers fell from {${id}Consumers.usual} to {${id}Consumers}.`,
        zh: `${zh}。消费者从 {${id}Consumers.usual} 个减少到 {${id}Consumers} 个。`,
      },
      advice: restart,
    },
    {
      ...shared,
      code: `${technology}.more_published`,
      when: [grown, more],
      unless: [fewer],
      // A surge of user traffic also raises the publish rate, so this may be only an effect.
      weak: true,
      title: { en: 'has a backlog from more publishing', zh: '发布量增加，消息积压' },
      sentence: {
        en: `${en}. Producers publish {${id}Published}, against {${id}Published.usual} before, and the consumers cannot keep up.`,
        zh: `${zh}。生产者的发布速度为 {${id}Published}，此前为 {${id}Published.usual}，消费者跟不上。`,
      },
      advice: {
        en: `Find the producer that sends so much to ${place.en}, or add consumers.`,
        zh: `找出向 ${place.zh} 大量发布消息的生产者，或增加消费者。`,
      },
    },
    {
      ...shared,
      code: `${technology}.slow_consumers`,
      when: [grown, slower],
      unless: [fewer, more],
      // Consumers usually slow down because of something that they call.
      weak: true,
      title: { en: 'has a backlog from slow consumers', zh: '消费变慢，消息积压' },
      sentence: {
        en: `${en}. The consumers have slowed to {${id}Consumed}, from {${id}Consumed.usual}.`,
        zh: `${zh}。消费速度从 {${id}Consumed.usual} 降到 {${id}Consumed}。`,
      },
      advice: {
        en: `Look at the consumers of ${place.en}, and at what they call for each message.`,
        zh: `检查 ${place.zh} 的消费者，以及它们处理每条消息时调用的依赖。`,
      },
    },
    {
      ...shared,
      code: `${technology}.backlog`,
      when: [grown],
      unless: [none, fewer, more, slower],
      felt: [],
      weak: true,
      title: { en: 'has a growing backlog', zh: '消息积压' },
      sentence: { en: `${en}, against {${id}Waiting.usual} before.`, zh: `${zh}，此前为 {${id}Waiting.usual} 条。` },
      advice: {
        en: `Compare what is published to ${place.en} with what its consumers take, and add consumers if they are all busy.`,
        zh: `对比 ${place.zh} 的发布量与消费量；如果消费者都很忙，就增加消费者。`,
      },
    },
  ];
}
