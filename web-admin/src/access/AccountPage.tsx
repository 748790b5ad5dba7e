import { Button, PasswordInput, TextInput } from '@mantine/core';
import { hasLength, useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, useApi, useCan, useSession } from '../api';
import { ChatIdentities } from '../channels/ChatIdentities';
import { Form, Page, Section, useCommonText } from '../ui';
import { KeyTable } from './KeyTable';
import { NewKey } from './NewKey';
import { useText } from './text';

function Password(): ReactNode {
  const t = useText();
  const form = useForm({
    initialValues: { currentPassword: '', newPassword: '' },
    validate: { newPassword: hasLength({ min: 10 }, t.passwordRule) },
  });
  const change = useAction('changePassword', { inline: true, done: t.passwordChanged, onSuccess: form.reset });
  return (
    <Section title={t.password} description={t.passwordHint}>
      <Form form={form} action={change} onSubmit={change.mutate} submitLabel={t.changePassword}>
        <PasswordInput
          label={t.currentPassword}
          autoComplete="current-password"
          required
          {...form.getInputProps('currentPassword')}
        />
        <PasswordInput
          label={t.newPassword}
          description={t.passwordRule}
          autoComplete="new-password"
          required
          {...form.getInputProps('newPassword')}
        />
      </Form>
    </Section>
  );
}

export default function AccountPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { user } = useSession();
  const can = useCan();
  const oidc = useApi('getSetupStatus', {}).data?.oidc;
  const form = useForm({ initialValues: { name: user.name } });
  const save = useAction('updateMe', { inline: true, done: common.saved });
  return (
    <Page title={t.account} narrow>
      <Section title={t.profile} description={user.email}>
        <Form form={form} action={save} onSubmit={save.mutate}>
          <TextInput label={common.name} required {...form.getInputProps('name')} />
        </Form>
      </Section>
      {user.hasPassword && <Password />}
      {oidc && (
        <Section
          title={t.singleSignOn}
          description={user.hasOidc && t.linked(oidc.name)}
          actions={
            !user.hasOidc && (
              <Button component="a" variant="default" href={`${oidc.url}?next=/account`}>
                {t.link(oidc.name)}
              </Button>
            )
          }
        />
      )}
      <ChatIdentities />
      <Section
        title={t.keys}
        description={can('keys:write') ? t.ownKeysHint : t.noNewKeys}
        actions={can('keys:write') && <NewKey />}
      >
        <KeyTable />
      </Section>
    </Page>
  );
}
