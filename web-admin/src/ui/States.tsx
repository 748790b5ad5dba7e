import { ApiError } from '@inquest/client';
import { Alert, Button, Group, Skeleton, Stack, Text, ThemeIcon } from '@mantine/core';
import { IconAlertTriangle, IconInbox, IconLock, IconSearch, IconWifiOff, type Icon } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { isOffline, useErrorText } from '../api/error-text';
import { useCommonText } from './text';

interface EmptyProps {
  icon?: Icon;
  title: string;
  /** What to do next. */
  hint?: ReactNode;
  /** The buttons that do it. */
  children?: ReactNode;
}

export function Empty({ icon: Picture = IconInbox, title, hint, children }: EmptyProps): ReactNode {
  return (
    <Stack align="center" ta="center" gap={6} py={48} px="md">
      <ThemeIcon variant="light" color="gray" size={40} radius="xl" mb={4}>
        <Picture size={20} stroke={1.6} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text c="dimmed" size="sm" maw={460}>
          {hint}
        </Text>
      )}
      {children && (
        <Group mt="xs" gap="xs" justify="center">
          {children}
        </Group>
      )}
    </Stack>
  );
}

export function NoMatch(): ReactNode {
  const t = useCommonText();
  return <Empty icon={IconSearch} title={t.noMatch} hint={t.noMatchHint} />;
}

export function NoPermission(): ReactNode {
  const t = useCommonText();
  return <Empty icon={IconLock} title={t.forbidden} hint={t.forbiddenHint} />;
}

export function NotFound(): ReactNode {
  const t = useCommonText();
  return <Empty icon={IconSearch} title={t.notFound} hint={t.notFoundHint} />;
}

export function Loading(): ReactNode {
  return (
    <Stack gap="sm" py="sm" role="status" aria-busy aria-label={useCommonText().loading}>
      {['40%', '100%', '100%', '75%'].map((width, index) => (
        <Skeleton key={index} height={22} width={width} />
      ))}
    </Stack>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => void }): ReactNode {
  const t = useCommonText();
  const errorText = useErrorText();
  if (error instanceof ApiError && error.status === 403) return <NoPermission />;
  if (error instanceof ApiError && error.status === 404) return <NotFound />;
  const [icon, title] = isOffline(error) ? [IconWifiOff, t.offline] : [IconAlertTriangle, t.failed];
  return (
    <div role="alert">
      <Empty icon={icon} title={title} hint={errorText(error)}>
        {retry && (
          <Button variant="default" onClick={retry}>
            {t.retry}
          </Button>
        )}
      </Empty>
    </div>
  );
}

export function ErrorAlert({ error }: { error: Error | null }): ReactNode {
  const errorText = useErrorText();
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} />} p="sm">
      {errorText(error)}
    </Alert>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or why there is none. Data that could not be refreshed stays, and says so. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const t = useCommonText();
  const errorText = useErrorText();
  const { data, error } = query;
  const refused = error instanceof ApiError && [403, 404].includes(error.status);
  if (error && (data === undefined || refused)) return <Failure error={error} retry={() => void query.refetch()} />;
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && (
        <Alert color="yellow" icon={<IconWifiOff size={18} />} p="sm" mb="sm" title={t.stale}>
          {errorText(error)}
        </Alert>
      )}
      {children(data)}
    </>
  );
}
