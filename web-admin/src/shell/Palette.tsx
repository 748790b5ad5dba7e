import '@mantine/spotlight/styles.css';
import { useDebouncedValue } from '@mantine/hooks';
import { Spotlight, spotlight, type SpotlightActionData } from '@mantine/spotlight';
import { IconFileSearch, IconPlus, IconRocket, IconSearch, type Icon } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useApi, useCan, useSession } from '../api';
import { useLanguage } from '../i18n';
import { useFocusReturn } from '../ui/Dialog';
import { useErrorText } from '../api/error-text';
import { useCommonText } from '../ui/text';
import { destinations } from './pages';
import { useText } from './text';

/** Goes to any page or diagnosis from the keyboard, or takes what was typed as a question. */
export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const language = useLanguage();
  const [, navigate] = useLocation();
  const errorText = useErrorText();
  const [typed, setTyped] = useState('');
  const [chosenEarly, setChosenEarly] = useState(false);
  useFocusReturn();
  useEffect(() => spotlight.open(), []);
  const query = typed.trim();
  const [search] = useDebouncedValue(query, 150);
  const found = useApi(
    'listDiagnostics',
    { limit: 5, search: search || undefined },
    { enabled: can('diagnostics:read') },
  );
  const searching = search !== query || found.isLoading;
  const action = (path: string, label: string, Picture: Icon, description?: string | null): SpotlightActionData => ({
    id: path,
    label,
    description: description ?? undefined,
    leftSection: <Picture size={17} stroke={1.7} />,
    onClick: () => navigate(path),
  });
  const pages = [
    ...destinations(useSession())
      .toSorted((a, b) => Number(a.group !== 'main') - Number(b.group !== 'main'))
      .filter(({ group }) => query || group === 'main')
      .map(({ path, label, icon }) => action(path, label[language], icon)),
    action('/start', t.guide, IconRocket),
  ];
  const results = [
    ...(found.data?.items ?? []).map(({ id, title, headline }) =>
      action(`/diagnostics/${id}`, title, IconFileSearch, headline),
    ),
    ...(query && can('diagnostics:write')
      ? [action(`/new?${new URLSearchParams({ query })}`, t.ask(query), IconPlus)]
      : []),
  ];
  // This item is shown while the results for the typed text are loading. Choosing it chooses the first result once they
  // arrive.
  const coming: SpotlightActionData = {
    id: 'coming',
    label: t.searching,
    leftSection: <IconSearch size={17} stroke={1.7} />,
    closeSpotlightOnTrigger: false,
    onClick: () => setChosenEarly(true),
  };
  const target = chosenEarly && !searching ? results[0]?.id : undefined;
  useEffect(() => {
    if (!target) return;
    navigate(target);
    spotlight.close();
  }, [target, navigate]);
  const actions = [
    ...pages.filter(({ id, label }) => `${label} ${id}`.toLowerCase().includes(query.toLowerCase())),
    ...(searching ? [coming] : results),
  ];
  return (
    <Spotlight
      shortcut={null}
      attributes={{ content: { 'aria-label': t.goTo } }}
      onSpotlightClose={onClose}
      // Keyed by place, so that the first stays selected when a search's results arrive.
      actions={actions.map((item, index) => ({ ...item, id: String(index) }))}
      filter={(_, all) => all}
      query={typed}
      onQueryChange={(text) => {
        setTyped(text);
        setChosenEarly(false);
      }}
      nothingFound={found.error ? errorText(found.error) : common.noMatch}
      searchProps={{
        placeholder: t.goToHint,
        'aria-label': t.goToHint,
        maxLength: 200,
        leftSection: <IconSearch size={18} />,
      }}
    />
  );
}
