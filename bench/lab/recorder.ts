import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SetupError } from '@inquest/programs';
import type { Case } from './case';
import type { Monitoring } from './monitoring';

/** Writes `tsdb/`, `api.json` and `cases.json`. The folder is a whole recording after every scenario. */
export class Recorder {
  private readonly cases: Case[] = [];

  constructor(private readonly folder: string) {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new SetupError(`${folder} is not empty. Record into another folder.`);
    }
    mkdirSync(folder, { recursive: true });
  }

  /**
   * Saves the API's answers that cannot be rebuilt from samples. Call it while all is well, so that they reveal no
   * fault.
   */
  async describe(monitoring: Monitoring): Promise<void> {
    const rules = await monitoring.api<{ groups: { file: string }[] }>('rules');
    for (const group of rules.data.groups) group.file = basename(group.file);
    const answers = { metadata: await monitoring.api('metadata'), targets: await monitoring.api('targets'), rules };
    writeFileSync(join(this.folder, 'api.json'), JSON.stringify(answers));
  }

  async add(cases: Case[], monitoring: Monitoring): Promise<void> {
    const flags = await monitoring.api<{ 'storage.tsdb.path': string }>('status/flags');
    const { data } = await monitoring.api<{ name: string }>('admin/tsdb/snapshot', 'POST');
    const snapshot = join(flags.data['storage.tsdb.path'], 'snapshots', data.name);
    const tsdb = join(this.folder, 'tsdb');
    rmSync(tsdb, { recursive: true, force: true });
    cpSync(snapshot, tsdb, { recursive: true });
    rmSync(snapshot, { recursive: true });
    this.cases.push(...cases);
    writeFileSync(join(this.folder, 'cases.json'), `${JSON.stringify(this.cases, null, 1)}\n`);
  }
}
