import { Button, Group, Stack } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import { ErrorAlert } from './States';
import { useCommonText } from './text';
import { useUnsaved } from './unsaved';
import { goToInput, useFieldErrors } from './use-field-errors';

export interface FormProps<Values> {
  form: UseFormReturnType<Values>;
  /** From `useAction(name, { inline: true })`. */
  action: { error: Error | null; isPending: boolean };
  onSubmit: (values: Values) => void;
  submitLabel?: string;
  onCancel?: () => void;
  /** Further buttons, such as a test. */
  buttons?: ReactNode;
  /** Why the server refused such a test. */
  testError?: Error | null;
  children: ReactNode;
}

/** Keeps what was typed after an error, asks before it is lost, and puts the server's messages beside their fields. */
export function Form<Values>(props: FormProps<Values>): ReactNode {
  const { form, action, onSubmit, submitLabel, onCancel, buttons, testError = null, children } = props;
  const t = useCommonText();
  const element = useRef<HTMLFormElement>(null);
  const unplaced = useFieldErrors(form, element, action.error);
  const unplacedOfTest = useFieldErrors(form, element, testError);
  // Submitted values count as saved unless they were refused, because a success may leave the page at once.
  const [sent, setSent] = useState<string>();
  const isSent = !action.error && sent === JSON.stringify(form.getValues());
  const leave = useUnsaved(form.isDirty() && !isSent);
  const submit = (event: SubmitEvent<HTMLFormElement>): void =>
    form.onSubmit(
      (values) => {
        setSent(JSON.stringify(form.getValues()));
        onSubmit(values as Values);
      },
      (errors) => goToInput(element.current, Object.keys(errors)[0]),
    )(event);
  return (
    <form ref={element} onSubmit={submit}>
      <Stack gap="sm">
        {children}
        <ErrorAlert error={unplacedOfTest ?? unplaced} />
        <Group justify="flex-end" gap="xs" mt={4}>
          {buttons}
          {onCancel && (
            <Button variant="default" onClick={() => leave(onCancel)}>
              {t.cancel}
            </Button>
          )}
          <Button type="submit" loading={action.isPending}>
            {submitLabel ?? t.save}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
