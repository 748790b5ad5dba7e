import type { Diagnostic, KnowledgeCase } from '@inquest/contracts';
import { Alert, Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowBackUp, IconCheck, IconPencil, IconTool } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useApi, useCan } from '../api';
import { ErrorAlert, Section, useConfirm } from '../ui';
import { CaseBadge } from './Badges';
import { useCaseText } from './case-text';
import { CorrectionForm, FixForm } from './ReviewForms';

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {children}
      </Text>
    </div>
  );
}

function Questions({ task, past, partial }: { task: Diagnostic; past: KnowledgeCase; partial: boolean }): ReactNode {
  const t = useCaseText();
  const ask = useConfirm();
  const [asking, setAsking] = useState<'cause' | 'fix' | null>(null);
  // The button that opened a form gets the focus back.
  const [asked, setAsked] = useState<typeof asking>(null);
  const close = (): void => {
    setAsked(asking);
    setAsking(null);
  };
  const confirm = useAction('reviewCase');
  const withdraw = useAction('reviewCase');
  if (asking === 'cause') return <CorrectionForm task={task} onClose={close} />;
  if (asking === 'fix') return <FixForm task={task} onClose={close} />;
  const { id, correction } = task;
  const named = task.verdict === 'root_cause';
  const confirmable = named && !correction && !past.disputed && (partial || past.state !== 'confirmed');
  return (
    <Group gap="xs">
      {confirmable && (
        <Button
          size="xs"
          variant="light"
          title={partial ? t.partial : t.reviewHint}
          leftSection={<IconCheck size={14} />}
          loading={confirm.isPending}
          onClick={() => confirm.mutate({ id, confirmed: true })}
        >
          {t.confirm}
        </Button>
      )}
      <Button
        size="xs"
        variant="default"
        leftSection={<IconPencil size={14} />}
        autoFocus={asked === 'cause'}
        onClick={() => setAsking('cause')}
      >
        {correction ? t.edit : named ? t.correct : t.sayCause}
      </Button>
      <Button
        size="xs"
        variant="default"
        leftSection={<IconTool size={14} />}
        autoFocus={asked === 'fix'}
        onClick={() => setAsking('fix')}
      >
        {t.fix}
      </Button>
      {correction && (
        <Button
          size="xs"
          variant="default"
          leftSection={<IconArrowBackUp size={14} />}
          loading={withdraw.isPending}
          onClick={() =>
            ask({
              title: t.withdrawTitle,
              message: t.withdrawMessage,
              confirmLabel: t.withdraw,
              onConfirm: () => withdraw.mutate({ id, cause: null }),
            })
          }
        >
          {t.withdraw}
        </Button>
      )}
    </Group>
  );
}

/** A one-line form of the review, for the foot of a verdict. A review from another outage is marked as such. */
export function QuickReview({ task }: { task: Diagnostic }): ReactNode {
  const t = useCaseText();
  const can = useCan();
  const { data, error } = useApi('getCase', { id: task.id }, { enabled: can('knowledge:read') });
  if (!data?.case) return <ErrorAlert error={error} />;
  const { case: past, awaitingConfirmation } = data;
  const judged = !task.correction && (past.disputed || past.state === 'confirmed');
  const correctedElsewhere = !task.correction && past.correctedOn !== task.id && past.correctedOn;
  const fix = task.fix ?? past.fix;
  return (
    <Stack gap="xs" flex="1 1 260px" miw={0} role="group" aria-label={t.review}>
      {(judged || correctedElsewhere || fix) && (
        <Group gap="4px 20px" aria-live="polite">
          {judged && <CaseBadge {...past} />}
          {judged && past.disputed && <Text size="sm">{t.disputed}</Text>}
          {correctedElsewhere && (
            <Fact label={t.correctedElsewhere}>
              <Anchor component={Link} href={`/diagnostics/${correctedElsewhere}`} inherit>
                {past.cause}
              </Anchor>
            </Fact>
          )}
          {fix && <Fact label={task.fix ? t.fix : t.fixElsewhere}>{fix}</Fact>}
          {judged && past.occurrences > 1 && (
            <Text size="xs" c="dimmed">
              {t.covers(past.occurrences)}
            </Text>
          )}
        </Group>
      )}
      {can('knowledge:write') && <Questions task={task} past={past} partial={awaitingConfirmation} />}
    </Stack>
  );
}

/** Confirm or correct a diagnosis's cause, and say what fixed it. One that did not succeed shows nothing. */
export function CaseReview({ diagnosticId: id }: { diagnosticId: string }): ReactNode {
  const t = useCaseText();
  const can = useCan();
  const { data, error } = useApi('getCase', { id }, { enabled: can('knowledge:read') });
  // A correction is edited on the diagnosis that it was written on, which may not be the latest.
  const task = useApi('getDiagnostic', { id: data?.case?.correctedOn ?? id }, { enabled: Boolean(data?.case) }).data;
  if (!data?.case) return <ErrorAlert error={error} />;
  const { case: past, awaitingConfirmation } = data;
  const badges = (
    <>
      {past.occurrences > 1 && (
        <Text size="xs" c="dimmed">
          {t.repeats(past.occurrences)}
        </Text>
      )}
      <CaseBadge {...past} />
    </>
  );
  return (
    <Section title={t.review} description={awaitingConfirmation ? t.partial : t.reviewHint} actions={badges}>
      <Stack gap="sm">
        {past.disputed && (
          <Alert color="yellow" p="sm">
            {t.disputed}
          </Alert>
        )}
        <Fact label={t.cause}>{past.cause ?? t.noCause}</Fact>
        {past.recovery && <Fact label={t.recovery}>{past.recovery}</Fact>}
        {past.fix && <Fact label={t.fix}>{past.fix}</Fact>}
        {can('knowledge:write') && task && (
          <Questions task={{ ...task, fix: past.fix }} past={past} partial={awaitingConfirmation} />
        )}
      </Stack>
    </Section>
  );
}
