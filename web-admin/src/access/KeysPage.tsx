import type { ReactNode } from 'react';
import { useCan } from '../api';
import { Page } from '../ui';
import { KeyTable } from './KeyTable';
import { NewKey } from './NewKey';
import { useText } from './text';

export default function KeysPage(): ReactNode {
  const t = useText();
  const can = useCan();
  return (
    <Page title={t.keys} description={t.allKeysHint} actions={can('keys:write') && <NewKey />}>
      <KeyTable all />
    </Page>
  );
}
