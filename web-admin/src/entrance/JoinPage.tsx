import { ApiError } from '@inquest/client';
import { PasswordInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { startAt, useAction, useApi } from '../api';
import { Form, Loaded } from '../ui';
import { Entrance, fromLink } from './Entrance';
import { useRoleName } from '../i18n/role-names';
import { useText } from './text';

export default function JoinPage(): ReactNode {
  const t = useText();
  const token = fromLink('token');
  const preview = useApi('previewInvitation', { token }, { staleTime: Infinity });
  const form = useForm({ initialValues: { name: '', password: '' } });
  const accept = useAction('acceptInvitation', { inline: true, refresh: false, onSuccess: () => startAt('/') });
  const roleName = useRoleName();
  if (preview.error instanceof ApiError && [400, 404, 410].includes(preview.error.status)) {
    return <Entrance title={t.invitation} hint={t.badInvitation} />;
  }
  const invited = preview.data;
  return (
    <Entrance
      title={invited ? t.join(invited.workspaceName) : t.invitation}
      hint={invited && t.joinHint(invited.email, roleName(invited.role))}
    >
      <Loaded query={preview}>
        {({ hasAccount }) => (
          <Form
            form={form}
            action={accept}
            submitLabel={t.accept}
            onSubmit={({ name, password }) =>
              accept.mutate({ token, name: name || undefined, password: password || undefined })
            }
          >
            {!hasAccount && (
              <TextInput label={t.name} autoComplete="name" required autoFocus {...form.getInputProps('name')} />
            )}
            <PasswordInput
              label={t.password}
              description={hasAccount ? t.hasAccount : t.passwordHint}
              autoComplete={hasAccount ? 'current-password' : 'new-password'}
              required={!hasAccount}
              {...form.getInputProps('password')}
            />
          </Form>
        )}
      </Loaded>
    </Entrance>
  );
}
