import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../api';
import { useTimeFormat } from '../ui';
import { useText } from './text';

const PAUSE_MS = 250;

/** Says which time the diagnosis will look at, as the question is typed. */
export function UnderstoodRange({ query, timeZone }: { query: string; timeZone: string }): ReactNode {
  const t = useText();
  const format = useTimeFormat();
  const [settled] = useDebouncedValue(query.trim(), PAUSE_MS);
  const { data } = useApi(
    'readTimeRange',
    { query: settled, timeZone },
    { enabled: settled !== '', placeholderData: keepPreviousData },
  );
  if (!settled || !data) return null;
  const { range } = data;
  if (!range) return <Text size="sm">{t.noTime}</Text>;
  const understood = t.understood(format(range.from, 'dayTime'), range.to && format(range.to, 'dayTime'), timeZone);
  return (
    <Text size="sm" c={range.tooLong ? 'red' : undefined} fw={550}>
      {understood} {range.tooLong && t.tooLong}
    </Text>
  );
}
