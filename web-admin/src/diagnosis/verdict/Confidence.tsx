import { confidenceInWords } from '@inquest/analysis/fault-names';
import type { Entity } from '@inquest/contracts';
import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLanguage } from '../../i18n';

/** The same name may stand in several clusters and namespaces. */
export const placeOf = ({ labels }: Entity): string => [labels.cluster, labels.namespace].filter(Boolean).join('/');

export function Confidence({ value, lead }: { value: number; lead: boolean }): ReactNode {
  const language = useLanguage();
  return (
    <Badge color={lead ? 'teal' : 'gray'} flex="none">
      {confidenceInWords(value, language)}
    </Badge>
  );
}
