import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, TestStores } from '@inquest/testing';

const FOLDER = join(ROOT, 'prisma/migrations');

async function migrateOnly(stores, keep) {
  for (const name of readdirSync(FOLDER)
    .sort()
    .filter((name) => /^\d/.test(name) && keep(name)))
    await stores.sql(readFileSync(join(FOLDER, name, 'migration.sql'), 'utf8'));
}

it('keeps deleting the uploads of a workspace that had a period for raw data, and gives no other a period', async () => {
  const stores = await TestStores.create();
  try {
    await migrateOnly(stores, (name) => name < '0022');
    await stores.sql(
      `INSERT INTO workspaces (id, name, language, settings) VALUES
       ('a', 'A', 'en', '{"retention": {"rawData": 7}}'), ('b', 'B', 'en', '{"retention": {"rawData": null}}'), ('c', 'C', 'en', '{}')`,
    );
    await migrateOnly(stores, (name) => name >= '0022');
    expect(await stores.sql(`SELECT settings -> 'retention' AS days FROM workspaces ORDER BY id`)).toEqual([
      { days: { rawData: 7, referenceData: 7 } },
      { days: { rawData: null } },
      { days: null },
    ]);
  } finally {
    await stores.drop();
  }
});

it('folds the cases, and indexes the titles, that were stored before the history had groups', async () => {
  const stores = await TestStores.create();
  const apply = (keep) => migrateOnly(stores, keep);
  try {
    await apply((name) => name < '0017');
    await stores.sql(
      `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, headline, related_alerts, labels, noticed_at, current_run_id)
       SELECT 'd' || n, 'w', 'u', n <> 3, 'Slow', repeat('😀', 5000), '[]', '{}', now(), 'r' FROM generate_series(1, 4) n;
       INSERT INTO cases (id, workspace_id, diagnostic_id, signature, title, symptoms, partial, seen_at, features, terms, fixed_at)
       SELECT id, 'w', id, 's', title, '', id = 'd4', now(), '{alert slow}', ARRAY[id], CASE id WHEN 'd1' THEN now() END FROM diagnostics`,
    );
    await apply((name) => name >= '0017');
    expect(await stores.sql('SELECT audience, latest, occurrences, keys FROM case_groups ORDER BY 1')).toEqual([
      { audience: '', latest: 'd2', occurrences: 2, keys: ['alert slow', 'd2', 'd1'] },
      { audience: 'u', latest: 'd3', occurrences: 1, keys: ['alert slow', 'd3'] },
    ]);
    expect(await stores.sql("SELECT FROM diagnostics WHERE search_text LIKE 'slow%'")).toHaveLength(4);
  } finally {
    await stores.drop();
  }
});
