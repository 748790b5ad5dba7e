import { Alert, Anchor, Button, Paper, SegmentedControl } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan, useUrlState } from '../api';
import { useLanguage } from '../i18n';
import { Empty, Loaded, optionsOf, Page, Time } from '../ui';
import { BlindSpots } from './BlindSpots';
import { Declarations } from './Declarations';
import { DeclareDialog, type Draft } from './DeclareDialog';
import { EntityList } from './EntityList';
import { useText } from './text';
import { useSystem } from './use-system';

export default function TopologyPage(): ReactNode {
  const t = useText();
  const can = useCan();
  const language = useLanguage();
  const [chosen, choose] = useUrlState({ view: 'map' });
  const view = Object.hasOwn(t.views, chosen.view) ? chosen.view : 'map';
  const [draft, setDraft] = useState<Draft | null>(null);
  const { map, nodes, spots } = useSystem();
  const refresh = useAction('refreshSystem');
  const { refreshedAt, refreshing, refreshError, items = [] } = spots.data ?? {};
  const [worst] = items;
  const views = optionsOf({ ...t.views, spots: items.length ? `${t.views.spots} (${items.length})` : t.views.spots });
  const nothingYet = <Empty title={refreshing ? t.reading : t.empty} hint={refreshing ? undefined : t.emptyHint} />;
  return (
    <Page
      title={t.title}
      description={
        <>
          {t.description} {refreshing && <span role="status">{t.reading}</span>}
          {!refreshing && refreshedAt && (
            <>
              {t.refreshed} <Time value={refreshedAt} format="ago" />
            </>
          )}
        </>
      }
      actions={
        <>
          {can('diagnostics:write') && (
            <Button variant="default" loading={refreshing} onClick={() => refresh.mutate({})}>
              {t.refresh}
            </Button>
          )}
          {can('incidents:write') && <Button onClick={() => setDraft({ kind: 'edge' })}>{t.declare}</Button>}
        </>
      }
    >
      {refreshError && <Alert color="red">{t.refreshFailed(refreshError)}</Alert>}
      <SegmentedControl
        aria-label={t.view}
        w="fit-content"
        data={views}
        value={view}
        onChange={(value) => choose({ view: value })}
      />
      {view === 'map' && worst?.harm === 'high' && (
        <Alert color="orange" p="sm">
          {worst.text[language]}{' '}
          <Anchor component={Link} href="/system?view=spots" size="sm" underline="always">
            {t.seeSpots}
          </Anchor>
        </Alert>
      )}
      {view === 'map' && <Loaded query={map}>{() => (nodes.size ? <EntityList nodes={nodes} /> : nothingYet)}</Loaded>}
      {view === 'spots' && (
        <Loaded query={spots}>
          {() => (
            <Paper withBorder p="md">
              <BlindSpots spots={items} onDeclare={setDraft} />
              {!worst && (refreshedAt && !refreshError ? <Empty title={t.noSpots} hint={t.noSpotsHint} /> : nothingYet)}
            </Paper>
          )}
        </Loaded>
      )}
      {view === 'declarations' && <Declarations />}
      {draft && <DeclareDialog draft={draft} nodes={nodes} onClose={() => setDraft(null)} />}
    </Page>
  );
}
