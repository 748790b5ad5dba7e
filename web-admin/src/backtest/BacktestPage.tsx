import type { Backtest } from '@inquest/contracts';
import { Button, NativeSelect } from '@mantine/core';
import { IconPlayerTrackPrev } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAction, useApi } from '../api';
import { Empty, Loaded, Page, useTimeFormat } from '../ui';
import { openBacktest, StartButton, useMayBacktest } from './Offer';
import { PeriodDialog } from './PeriodDialog';
import { isUnderWay, Results } from './Results';
import { useText } from './text';

const POLL_MS = 1000;
const RUNS_SHOWN = 20;

/**
 * If a period ended when its backtest began, it is extended to now. It keeps its start, so that no outage drops out.
 */
function sameAgain({ from, to, createdAt }: Backtest): { from: string; to?: string } {
  const wasUntilNow = Date.parse(createdAt) - Date.parse(to) < 60_000;
  const stillFits = Date.now() - Date.parse(from) < 90 * 86_400_000;
  return wasUntilNow && stillFits ? { from } : { from, to };
}

export default function BacktestPage(): ReactNode {
  const t = useText();
  const format = useTimeFormat();
  const allowed = useMayBacktest();
  const [choosing, setChoosing] = useState(false);
  const runs = useApi('listBacktests', { limit: RUNS_SHOWN });
  const id = useParams<{ id?: string }>().id ?? runs.data?.items[0]?.id ?? '';
  const shown = useApi(
    'getBacktest',
    { id },
    { enabled: id !== '', refetchInterval: ({ state }) => isUnderWay(state.data) && POLL_MS },
  );
  const again = useAction('startBacktest', { onSuccess: openBacktest });
  const backtest = shown.data;
  const idle = allowed && !isUnderWay(backtest);
  const actions = (
    <>
      {runs.data && runs.data.items.length > 1 && (
        <NativeSelect
          aria-label={t.run}
          value={id}
          data={runs.data.items.map((run) => ({ value: run.id, label: format(run.createdAt) }))}
          onChange={({ currentTarget }) => openBacktest({ id: currentTarget.value })}
        />
      )}
      {idle && (
        <Button variant="default" onClick={() => setChoosing(true)}>
          {t.otherPeriod}
        </Button>
      )}
      {idle && backtest && (
        <Button loading={again.isPending} onClick={() => again.mutate(sameAgain(backtest))}>
          {t.again}
        </Button>
      )}
    </>
  );
  const description = backtest && (
    <>
      <b>
        {format(backtest.from)} – {format(backtest.to)}
      </b>
      <div>{t.hint}</div>
    </>
  );
  return (
    <Page title={t.title} description={description} actions={actions}>
      {id ? (
        <Loaded query={shown}>{(loaded) => <Results key={loaded.id} backtest={loaded} />}</Loaded>
      ) : (
        <Loaded query={runs}>
          {() => (
            <Empty icon={IconPlayerTrackPrev} title={t.offer} hint={t.hint}>
              {allowed && <StartButton />}
            </Empty>
          )}
        </Loaded>
      )}
      {choosing && <PeriodDialog onClose={() => setChoosing(false)} />}
    </Page>
  );
}
