import { z } from 'zod';
import { tool, type Connector, type ToolContext } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import { changeOf } from './annotations';
import { listDataSources } from './data-sources';

const settings = z.strictObject({});
type Settings = z.infer<typeof settings>;

const MAX_ANNOTATIONS = 500;
const annotationsReply = z.array(
  z.object({ time: z.number(), text: z.string().default(''), tags: z.array(z.string()).nullish() }),
);

const annotationsTool = tool({
  description: "List Grafana's annotations in the diagnosis's period, such as deployments",
  arguments: z.strictObject({}),
  stages: ['opening', 'recovery'],
  async run(_args, { http, uiUrl, subject }: ToolContext<Settings>) {
    const from = Date.parse(subject.from);
    const to = Date.parse(subject.to);
    // The other type is the history of Grafana's own alerts.
    const query = { type: 'annotation', from: String(from), to: String(to), limit: String(MAX_ANNOTATIONS) };
    const terms = String(new URLSearchParams(query));
    const provenance = { query: terms, from, to, link: `${uiUrl}/api/annotations?${terms}` };
    const found = shaped(annotationsReply, await http.json('/api/annotations', { query }), 'Grafana');
    const annotations = found.map((one) => ({ ...one, tags: one.tags ?? [] }));
    const changes = annotations.flatMap((annotation) => changeOf(annotation, subject.alert?.labels ?? {}) ?? []);
    const lines = annotations.map(
      ({ time, text, tags }) => `${new Date(time).toISOString()} [${tags.join(', ')}] ${text}`,
    );
    const truncated = found.length >= MAX_ANNOTATIONS;
    const gap = {
      en: `Only ${MAX_ANNOTATIONS} of Grafana's annotations were read.`,
      zh: `只读取了 ${MAX_ANNOTATIONS} 条 Grafana 注释。`,
    };
    const excerpt = [`Annotations: ${found.length}. Changes among them: ${changes.length}.`, ...lines].join('\n');
    return { ...provenance, status: 'ok', excerpt, telemetry: { changes, gaps: truncated ? [gap] : [] }, truncated };
  },
});

export const grafana: Connector<Settings> = {
  settings,
  tools: { list_annotations: annotationsTool },
  async test({ http }) {
    const [sources] = await Promise.all([
      listDataSources(http),
      http.json('/api/annotations', { query: { limit: 1 } }),
    ]);
    const readable = sources.filter(({ kind }) => kind).length;
    return `Grafana answered. Data sources: ${sources.length}. Inquest can read ${readable} of them.`;
  },
};
