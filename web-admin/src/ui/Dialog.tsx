import { Button, Group, Modal, Text, type ModalProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useCommonText } from './text';

/** A modal that a stray click does not close, since that would lose what was typed. */
export function Dialog({ opened = true, ...props }: Omit<ModalProps, 'opened'> & { opened?: boolean }): ReactNode {
  const t = useCommonText();
  const [opener] = useState(() => (opened ? document.activeElement : null));
  const close = (): void => {
    props.onClose();
    // Mantine returns the focus only from a dialog that was mounted closed.
    if (opener instanceof HTMLElement) setTimeout(() => opener.focus());
  };
  return (
    <Modal
      opened={opened}
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': t.close }}
      {...props}
      onClose={close}
    />
  );
}

interface Question {
  title: string;
  /** What will happen, and whether it can be undone. */
  message: ReactNode;
  /** By default, "Delete". */
  confirmLabel?: string;
  onConfirm: () => void;
}

/** Gives a function that asks before something is destroyed, and the dialog, to be rendered anywhere. */
export function useConfirm(): [confirm: (question: Question) => void, dialog: ReactNode] {
  const t = useCommonText();
  const [question, setQuestion] = useState<Question | null>(null);
  const close = (): void => setQuestion(null);
  const dialog = question && (
    <Dialog title={question.title} onClose={close}>
      <Text component="div" size="sm">
        {question.message}
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={close} data-autofocus>
          {t.cancel}
        </Button>
        <Button
          color="red"
          onClick={() => {
            close();
            question.onConfirm();
          }}
        >
          {question.confirmLabel ?? t.delete}
        </Button>
      </Group>
    </Dialog>
  );
  return [setQuestion, dialog];
}
