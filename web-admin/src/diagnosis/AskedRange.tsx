import type { Diagnostic } from '@inquest/contracts';
import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { defineText } from '../i18n';
import { useTimeFormat } from '../ui';

const useText = defineText({
  en: {
    narrowed: (from: string, to: string, trouble: string) =>
      `The question covers ${from} to ${to}. This diagnosis is of the trouble in that time that began at about ${trouble}. For any other, ask about its time.`,
  },
  zh: {
    narrowed: (from, to, trouble) =>
      `问题涵盖 ${from} 至 ${to}。本次诊断针对其中约始于 ${trouble} 的故障。如需诊断其他故障，请指明其时间。`,
  },
});

/** Says so when only a part of a long range was diagnosed. */
export function AskedRange({ task: { from, to, createdAt, trouble, analysis } }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const format = useTimeFormat();
  if (!from || !trouble) return null;
  const show = (time: string): string => format(time, 'dayTime');
  return <Text size="sm">{t.narrowed(show(from), show(to ?? createdAt), show(analysis?.onset ?? trouble.from))}</Text>;
}
