import { Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { startAt, useAction, useSession } from '../api';
import { Form, FormDialog, Page, Section, useCommonText } from '../ui';
import { AllowedRanges } from './AllowedRanges';
import { useText } from './text';

const LANGUAGES = [
  { value: 'en', label: 'English' },
  { value: 'zh', label: '简体中文' },
];

function NewWorkspaceDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { workspace } = useSession();
  const form = useForm({ initialValues: { name: '', language: workspace.language } });
  const enter = useAction('switchWorkspace', { refresh: false, onSuccess: () => startAt('/') });
  const create = useAction('createWorkspace', {
    inline: true,
    refresh: false,
    onSuccess: ({ id }) => enter.mutate({ workspaceId: id }),
  });
  return (
    <FormDialog
      title={t.newWorkspace}
      onClose={onClose}
      form={form}
      action={create}
      onSubmit={create.mutate}
      submitLabel={t.create}
    >
      <Text size="sm">{t.newWorkspaceHint}</Text>
      <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
      <NativeSelect label={t.language} data={LANGUAGES} {...form.getInputProps('language')} />
    </FormDialog>
  );
}

export default function WorkspacePage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { workspace, operator } = useSession();
  const form = useForm({ initialValues: { name: workspace.name, language: workspace.language } });
  const save = useAction('updateWorkspace', { inline: true, done: common.saved });
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title={t.workspace}
      narrow
      actions={
        operator && (
          <Button variant="default" onClick={() => setCreating(true)}>
            {t.newWorkspace}
          </Button>
        )
      }
    >
      <Section title={t.general} description={t.workspaceId(workspace.id)}>
        <Form form={form} action={save} onSubmit={save.mutate}>
          <TextInput label={common.name} required {...form.getInputProps('name')} />
          <NativeSelect
            label={t.language}
            description={t.languageHint}
            data={LANGUAGES}
            {...form.getInputProps('language')}
          />
        </Form>
      </Section>
      {operator && <AllowedRanges />}
      {creating && <NewWorkspaceDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
