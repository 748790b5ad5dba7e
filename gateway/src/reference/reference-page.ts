import type { Entry, OpenApi, Schema } from './openapi';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 62rem; margin: auto; padding: 1rem 1.5rem 4rem }
h2 { margin-top: 2.5rem; text-transform: capitalize } h3 { margin: 1rem 0 .25rem; font-size: .9rem }
nav a { margin-right: 1rem; text-transform: capitalize; display: inline-block }
details { border-top: 1px solid #8884 } details > div { padding: 0 1.2rem 1rem }
summary { padding: .5rem 0; cursor: pointer } summary span { margin-left: .75rem }
code, pre { font: 13px/1.5 ui-monospace, monospace } summary b { display: inline-block; width: 4.2em }
pre { margin: 0; padding: .75rem; border-radius: 6px; background: #8882; overflow-wrap: anywhere; white-space: pre-wrap }`;

const escape = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function notes({ format, minimum, maximum, maxLength, maxItems, default: fallback, description }: Schema): string {
  const facts = Object.entries({ min: minimum, max: maximum ?? maxLength ?? maxItems, default: fallback })
    .filter(([, value]) => value !== undefined)
    .map(([label, value]) => `${label} ${JSON.stringify(value)}`);
  const text = [description, format, ...facts].filter(Boolean).join(', ');
  return text && `  // ${text}`;
}

/** Writes a schema in TypeScript's notation, which is easier to read than JSON Schema. */
function shape(schema: Schema, indent = ''): string {
  const options = schema.anyOf ?? schema.oneOf;
  if (schema.$ref) return schema.$ref.replace(/^.*\//, '');
  if (options) return options.map((option) => shape(option, indent)).join(' | ');
  if (schema.enum || 'const' in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(' | ');
  if (schema.prefixItems) return `[${schema.prefixItems.map((item) => shape(item as Schema, indent)).join(', ')}]`;
  if (schema.type === 'array') return `Array<${shape((schema.items ?? {}) as Schema, indent)}>`;
  if (schema.type !== 'object') return [schema.type ?? 'unknown'].flat().join(' | ');
  if (!schema.properties) return `Record<string, ${shape((schema.additionalProperties || {}) as Schema, indent)}>`;
  const fields = (Object.entries(schema.properties) as [string, Schema][]).map(
    ([name, field]) =>
      `${indent}  ${name}${schema.required?.includes(name) ? '' : '?'}: ${shape(field, `${indent}  `)}${notes(field)}\n`,
  );
  return fields.length ? `{\n${fields.join('')}${indent}}` : '{}';
}

const block = (heading: string, text: string): string =>
  `<h3>${escape(heading)}</h3>${text && `<pre>${escape(text)}</pre>`}`;

const disclosure = (id: string, summary: string, body: string): string =>
  `<details><summary>${summary}</summary><div id="${escape(id)}">${body}</div></details>`;

function operation(method: string, path: string, entry: Entry): string {
  const { operationId, summary, parameters, requestBody, responses } = entry;
  const parameterLines = parameters.map(
    ({ name, required, schema, in: where }) =>
      `${name}${required ? '' : '?'} (${where}): ${shape(schema)}${notes(schema)}`,
  );
  const body = [
    `<p>Permission: <code>${escape(entry['x-permission'])}</code>. Operation: <code>${escape(operationId)}</code>.</p>`,
    parameters.length ? block('Parameters', parameterLines.join('\n')) : '',
    ...Object.entries(requestBody?.content ?? {}).map(([type, { schema }]) =>
      block(`Body, as ${type}`, shape(schema) + notes(schema)),
    ),
    ...Object.entries(responses)
      .filter(([status]) => status !== 'default')
      .map(([status, { description, content = {} }]) =>
        block(
          `${status}: ${description}`,
          Object.values(content)
            .map(({ schema }) => shape(schema) + notes(schema))
            .join(),
        ),
      ),
  ];
  return disclosure(
    operationId,
    `<code><b>${method.toUpperCase()}</b>${escape(path)}</code><span>${escape(summary)}</span>`,
    body.join(''),
  );
}

/** Renders one page with no script and no external resource, so that it works on an air-gapped network. */
export function referencePage({ info, tags, paths, components }: OpenApi): string {
  const entries = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, entry]) => ({ path, method, entry })),
  );
  const sections = [
    ...tags.map(({ name }) => ({
      name,
      items: entries
        .filter(({ entry }) => entry.tags.includes(name))
        .map(({ method, path, entry }) => operation(method, path, entry)),
    })),
    {
      name: 'types',
      items: Object.entries(components.schemas).map(([name, schema]) =>
        disclosure(name, `<code>${escape(name)}</code>`, `<pre>${escape(shape(schema))}</pre>`),
      ),
    },
  ].filter(({ items }) => items.length);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${escape(info.title)}</title><style>${STYLE}</style><main>
<h1>${escape(`${info.title} ${info.version}`)}</h1>
<p>${escape(info.description)} This page is made from <a href="/openapi.json">openapi.json</a>.</p>
<nav>${sections.map(({ name }) => `<a href="#${name}">${name}</a>`).join('')}</nav>
${sections.map(({ name, items }) => `<h2 id="${name}">${name}</h2>${items.join('\n')}`).join('\n')}</main></html>`;
}
