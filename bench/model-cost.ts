// What a diagnosis costs with a model that accepts the engine's verdict: `npm run bench -- model-cost SET...`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, startInquest, startScriptedModel, type ModelRequest } from '@inquest/testing';

function acceptVerdict({ messages }: ModelRequest): string {
  const opening = messages[1]!.content!;
  const [, name, fault, cite] = /Suspect 1: (.+?) \| (\w+) \|.*?(\[E\d+\])/.exec(opening) ?? [];
  if (!opening.includes('Engine verdict: root_cause')) return 'CAUSE: none';
  const fact = opening
    .split('\n')
    .find((line) => line.startsWith(cite!))
    ?.replace(/^.*?(?:Z|on \S+): /, '')
    .split(/ \| |…/)[0];
  return `CAUSE: ${name} | ${fault} | ${name} is the cause. ${cite}\nCLAIM: ${fact} ${cite}`;
}

async function main(sets: string[]): Promise<void> {
  const [inquest, model] = await Promise.all([startInquest(), startScriptedModel(acceptVerdict)]);
  try {
    await inquest.client.createModel({
      name: 'Scripted',
      baseUrl: model.baseUrl,
      model: 'scripted',
      contextTokens: 128_000,
    });
    const env = { ...process.env, INQUEST_URL: inquest.url, INQUEST_API_KEY: inquest.adminKey };
    await once(spawn(process.execPath, [CLI, 'eval', ...sets], { env, stdio: 'inherit' }), 'close');
    console.log(
      `${new Set(model.requests.map(({ messages, tools }) => JSON.stringify([messages[0], tools]))).size} distinct prefix over ${model.requests.length} calls.`,
    );
  } finally {
    await Promise.all([inquest.stop(), model.stop()]);
  }
}

void main(process.argv.slice(2));
