import { ActionIcon, Tooltip } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './Copy.module.css';
import { useCommonText } from './text';

/** Browsers offer the clipboard only over HTTPS or on loopback. Elsewhere there is no button, and the text is selected by hand. */
export function CopyButton({ value }: { value: string }): ReactNode {
  const t = useCommonText();
  const { copy, copied } = useClipboard();
  if (!isSecureContext) return null;
  const label = copied ? t.copied : t.copy;
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant="subtle"
        color={copied ? 'teal' : 'gray'}
        size={24}
        aria-label={label}
        onClick={() => copy(value)}
      >
        {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </Tooltip>
  );
}

/** A query, command, key or snippet, with a button that copies it. */
export function CodeBlock({ children }: { children: string }): ReactNode {
  return (
    <div className={classes.block}>
      <pre tabIndex={children.length > 400 ? 0 : undefined}>{children}</pre>
      <CopyButton value={children} />
    </div>
  );
}
