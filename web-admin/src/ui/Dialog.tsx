import { Modal, type ModalProps } from '@mantine/core';
import { useContext, useEffect, useState, type ReactNode } from 'react';
import { Form, type FormProps } from './Form';
import { useCommonText } from './text';
import { DraftsContext } from './unsaved';

/** Gives the focus back when the caller unmounts. Mantine does that only for a dialog that was mounted closed. */
export function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(
    () => () => {
      // The focus is given back only if a new page has not taken it.
      if (document.activeElement === document.body) opener?.focus();
    },
    [opener],
  );
}

/** A modal that a stray click does not close, and that asks before it closes on unsaved text. */
export function Dialog({ onClose, ...props }: Omit<ModalProps, 'opened'>): ReactNode {
  const t = useCommonText();
  useFocusReturn();
  const around = useContext(DraftsContext);
  const [drafts] = useState(() => around.inner());
  return (
    <DraftsContext value={drafts}>
      <Modal
        opened
        closeOnClickOutside={false}
        closeButtonProps={{ 'aria-label': t.close }}
        onClose={() => drafts.leave(onClose)}
        {...props}
      />
    </DraftsContext>
  );
}

type FormDialogProps<Values> = FormProps<Values> & Pick<ModalProps, 'title' | 'size' | 'onClose'>;

export function FormDialog<Values>({ title, size, onClose, ...form }: FormDialogProps<Values>): ReactNode {
  return (
    <Dialog title={title} size={size} onClose={onClose}>
      <Form {...form} onCancel={onClose} />
    </Dialog>
  );
}
