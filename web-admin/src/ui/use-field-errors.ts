import type { UseFormReturnType } from '@mantine/form';
import { useEffectEvent, useLayoutEffect, useState, type RefObject } from 'react';
import { fieldErrorsOf, inputFor } from '../api/field-errors';
import { useServerText } from '../api/error-text';

/** Brings an input that has an error into view. A group of checkboxes takes the focus on its first. */
export function goToInput(form: HTMLFormElement | null, path = ''): void {
  const input = form?.querySelector<HTMLElement>(`[data-path="${CSS.escape(path)}"]`);
  (input?.querySelector('input') ?? input)?.focus();
  // The error is drawn a moment later.
  requestAnimationFrame(() => form?.querySelector('.mantine-InputWrapper-error')?.scrollIntoView({ block: 'center' }));
}

/** Puts the server's messages beside their fields. It returns the error unless every message found its field. */
export function useFieldErrors<Values>(
  form: UseFormReturnType<Values>,
  element: RefObject<HTMLFormElement | null>,
  error: Error | null,
): Error | null {
  const say = useServerText();
  const [placed, setPlaced] = useState<Error | null>(null);
  const place = useEffectEvent(() => {
    const inputs = [...(element.current?.querySelectorAll<HTMLElement>('[data-path]') ?? [])];
    const paths = inputs.map(({ dataset }) => dataset.path ?? '');
    const fieldErrors = fieldErrorsOf(error);
    const errors = fieldErrors.flatMap(({ field, message }) => {
      const path = inputFor(field, paths);
      return path ? [[path, say(message)] as const] : [];
    });
    if (!errors[0]) return;
    form.setErrors(Object.fromEntries(errors.toReversed()));
    goToInput(element.current, errors[0][0]);
    if (errors.length === fieldErrors.length) setPlaced(error);
  });
  // eslint-disable-next-line react-hooks/set-state-in-effect -- Only the drawn form shows which inputs there are.
  useLayoutEffect(() => place(), [error]);
  return error === placed ? null : error;
}
