import { isDeepStrictEqual } from 'node:util';
import { InquestError, type ConnectionTool, type ToolReview } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';
import type { ToolPolicy } from '../connections/connection';
import { isClsSearch, logSourceFault } from './log-arguments';
import type { Definition } from './server';

/** A tool that is new, or has changed since its review, has no policy in force. The digest covers the name. */
export function allowedAmong(definitions: Definition[], policies: ToolPolicy[]): [Definition, ToolPolicy][] {
  const allowed = new Map(policies.filter(({ access }) => access !== 'off').map((policy) => [policy.digest, policy]));
  return definitions.flatMap((definition): [Definition, ToolPolicy][] => {
    const policy = allowed.get(definition.digest);
    return policy ? [[definition, policy]] : [];
  });
}

export function describeTool(definition: Definition, policies: ToolPolicy[], secrets: string[]): ConnectionTool {
  const { name, description = '', inputSchema, annotations } = definition.tool;
  const last = policies.find((policy) => policy.name === name);
  const current = last?.digest === definition.digest ? last : undefined;
  return {
    name,
    ...redactDeep({ description, inputSchema, pinned: last?.pinned ?? {} }, secrets),
    access: current?.access ?? 'off',
    review: current ? 'reviewed' : last ? 'changed' : 'new',
    readOnlyHint: annotations?.readOnlyHint === true,
    digest: definition.digest,
    logSource: last?.logSource ?? isClsSearch(definition.tool),
  };
}

export function reviewed(
  review: ToolReview,
  definition: Definition | undefined,
  last: ToolPolicy | undefined,
  secrets: string[],
): ToolPolicy {
  const { name, access } = review;
  const refuse = (reason: string): never => {
    throw new InquestError('INVALID_INPUT', `${name}: ${reason}`);
  };
  if (!definition) return refuse('the server has no such tool.');
  const { tool, digest } = definition;
  if (review.digest && review.digest !== digest)
    throw new InquestError('CONFLICT', `${name} has changed since you read it. Read it again.`);

  const shown = redactDeep(last?.pinned ?? {}, secrets);
  const pinned = Object.fromEntries(
    Object.entries(review.pinned ?? shown).map(([key, value]) => [
      key,
      last && isDeepStrictEqual(value, shown[key]) ? last.pinned[key] : value,
    ]),
  );
  // CLS's search is always a log source. Otherwise a model could choose its region, topic and time range.
  const logSource = isClsSearch(tool) || (review.logSource ?? last?.logSource ?? false);
  if (access !== 'off') {
    const unknown = Object.keys(pinned).find((key) => !Object.hasOwn(tool.inputSchema.properties ?? {}, key));
    if (unknown) refuse(`it has no argument ${unknown} to pin.`);
    const fault = logSource && (access === 'write' ? 'a log source must be read-only.' : logSourceFault(tool, pinned));
    if (fault) refuse(fault);
  }
  return { name, access, digest, pinned, logSource };
}
