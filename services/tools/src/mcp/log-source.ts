import type { CallToolResult } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Subject } from '@inquest/contracts';
import type { Provenance, ToolResult } from '../tool/connector';
import { windowOf, type Range } from '../tool/window';
import { parseJson } from '../logs/line';
import { searchResult } from '../logs/summary';
import { surveyLogs, type Lines, type LogFilter } from '../logs/survey';
import { offer, type Arguments, type OfferedTool } from '../tool/offered-tool';
import { isClsSearch, limitOf, logArguments, MAX_LIMIT, nameFor } from './log-arguments';
import { isCut, lineOf, recordsIn } from './log-records';
import { requireValid } from './proxied-tool';
import { textsOf, toToolResult } from './result';
import type { Definition, McpServer } from './server';

const searchArguments = z.object({
  query: z
    .string()
    .min(1)
    .max(4000)
    .optional()
    .describe("In the log store's own syntax. Without it, errors before and after the onset"),
  limit: z.int().min(1).max(MAX_LIMIT).optional(),
});

const phrase = (text: string): string => `"${text.replace(/["\\*]/g, '\\$&')}"`;

/** Builds a query of full-text terms, because a topic may have no indexed field. */
function toCql({ services, words }: LogFilter): string {
  const levels = words.join(' OR ');
  return services.length ? `(${services.map(phrase).join(' OR ')}) AND (${levels})` : levels;
}

function clsPins(pinned: Arguments, { alert }: Subject): Arguments {
  const labels = alert?.labels ?? {};
  const Region = pinned.Region ?? labels.cls_region ?? labels.region;
  const TopicId = pinned.TopicId ?? labels.cls_topic_id ?? labels.topic_id;
  if (Region && (TopicId || pinned.Topics))
    return { Sort: 'asc', ...pinned, Region, ...(!pinned.Topics && { TopicId }) };
  throw new Error(
    'There is no region or topic to search. Set them on the connection, or give the alert the labels cls_region and cls_topic_id.',
  );
}

/** Runs the searches of one call through one MCP tool. */
class Searches {
  private readonly cls: boolean;
  private readonly pinned: Arguments;
  private readonly limit: number;

  constructor(
    private readonly definition: Definition,
    pinned: Arguments,
    private readonly subject: Subject,
    private readonly send: (args: Arguments) => Promise<CallToolResult>,
    private readonly uiUrl: string | null,
  ) {
    this.cls = isClsSearch(definition.tool);
    this.pinned = this.cls ? clsPins(pinned, subject) : pinned;
    this.limit = limitOf(definition.tool, pinned);
  }

  survey(): Promise<ToolResult> {
    // The query syntax of other servers is unknown, but a single word works in all of them.
    const queryOf = (filter: LogFilter): string => (this.cls ? toCql(filter) : 'error');
    // On those servers every suspect gets the same query, so each distinct search is sent only once.
    const asked = new Map<string, Promise<Lines>>();
    const search = (query: string, range: Range): Promise<Lines> => {
      const key = `${range.from} ${range.to} ${query}`;
      const lines =
        asked.get(key) ?? this.ask(query, range, this.limit).then((result) => this.linesIn(result, this.limit));
      asked.set(key, lines);
      return lines;
    };
    return surveyLogs(
      {
        provenance: (filter, range) => this.provenance(queryOf(filter), range),
        count: (filter, range) => this.count(queryOf(filter), range),
        fetch: async (filter, range) => {
          const { lines, whole } = await search(queryOf(filter), range);
          // A full-text search also finds other services' lines that merely mention this one.
          const wanted = lines.filter(
            ({ service }) => !service || !filter.services.length || filter.services.includes(service),
          );
          return { lines: wanted.filter(({ time }) => time >= range.from && time < range.to), whole };
        },
      },
      this.subject,
    );
  }

  async answer(query: string, asked = this.limit): Promise<ToolResult> {
    const range = windowOf(this.subject);
    const limit = Math.min(asked, this.limit);
    const provenance = this.provenance(query, range, limit);
    const result = await this.ask(query, range, limit, this.cls ? { Sort: 'desc' } : {});
    if (this.cls && /\|\s*select\b/i.test(query)) return { ...provenance, ...toToolResult(result) };
    const { lines, whole } = this.linesIn(result, limit);
    const counted = whole ? lines.length : await this.count(query, range);
    return { ...provenance, ...searchResult(lines, { count: counted ?? lines.length, exact: counted !== null }) };
  }

  private async ask(query: string, range: Range, limit: number, extra: Arguments = {}): Promise<CallToolResult> {
    const args = logArguments(this.definition.tool, { ...this.pinned, ...extra }, query, range, limit);
    const result = await this.send(requireValid(this.definition, args));
    if (result.isError) throw new Error(textsOf(result).join(' ') || 'The search failed.');
    return result;
  }

  private linesIn(result: CallToolResult, limit: number): Lines {
    const records = recordsIn(result);
    const whole =
      !isCut(result) && records.length < limit && (Boolean(nameFor(this.definition.tool, 'limit')) || !records.length);
    return { lines: records.flatMap((record) => lineOf(record) ?? []), whole };
  }

  /** Counts the matches with SQL, or resolves to null. A topic in infrequent-access storage cannot run SQL. */
  private async count(query: string, range: Range): Promise<number | null> {
    if (!this.cls || this.pinned.Query) return null;
    const result = await this.ask(`${query} | SELECT count(*) AS total`, range, 1).catch(() => null);
    const [row] = result ? recordsIn(result) : [];
    const total = Number(Object(typeof row === 'string' ? parseJson(row) : row).total);
    return Number.isInteger(total) ? total : null;
  }

  private provenance(query: string, { from, to }: Range, limit = this.limit): Provenance {
    const { tool } = this.definition;
    const args = logArguments(tool, this.pinned, query, { from, to }, limit);
    const described = { query: `${tool.name} ${JSON.stringify(args)}`, from, to };
    if (!this.cls) return { ...described, ...(this.uiUrl && { link: this.uiUrl }) };
    const page = new URLSearchParams({
      region: String(args.Region),
      topic_id: String(args.TopicId ?? ''),
      time: [from, to].map((time) => new Date(time).toISOString()).join(','),
      queryBase64: Buffer.from(String(args.Query)).toString('base64'),
    });
    return { ...described, ...(this.uiUrl && { link: `${this.uiUrl}?${page}` }) };
  }
}

/**
 * Offers a tool as a log source. Inquest fills in every argument but the query, from the subject and the pinned
 * arguments.
 */
export function logSource(
  definition: Definition,
  pinned: Arguments,
  server: McpServer,
  uiUrl: string | null,
): OfferedTool {
  const { tool } = definition;
  const syntax = isClsSearch(tool)
    ? 'The query is CQL, such as level:error AND "timed out".'
    : (tool.description ?? '');
  const description = `Searches the logs of the time being diagnosed. ${syntax}`;
  return offer(
    tool.name,
    { description, arguments: searchArguments, stages: ['opening', 'closer'] },
    async (given, subject, signal) => {
      const { query, limit } = given as z.infer<typeof searchArguments>;
      const searches = new Searches(
        definition,
        pinned,
        subject,
        (args) => server.call(definition, args, 'read', signal),
        uiUrl,
      );
      return query ? searches.answer(query, limit) : searches.survey();
    },
  );
}
