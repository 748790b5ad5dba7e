import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/States';
import { useText } from './text';

function Crashed(): ReactNode {
  const t = useText();
  return (
    <Empty icon={IconAlertTriangle} title={t.crashed} hint={t.crashedHint}>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Empty>
  );
}

/** Keeps the navigation usable when a page throws, or its script cannot be fetched. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    return this.state.crashed ? <Crashed /> : this.props.children;
  }
}
