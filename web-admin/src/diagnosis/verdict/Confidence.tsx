import type { Entity } from '@inquest/contracts';
import { Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useText } from './text';

export const percent = (confidence: number): string => `${Math.round(confidence * 100)}%`;

/** The same name may stand in several clusters and namespaces. */
export const placeOf = ({ labels }: Entity): string => [labels.cluster, labels.namespace].filter(Boolean).join('/');

export function Confidence({ value, lead }: { value: number; lead: boolean }): ReactNode {
  const t = useText();
  return (
    <Group gap={6} wrap="nowrap" flex="none">
      <Progress value={value * 100} w={48} size={5} color={lead ? 'teal.6' : 'gray.5'} aria-label={t.confidence} />
      <Text span size="xs" miw={28} ta="right">
        {percent(value)}
      </Text>
    </Group>
  );
}
