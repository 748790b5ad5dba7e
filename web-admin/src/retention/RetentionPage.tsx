import { NumberInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { RetainedKind, WorkspaceSettings } from '@inquest/contracts';
import { useAction, useApi } from '../api';
import { required } from '../required';
import { Form, Loaded, Page, Section, useCommonText, useConfirm } from '../ui';
import { useText } from './text';

const LEAST_DAYS: Record<RetainedKind, number> = {
  rawData: 1,
  referenceData: 1,
  diagnostics: 1,
  alerts: 1,
  changes: 1,
  deliveries: 1,
  modelUsage: 1,
  auditLog: 30,
  failedJobs: 1,
};
const MOST_DAYS = 3650;
const KINDS = Object.keys(LEAST_DAYS) as RetainedKind[];

const byKind = <Value,>(valueOf: (kind: RetainedKind) => Value): Record<RetainedKind, Value> =>
  Object.fromEntries(KINDS.map((kind) => [kind, valueOf(kind)])) as Record<RetainedKind, Value>;

function RetentionForm({ saved = {} }: { saved: WorkspaceSettings['retention'] }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const confirm = useConfirm();
  const form = useForm({
    initialValues: byKind<number | string>((kind) => saved[kind] ?? ''),
    validate: byKind(
      (kind) => (days: number | string) =>
        days === '' || (Number(days) >= LEAST_DAYS[kind] && Number(days) <= MOST_DAYS)
          ? null
          : t.range(LEAST_DAYS[kind], MOST_DAYS),
    ),
  });
  const save = useAction('updateWorkspace', { inline: true, done: common.saved });

  const submit = (values: typeof form.values): void => {
    const retention = byKind((kind) => (values[kind] === '' ? null : Number(values[kind])));
    const shortened = KINDS.filter((kind) => (retention[kind] ?? Infinity) < (saved[kind] ?? Infinity));
    const onConfirm = (): void => save.mutate({ settings: { retention } });
    if (!shortened.length) return onConfirm();
    const message = t.warning(
      shortened.map((kind) => t.olderThan(t[kind], required(retention[kind], 'a number of days'))),
    );
    confirm({ title: t.confirmTitle, message, confirmLabel: t.confirm, onConfirm });
  };

  return (
    <Form form={form} action={save} onSubmit={submit}>
      {KINDS.map((kind) => (
        <NumberInput
          key={kind}
          label={t[kind]}
          description={t[`${kind}Hint`]}
          placeholder={t.forEver}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          styles={{ wrapper: { maxWidth: 160 } }}
          {...form.getInputProps(kind)}
        />
      ))}
    </Form>
  );
}

export default function RetentionPage(): ReactNode {
  const t = useText();
  return (
    <Page title={t.title} narrow>
      <Section title={t.section} description={t.intro}>
        <Loaded query={useApi('getWorkspace', {})}>
          {({ settings }) => <RetentionForm saved={settings.retention} />}
        </Loaded>
      </Section>
    </Page>
  );
}
