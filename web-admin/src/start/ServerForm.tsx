import type { Endpoint } from '@inquest/contracts';
import { Alert, Button } from '@mantine/core';
import { useForm } from '@mantine/form';
import { IconCheck } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { readAgain } from '../api';
import { EndpointFields, endpointValues, Form, toEndpoint, useServerText } from '../ui';
import { useText } from './text';

interface ServerFormProps {
  label: string;
  placeholder: string;
  test: (endpoint: Endpoint) => Promise<{ ok: boolean; message: string }>;
  save: (endpoint: Endpoint) => Promise<unknown>;
}

/** Connecting tests first, so that a step of the guide is never ticked for a server that does not answer. */
export function ServerForm({ label, placeholder, test, save }: ServerFormProps): ReactNode {
  const t = useText();
  const say = useServerText();
  const attempt = useMutation({
    async mutationFn({ endpoint, keep }: { endpoint: Endpoint; keep: boolean }) {
      const { ok, message } = await test(endpoint);
      if (!ok) throw new Error(message);
      if (keep) await save(endpoint).then(readAgain);
      return message;
    },
  });
  const form = useForm({ initialValues: endpointValues(), onValuesChange: () => attempt.reset() });
  const start = (keep: boolean): void => attempt.mutate({ endpoint: toEndpoint(form.getValues()), keep });
  const pending = (keep: boolean): boolean => attempt.isPending && attempt.variables.keep === keep;
  return (
    <Form
      form={form}
      action={{ error: attempt.error, isPending: pending(true) }}
      submitLabel={t.connect}
      onSubmit={() => start(true)}
      buttons={
        <Button
          variant="default"
          loading={pending(false)}
          onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && start(false)}
        >
          {t.test}
        </Button>
      }
    >
      <EndpointFields form={form} label={label} placeholder={placeholder} />
      {attempt.data && (
        <Alert color="green" p="sm" role="status" icon={<IconCheck size={18} />}>
          {say(attempt.data)}
        </Alert>
      )}
    </Form>
  );
}
