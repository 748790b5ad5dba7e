import { isDeepStrictEqual } from 'node:util';
import { InquestError, type ConnectionFields, type ConnectionLimits } from '@inquest/contracts';
import { given, newId } from '@inquest/db';
import { separateCredentials } from '@inquest/egress';
import { redact, REDACTED } from '@inquest/redaction';
import { shownArgs, shownUrl, type Access, type Connection } from '../connections/connection';

/** Prometheus runs 20 queries at once and a CLS topic 15, so this leaves room for the people who use them too. */
export const DEFAULT_LIMITS: ConnectionLimits = { concurrency: 8, perSecond: 100, timeoutSeconds: 30 };

export function blankConnection(identity: Pick<Connection, 'workspaceId' | 'ownerId' | 'name' | 'kind'>): Connection {
  return {
    ...identity,
    id: newId(),
    access: { endpoint: null, program: null, privileged: false, policies: [] },
    uiUrl: null,
    settings: {},
    serves: {},
    limits: DEFAULT_LIMITS,
    enabled: true,
    revision: 0,
    healthError: null,
    healthSince: null,
    createdAt: new Date(),
  };
}

function withEndpoint(before: Access, fields: ConnectionFields, operator: boolean): Access {
  const typed = fields.url === undefined || fields.url === shownUrl(before) ? before.endpoint?.url : fields.url;
  if (!typed) throw new InquestError('INVALID_INPUT', 'url: give the address of the server.');
  if (typed.includes(REDACTED))
    throw new InquestError('INVALID_INPUT', `url: type the secret again, in place of ${REDACTED}.`);
  const { url, credentials } = separateCredentials({ url: typed, credentials: fields.credentials });
  const ca = fields.ca === undefined ? before.endpoint?.ca : fields.ca;
  // Credentials, tool reviews and an operator's privilege belong to one address, and never carry over to another.
  if (!before.endpoint || new URL(url).href !== new URL(before.endpoint.url).href)
    return { endpoint: { url, credentials, ca }, program: null, privileged: operator, policies: [] };
  return {
    ...before,
    endpoint: { url, credentials: credentials ?? before.endpoint.credentials, ca },
    privileged: before.privileged || (operator && fields.url !== undefined),
  };
}

function withProgram(before: Access, fields: ConnectionFields, operator: boolean): Access {
  const stored = before.program ?? { command: '', args: [], env: {}, inheritEnv: ['PATH'] };
  const shown = shownArgs(before);
  const program = {
    command:
      fields.command === undefined || fields.command === redact(stored.command) ? stored.command : fields.command,
    args: fields.args?.map((arg, index) => (arg === shown[index] ? (stored.args[index] ?? arg) : arg)) ?? stored.args,
    env: fields.env ?? stored.env,
    inheritEnv: fields.inheritEnv ?? stored.inheritEnv,
  };
  if (!operator && !isDeepStrictEqual(program, before.program))
    throw new InquestError(
      'FORBIDDEN',
      'Only the operator can add or change a stdio server, since it runs a program on the host.',
    );
  if (program.args.some((arg) => arg.includes(REDACTED)))
    throw new InquestError('INVALID_INPUT', `args: type the secret again, in place of ${REDACTED}.`);
  return { endpoint: null, program, privileged: true, policies: before.program ? before.policies : [] };
}

/** Returns the connection as it would be after an edit. A field that is not given keeps its value. */
export function edited(
  before: Connection,
  fields: ConnectionFields & { name?: string },
  operator: boolean,
): Connection {
  const { name, uiUrl, settings, serves, enabled } = fields;
  if (fields.url && fields.command) throw new InquestError('INVALID_INPUT', 'Give either url or command, not both.');
  if (uiUrl && redact(uiUrl) !== uiUrl)
    throw new InquestError('INVALID_INPUT', 'uiUrl: everyone who reads a report sees it, so it cannot hold a secret.');
  const runsProgram = fields.command ?? (!fields.url && before.access.program);
  return {
    ...before,
    ...given({ name, uiUrl, settings, serves, enabled }),
    limits: { ...before.limits, ...given(fields.limits ?? {}) },
    access: (runsProgram ? withProgram : withEndpoint)(before.access, fields, operator),
  };
}
