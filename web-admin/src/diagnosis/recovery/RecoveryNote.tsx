import type { Diagnostic, Recovery } from '@inquest/contracts';
import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction, useCan } from '../../api';
import { useLanguage } from '../../i18n';
import { Time } from '../../ui';
import { Citations } from '../evidence/Citations';
import { useLocalTimes } from '../local-times';
import { useText } from './text';

const COLOURS: Record<Recovery['state'], string> = { recovered: 'green', not_recovered: 'orange', unconfirmed: 'gray' };

/** Shows whether the cause is over, and the change that may have fixed it. */
export function RecoveryNote({ task, recovery }: { task: Diagnostic; recovery: Recovery | null }): ReactNode {
  const t = useText();
  const can = useCan();
  const language = useLanguage();
  const localTimes = useLocalTimes();
  const save = useAction('reviewCase');
  // The check was of the verdict's cause, which a person has since rejected.
  if (!recovery || task.correction) return null;
  const fix = !task.fix && can('knowledge:write') ? recovery.suggestedFix?.[language] : undefined;
  return (
    <Alert color={COLOURS[recovery.state]} p="sm" role="status" aria-label={t[recovery.state]}>
      <Stack gap={6}>
        <Text size="sm">
          {localTimes(recovery.text[language])} <Citations ids={recovery.evidenceIds} />
        </Text>
        {fix && (
          <Group gap="xs">
            <Text size="sm">
              {t.offer} <q>{fix}</q>
            </Text>
            <Button
              size="xs"
              variant="default"
              loading={save.isPending}
              onClick={() => save.mutate({ id: task.id, fix })}
            >
              {t.accept}
            </Button>
          </Group>
        )}
        {recovery.state !== 'recovered' && (
          <Text size="xs">
            {t.checked} <Time value={recovery.checkedAt} />
          </Text>
        )}
      </Stack>
    </Alert>
  );
}
