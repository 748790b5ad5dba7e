import { Injectable } from '@nestjs/common';
import { found, type IncidentNote, type Input, type Output } from '@inquest/contracts';
import { Database, iso, newId, toPage } from '@inquest/db';
import { redact } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { requireIncident } from '../incidents/handling';

type Row = Omit<IncidentNote, 'createdAt'> & { createdAt: Date };

const COLUMNS = `id, text, (SELECT name FROM v_users WHERE id = user_id) AS "userName", created_at AS "createdAt"`;

const toNote = (row: Row): IncidentNote => ({ ...row, createdAt: iso(row.createdAt) });

/** Stores the notes that people add to an incident. */
@Injectable()
export class NotesService {
  constructor(private readonly db: Database) {}

  /**
   * An incident that was merged while the note was being typed still accepts it. The incident that it was merged into
   * shows the note.
   */
  @Handles('addIncidentNote')
  async add({ id, text }: Input<'addIncidentNote'>, { caller }: CallContext): Promise<IncidentNote> {
    await requireIncident(this.db, caller, id);
    const [row] = await this.db.query<Row>(
      `INSERT INTO incident_notes (id, workspace_id, incident_id, user_id, text) VALUES ($1, $2, $3, $4, $5) RETURNING ${COLUMNS}`,
      [newId(), caller.workspaceId, id, caller.userId, redact(text)],
    );
    return toNote(found(row, 'note'));
  }

  @Handles('listIncidentNotes')
  async list(
    { id, limit, cursor }: Input<'listIncidentNotes'>,
    { caller }: CallContext,
  ): Promise<Output<'listIncidentNotes'>> {
    await requireIncident(this.db, caller, id);
    const rows = await this.db.query<Row>(
      `SELECT ${COLUMNS} FROM incident_notes
       WHERE incident_id = ANY (ARRAY(SELECT id FROM incidents WHERE merged_into_id = $1) || $1::text)
         AND ($2::text IS NULL OR id < $2) ORDER BY id DESC LIMIT ${limit + 1}`,
      [id, cursor ?? null],
    );
    return toPage(rows, limit, toNote);
  }
}
