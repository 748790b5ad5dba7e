import type { Connection, Output } from '@inquest/contracts';
import {
  Anchor,
  Button,
  Checkbox,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Text,
  Textarea,
  TextInput,
} from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useSession } from '../api';
import { required } from '../required';
import { Dialog, EndpointFields, Form, Loaded, optionsOf, useCommonText } from '../ui';
import { TestResult } from './Health';
import { exampleUrl, isDatabase, kindName } from './kinds';
import { usePlace } from './place';
import { SettingFields, type Setting } from './SettingFields';
import { useText } from './text';
import { arePairs, toFields, valuesOf, type ConnectionValues } from './values';

/** A connector lists its settings by how often they are needed. */
const SETTINGS_SHOWN = 2;

type FormOf = { form: UseFormReturnType<ConnectionValues> };

function ProgramFields({ form, storedEnv }: FormOf & { storedEnv: string[] }): ReactNode {
  const t = useText();
  return (
    <>
      <TextInput label={t.command} placeholder="npx" required {...form.getInputProps('command')} />
      <Textarea label={t.args} description={t.oneEach} rows={3} spellCheck={false} {...form.getInputProps('args')} />
      <Textarea
        label={t.env}
        description={t.envHint(storedEnv)}
        rows={2}
        spellCheck={false}
        {...form.getInputProps('env')}
      />
      <TextInput label={t.inheritEnv} description={t.inheritHint} {...form.getInputProps('inheritEnv')} />
    </>
  );
}

function CommonFields({ form }: FormOf): ReactNode {
  const t = useText();
  const speaksHttp = !isDatabase(form.getValues().kind);
  return (
    <>
      {speaksHttp && (
        <TextInput label={t.uiUrl} description={t.uiUrlHint} inputMode="url" {...form.getInputProps('uiUrl')} />
      )}
      <Textarea
        label={t.serves}
        description={t.servesHint}
        rows={2}
        spellCheck={false}
        {...form.getInputProps('serves')}
      />
      {speaksHttp && (
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
          {(['concurrency', 'perSecond', 'timeoutSeconds'] as const).map((limit) => (
            <NumberInput key={limit} label={t[limit]} min={0} hideControls {...form.getInputProps(`limits.${limit}`)} />
          ))}
        </SimpleGrid>
      )}
      <Checkbox label={t.enabled} {...form.getInputProps('enabled', { type: 'checkbox' })} />
    </>
  );
}

interface Props {
  saved?: Connection;
  onSaved: (connection: Connection) => void;
  onClose: () => void;
}

function ConnectionForm({
  saved,
  kinds,
  onSaved,
  onClose,
}: Props & { kinds: Output<'listConnectionKinds'> }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { owner } = usePlace();
  const { operator } = useSession();
  const [advanced, setAdvanced] = useState(false);
  const test = useAction('testConnectionDraft', { inline: true, refresh: false });
  const create = useAction('createConnection', { inline: true, onSuccess: onSaved });
  const update = useAction('updateConnection', { inline: true, onSuccess: onSaved, done: common.saved });
  const pairs = (text: string): string | null => (arePairs(text) ? null : t.notPairs);
  const form = useForm<ConnectionValues>({
    initialValues: valuesOf(kinds.defaultLimits, saved),
    validate: { serves: pairs, env: pairs },
    onValuesChange: () => test.reset(),
  });

  const { kind, reach } = form.getValues();
  const { mcp, settingsSchema } = required(
    kinds.items.find((each) => each.kind === kind),
    `the kind ${kind}`,
  );
  const settings = Object.entries((settingsSchema.properties ?? {}) as Record<string, Setting>);
  const submit = (values: ConnectionValues): void => {
    const fields = { ...toFields(values, saved), name: values.name.trim() || kindName(kind) };
    if (saved) update.mutate({ ...fields, id: saved.id });
    else create.mutate({ ...fields, kind, owner });
  };
  const runTest = (): unknown =>
    form.validate().hasErrors || test.mutate({ ...toFields(form.getValues(), saved), kind, id: saved?.id });
  const testButton = (
    <Button variant="default" mr="auto" loading={test.isPending} onClick={runTest}>
      {t.test}
    </Button>
  );
  return (
    <Form
      form={form}
      action={saved ? update : create}
      onSubmit={submit}
      onCancel={onClose}
      buttons={testButton}
      testError={test.error}
    >
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect
          label={t.kind}
          disabled={Boolean(saved)}
          data={kinds.items.map((each) => ({ value: each.kind, label: kindName(each.kind) }))}
          value={kind}
          onChange={(event) => form.setValues({ kind: event.target.value, settings: {}, reach: 'url' })}
        />
        <TextInput label={common.name} placeholder={kindName(kind)} {...form.getInputProps('name')} />
      </SimpleGrid>
      {mcp && operator && <NativeSelect label={t.reach} data={optionsOf(t.reaches)} {...form.getInputProps('reach')} />}
      {reach === 'command' ? (
        <ProgramFields form={form} storedEnv={saved?.envNames ?? []} />
      ) : (
        <EndpointFields
          form={form}
          placeholder={exampleUrl(kind)}
          database={isDatabase(kind)}
          clouds={kind === 'prometheus'}
        />
      )}
      <SettingFields form={form} settings={advanced ? settings : settings.slice(0, SETTINGS_SHOWN)} />
      {advanced ? (
        <CommonFields form={form} />
      ) : (
        <Text component="div" size="sm">
          <Anchor component="button" type="button" onClick={() => setAdvanced(true)}>
            {t.advanced}
          </Anchor>
        </Text>
      )}
      <TestResult result={test.data} />
    </Form>
  );
}

export function ConnectionDialog(props: Props): ReactNode {
  const t = useText();
  const kinds = useApi('listConnectionKinds', {}, { staleTime: Infinity });
  return (
    <Dialog title={props.saved ? t.edit : t.add} onClose={props.onClose} size="lg">
      <Loaded query={kinds}>{(data) => <ConnectionForm {...props} kinds={data} />}</Loaded>
    </Dialog>
  );
}
