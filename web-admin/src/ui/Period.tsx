import { NativeSelect } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { useUrlState } from '../api';
import { defineText } from '../i18n';

const useText = defineText({
  en: { period: 'Period', days: (count: number) => `Last ${count} days` },
  zh: { period: '时间范围', days: (count) => `最近 ${count} 天` },
});

const DAY_MS = 86_400_000;
const PERIODS = [7, 30, 90];

/** The days that a page sums up, as the start of each in UTC, and the control that picks them. */
export function usePeriod(usual: number): [days: number[], select: ReactNode] {
  const t = useText();
  const [{ days }, setState] = useUrlState({ days: String(usual) });
  const [today] = useState(() => Math.floor(Date.now() / DAY_MS));
  const length = PERIODS.find((period) => String(period) === days) ?? usual;
  const starts = useMemo(
    () => Array.from({ length }, (_, index) => (today - length + 1 + index) * DAY_MS),
    [today, length],
  );
  const options = PERIODS.map((period) => ({ value: String(period), label: t.days(period) }));
  return [
    starts,
    <NativeSelect
      aria-label={t.period}
      data={options}
      value={length}
      onChange={({ currentTarget }) => setState({ days: currentTarget.value })}
    />,
  ];
}
