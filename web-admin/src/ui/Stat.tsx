import { Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocale } from '../i18n';

/** One figure on a card. */
export function Stat({
  label,
  value,
  highlighted,
}: {
  label: string;
  value: number | string;
  highlighted?: boolean;
}): ReactNode {
  const locale = useLocale();
  const tone = highlighted ? 'orange' : undefined;
  return (
    <Paper withBorder p="sm" role="group" aria-label={label} bg={tone && 'var(--mantine-color-orange-light)'}>
      <Text size="xs" c={tone ?? 'dimmed'}>
        {label}
      </Text>
      <Text fz={22} fw={600} lh={1.3} c={tone}>
        {value.toLocaleString(locale)}
      </Text>
    </Paper>
  );
}
