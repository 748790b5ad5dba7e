import { PasswordInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { startAt, useAction, useApi } from '../api';
import { useLanguage } from '../i18n';
import { Form } from '../ui';
import { Entrance, fromLink } from './Entrance';
import { useText } from './text';

export default function SetupPage(): ReactNode {
  const t = useText();
  const language = useLanguage();
  const status = useApi('getSetupStatus', {});
  const form = useForm({ initialValues: { name: '', email: '', password: '', workspaceName: '' } });
  const setUp = useAction('setUp', { inline: true, refresh: false, onSuccess: () => startAt('/start') });
  const token = fromLink('token');
  if (status.data?.setupNeeded === false) return <Redirect to="/" replace />;
  if (!token) return <Entrance title={t.setUp} hint={t.needLink} />;
  return (
    <Entrance title={t.setUp} hint={t.setUpHint}>
      <Form
        form={form}
        action={setUp}
        submitLabel={t.create}
        onSubmit={(values) =>
          setUp.mutate({ ...values, token, language, workspaceName: values.workspaceName.trim() || undefined })
        }
      >
        <TextInput label={t.name} autoComplete="name" required autoFocus {...form.getInputProps('name')} />
        <TextInput label={t.email} type="email" autoComplete="username" required {...form.getInputProps('email')} />
        <PasswordInput
          label={t.password}
          description={t.passwordHint}
          autoComplete="new-password"
          required
          {...form.getInputProps('password')}
        />
        <TextInput label={t.workspaceName} placeholder={t.workspaceHint} {...form.getInputProps('workspaceName')} />
      </Form>
    </Entrance>
  );
}
