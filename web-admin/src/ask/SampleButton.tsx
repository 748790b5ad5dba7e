import { Button } from '@mantine/core';
import { IconFlask } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useAction } from '../api';
import { Section } from '../ui';
import { useText } from './text';

export const openDiagnosis = ({ id }: { id: string }): void => navigate(`/diagnostics/${id}`);

export function SampleButton(): ReactNode {
  const t = useText();
  const start = useAction('startSampleDiagnostic', { onSuccess: openDiagnosis, refresh: false });
  return (
    <Button
      variant="default"
      leftSection={<IconFlask size={16} />}
      loading={start.isPending}
      onClick={() => start.mutate({})}
    >
      {t.sample}
    </Button>
  );
}

export function SampleOffer(): ReactNode {
  const t = useText();
  return <Section title={t.sampleTitle} description={t.sampleHint} actions={<SampleButton />} />;
}
