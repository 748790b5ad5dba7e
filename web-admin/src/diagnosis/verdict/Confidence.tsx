import { confidenceInWords } from '@inquest/analysis/fault-names';
import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLanguage } from '../../i18n';

export function Confidence({ value, lead }: { value: number; lead: boolean }): ReactNode {
  const language = useLanguage();
  return (
    <Badge color={lead ? 'teal' : 'gray'} flex="none">
      {confidenceInWords(value, language)}
    </Badge>
  );
}
