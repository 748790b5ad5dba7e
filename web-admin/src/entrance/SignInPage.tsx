import { ApiError } from '@inquest/client';
import { Button, PasswordInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useEffect, type ReactNode } from 'react';
import { startAt, useAction, useApi } from '../api';
import { ErrorAlert, Form } from '../ui';
import { Entrance, fromLink } from './Entrance';
import { useText } from './text';

export default function SignInPage(): ReactNode {
  const t = useText();
  const { data: status, isPending } = useApi('getSetupStatus', {});
  const form = useForm({ initialValues: { email: '', password: '' } });
  const ownPage = location.pathname === '/sign-in';
  const next = ownPage ? fromLink('next') || '/' : location.pathname + location.search;
  const options = { inline: true, refresh: false, onSuccess: () => startAt(next) };
  const signIn = useAction('signIn', options);
  const { mutate: follow, error: linkError } = useAction('signInWithLink', options);
  const token = ownPage && fromLink('token');
  useEffect(() => {
    if (token) follow({ token });
  }, [token, follow]);

  if (isPending || (token && !linkError)) return null;
  if (status?.setupNeeded) return <Entrance title={t.setUp} hint={t.needLink} />;
  const wrong = signIn.error instanceof ApiError && signIn.error.code === 'SIGN_IN_FAILED';
  return (
    <Entrance title={t.signIn}>
      <ErrorAlert error={linkError} />
      {status?.oidc && (
        <Button component="a" variant="default" href={`${status.oidc.url}?${new URLSearchParams({ next })}`}>
          {t.signInWith(status.oidc.name)}
        </Button>
      )}
      <Form
        form={form}
        action={wrong ? { isPending: false, error: new Error(t.wrong) } : signIn}
        submitLabel={t.signIn}
        onSubmit={signIn.mutate}
      >
        <TextInput
          label={t.email}
          type="email"
          autoComplete="username"
          required
          autoFocus
          {...form.getInputProps('email')}
        />
        <PasswordInput
          label={t.password}
          autoComplete="current-password"
          required
          {...form.getInputProps('password')}
        />
      </Form>
    </Entrance>
  );
}
