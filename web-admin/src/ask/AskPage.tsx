import { Box, FileInput, NativeSelect, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { IconUpload } from '@tabler/icons-react';

import type { ReactNode } from 'react';
import { client, readFiles, useAction, useApi, useCan, useUrlState, useWork } from '../api';
import { useZone } from '../i18n';
import { Form, Page, Section, useCommonText } from '../ui';
import { openDiagnosis, SampleOffer } from './SampleButton';
import { useText } from './text';
import { UnderstoodRange } from './UnderstoodRange';

/** The route takes 64 MB, and base64 adds a third. */
const MAX_UPLOAD_BYTES = 45 * 2 ** 20;

export default function AskPage(): ReactNode {
  const t = useText();
  return (
    <Page title={t.title} description={t.hint} narrow>
      <Section title={t.ask}>
        <QuestionForm />
      </Section>
      <Section title={t.upload} description={t.uploadHint}>
        <SnapshotForm />
      </Section>
      <SampleOffer />
    </Page>
  );
}

function QuestionForm(): ReactNode {
  const t = useText();
  const can = useCan();
  const utc = useZone() === 'utc';
  const [linked] = useUrlState({ query: '', service: '' });
  const agents = useApi('listAgents', {}, { enabled: can('agents:read') }).data?.items ?? [];
  const form = useForm({ initialValues: { ...linked, from: '', to: '', agentId: '' } });
  const start = useAction('startDiagnostic', { inline: true, refresh: false, onSuccess: openDiagnosis });
  const timeZone = utc ? 'UTC' : Intl.DateTimeFormat().resolvedOptions().timeZone;
  const instant = (typed: string): string | undefined =>
    typed ? new Date(utc ? `${typed}Z` : typed).toISOString() : undefined;
  const moment = { type: 'datetime-local', max: '9999-12-31T00:00', description: t.inZone(timeZone) };
  return (
    <Form
      form={form}
      action={start}
      submitLabel={t.diagnose}
      onSubmit={({ query, service, from, to, agentId }) =>
        start.mutate({
          query,
          service: service.trim() || undefined,
          from: instant(from),
          to: instant(to),
          agentId: agentId || undefined,
          timeZone,
        })
      }
    >
      <Textarea
        label={t.question}
        description={t.questionHint}
        placeholder={t.example}
        rows={3}
        maxLength={8000}
        required
        autoFocus
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey) && !start.isPending) currentTarget.form?.requestSubmit();
        }}
        {...form.getInputProps('query')}
      />
      <Box role="status" mih={22}>
        {form.values.from || form.values.to ? (
          <Text size="sm">{t.givenRange}</Text>
        ) : (
          <UnderstoodRange query={form.values.query} timeZone={timeZone} />
        )}
      </Box>
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        <TextInput label={t.service} description={t.optional} {...form.getInputProps('service')} />
        <TextInput label={t.from} {...moment} {...form.getInputProps('from')} />
        <TextInput label={t.to} {...moment} {...form.getInputProps('to')} />
      </SimpleGrid>
      {agents.length > 1 && (
        <NativeSelect
          label={t.agent}
          data={agents.map(({ id, name, isDefault }) => ({ value: isDefault ? '' : id, label: name }))}
          {...form.getInputProps('agentId')}
        />
      )}
    </Form>
  );
}

function SnapshotForm(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({
    initialValues: { files: [] as File[] },
    validate: {
      files: (files) =>
        files.length === 0
          ? common.required
          : files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_BYTES
            ? t.tooLarge
            : null,
    },
  });
  const start = useWork(async (files: File[]) => client.startSnapshotDiagnostic({ files: await readFiles(files) }), {
    inline: true,
    refresh: false,
    onSuccess: openDiagnosis,
  });
  return (
    <Form form={form} action={start} submitLabel={t.analyse} onSubmit={({ files }) => start.mutate(files)}>
      <FileInput
        multiple
        label={t.files}
        placeholder={t.choose}
        leftSection={<IconUpload size={15} />}
        {...form.getInputProps('files')}
      />
    </Form>
  );
}
