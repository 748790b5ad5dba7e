import { Button, Group, Text } from '@mantine/core';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { Dialog } from './Dialog';
import { useCommonText } from './text';

interface Question {
  title: string;
  /** What will happen, and whether it can be undone. */
  message: ReactNode;
  /** By default, "Delete". */
  confirmLabel?: string;
  cancelLabel?: string;
  onConfirm: () => void;
}

const Ask = createContext<(question: Question) => void>(() => {
  throw new Error('A question was asked outside its provider.');
});

/** Gives a function that asks before something is destroyed. */
export const useConfirm = (): ((question: Question) => void) => useContext(Ask);

/** Mantine closes every open dialog on Escape, unless the focus is on an element with this. */
const OWN_ESCAPE = { 'data-mantine-stop-propagation': true };

export function QuestionDialog(props: Question & { onClose: () => void }): ReactNode {
  const { title, message, confirmLabel, cancelLabel, onConfirm, onClose } = props;
  const t = useCommonText();
  return (
    <Dialog
      title={title}
      zIndex={250}
      withCloseButton={false}
      onClose={onClose}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <Text component="div" size="sm">
        {message}
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={onClose} data-autofocus {...OWN_ESCAPE}>
          {cancelLabel ?? t.cancel}
        </Button>
        <Button
          color="red"
          {...OWN_ESCAPE}
          onClick={() => {
            onClose();
            onConfirm();
          }}
        >
          {confirmLabel ?? t.delete}
        </Button>
      </Group>
    </Dialog>
  );
}

/** Shows the questions of the page within it. */
export function Confirmations({ children }: { children: ReactNode }): ReactNode {
  const [question, setQuestion] = useState<Question | null>(null);
  return (
    <Ask value={setQuestion}>
      {children}
      {question && <QuestionDialog {...question} onClose={() => setQuestion(null)} />}
    </Ask>
  );
}
