import { NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { Dialog, Form, ShownOnce } from '../ui';
import { useRoleName } from '../i18n/role-names';
import { useText } from './text';

export function InviteDialog({ roles, onClose }: { roles: string[]; onClose: () => void }): ReactNode {
  const t = useText();
  const roleName = useRoleName();
  const form = useForm({ initialValues: { email: '', role: roles.includes('member') ? 'member' : roles[0] } });
  const invite = useAction('createInvitation', { inline: true });
  return (
    <Dialog title={invite.data ? t.linkTitle : t.inviteTitle} onClose={onClose}>
      {invite.data ? (
        // The address in the browser is known to work, even where INQUEST_PUBLIC_URL was never set.
        <ShownOnce
          hint={t.linkHint(invite.data.email)}
          secret={`${location.origin}/join#token=${invite.data.token}`}
          onDone={onClose}
        />
      ) : (
        <Form form={form} action={invite} onSubmit={invite.mutate} submitLabel={t.createLink} onCancel={onClose}>
          <TextInput label={t.email} type="email" required data-autofocus {...form.getInputProps('email')} />
          <NativeSelect
            label={t.role}
            data={roles.map((value) => ({ value, label: roleName(value) }))}
            {...form.getInputProps('role')}
          />
        </Form>
      )}
    </Dialog>
  );
}
