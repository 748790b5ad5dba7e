import type { Connection, ConnectionTool } from '@inquest/contracts';
import { Alert, Anchor, Badge, Button, Checkbox, Group, NativeSelect, Stack, Text, Textarea } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { CodeBlock, Empty, ErrorAlert, Loaded, Section, useCommonText, useUnsaved } from '../ui';
import { useText } from './text';
import { parseObject } from './values';

interface Choice {
  access: ConnectionTool['access'];
  pinned: string;
  logSource: boolean;
}

/**
 * Only a tool that was never reviewed is preselected from its hint. A tool whose definition has changed must be chosen
 * again.
 */
function suggested({ access, review, readOnlyHint, pinned, logSource }: ConnectionTool): Choice {
  return { access: review === 'new' && readOnlyHint ? 'read' : access, pinned: JSON.stringify(pinned), logSource };
}

const pinsOf = ({ pinned }: Choice): Record<string, unknown> | undefined => parseObject(pinned.trim() || '{}');

function ToolRow({
  tool,
  choice,
  onChange,
}: {
  tool: ConnectionTool;
  choice: Choice;
  onChange?: (choice: Choice) => void;
}): ReactNode {
  const t = useText();
  const can = useCan();
  const [open, setOpen] = useState(false);
  const { name, description, review, readOnlyHint, inputSchema } = tool;
  const accesses = Object.entries(t.accesses).map(([value, label]) => ({
    value,
    label,
    disabled: value === 'write' && !can('connections:manage'),
  }));
  return (
    <Stack gap={4}>
      <Group gap="xs">
        <Text fw={600} size="sm" ff="monospace" style={{ overflowWrap: 'anywhere' }}>
          {name}
        </Text>
        {(review === 'new' || review === 'changed') && (
          <Badge color={review === 'new' ? 'blue' : 'orange'}>{t.reviews[review]}</Badge>
        )}
        {review !== 'built_in' && readOnlyHint && <Badge color="gray">{t.claimsReadOnly}</Badge>}
        {onChange ? (
          <NativeSelect
            ml="auto"
            size="xs"
            aria-label={t.accessOf(name)}
            data={accesses}
            value={choice.access}
            onChange={(event) => onChange({ ...choice, access: event.target.value as Choice['access'] })}
          />
        ) : (
          review !== 'built_in' && <Badge color="gray">{t.accesses[tool.access]}</Badge>
        )}
      </Group>
      <Text size="sm" c="dimmed" maw={900} style={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>
        {description}{' '}
        {onChange && (
          <Anchor component="button" type="button" inherit aria-expanded={open} onClick={() => setOpen(!open)}>
            {t.details}
          </Anchor>
        )}
      </Text>
      {onChange && (open || !pinsOf(choice)) && (
        <Stack gap="xs" mb="xs">
          <CodeBlock>{JSON.stringify(inputSchema, null, 2)}</CodeBlock>
          <Textarea
            label={t.pinned}
            description={t.pinnedHint}
            spellCheck={false}
            value={choice.pinned}
            error={!pinsOf(choice) && t.notJson}
            onChange={(event) => onChange({ ...choice, pinned: event.target.value })}
          />
        </Stack>
      )}
      {onChange && choice.access === 'read' && (
        <Checkbox
          size="xs"
          label={t.logSource}
          description={!choice.logSource && t.modelOnly}
          checked={choice.logSource}
          onChange={(event) => onChange({ ...choice, logSource: event.target.checked })}
        />
      )}
      {onChange && choice.access === 'write' && (
        <Text size="xs" c="dimmed">
          {t.modelOnly}
        </Text>
      )}
    </Stack>
  );
}

function ToolList({ id, tools, reviewable }: { id: string; tools: ConnectionTool[]; reviewable: boolean }): ReactNode {
  const t = useText();
  const common = useCommonText();
  // Choices are keyed by the tool's digest, so that none applies to a definition that the person did not see.
  const [choices, setChoices] = useState<Record<string, Choice>>({});
  const [saved, setSaved] = useState(choices);
  const save = useAction('reviewConnectionTools', {
    inline: true,
    done: common.saved,
    onSuccess: () => setSaved(choices),
  });
  useUnsaved(choices !== saved);
  const choiceOf = (tool: ConnectionTool): Choice => choices[tool.digest] ?? suggested(tool);
  const unreviewed = tools.filter(({ review }) => review !== 'reviewed').length;
  const submit = (): void =>
    save.mutate({
      id,
      tools: tools.map((tool) => ({
        ...choiceOf(tool),
        name: tool.name,
        digest: tool.digest,
        pinned: pinsOf(choiceOf(tool)),
        logSource: choiceOf(tool).access === 'read' && choiceOf(tool).logSource,
      })),
    });
  if (tools.length === 0) return <Empty title={t.noTools} />;
  return (
    <Stack gap="sm">
      {reviewable && unreviewed > 0 && (
        <Alert color="blue" p="sm">
          {t.unreviewed(unreviewed)}
        </Alert>
      )}
      {tools.map((tool) => (
        <ToolRow
          key={tool.name}
          tool={tool}
          choice={choiceOf(tool)}
          onChange={reviewable ? (choice) => setChoices({ ...choices, [tool.digest]: choice }) : undefined}
        />
      ))}
      <ErrorAlert error={save.error} />
      {reviewable && (
        <Button
          ml="auto"
          loading={save.isPending}
          disabled={tools.some((tool) => !pinsOf(choiceOf(tool)))}
          onClick={submit}
        >
          {t.saveReview}
        </Button>
      )}
    </Stack>
  );
}

export function Tools({ connection: { id, kind, editable } }: { connection: Connection }): ReactNode {
  const t = useText();
  const tools = useApi('listConnectionTools', { id }, { retry: false, refetchOnWindowFocus: false });
  return (
    <Section title={t.tools} description={kind === 'mcp' ? t.toolsHint : t.builtInHint}>
      <Loaded query={tools}>
        {({ items }) => <ToolList id={id} tools={items} reviewable={editable && kind === 'mcp'} />}
      </Loaded>
    </Section>
  );
}
