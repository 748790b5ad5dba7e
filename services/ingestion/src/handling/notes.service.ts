import { Injectable } from '@nestjs/common';
import type { IncidentNote, Input, Output } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, toPage, type IncidentNote as StoredNote } from '@inquest/db';
import { redact } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { requireIncident, userNamesOf, withMergedIds } from '../incidents/handling';

function toNote({ id, text, createdAt }: StoredNote, userName: string | null): IncidentNote {
  return { id, text, userName, createdAt: iso(createdAt) };
}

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
    const { workspaceId, userId } = caller;
    const note = await this.db.prisma.incidentNote.create({
      data: { id: newId(), workspaceId, incidentId: id, userId, text: redact(text) },
    });
    const nameOf = await userNamesOf(this.db, [note]);
    return toNote(note, nameOf(userId));
  }

  @Handles('listIncidentNotes')
  async list(
    { id, limit, cursor }: Input<'listIncidentNotes'>,
    { caller }: CallContext,
  ): Promise<Output<'listIncidentNotes'>> {
    await requireIncident(this.db, caller, id);
    const { workspaceId } = caller;
    const notes = await this.db.prisma.incidentNote.findMany({
      where: { workspaceId, incidentId: { in: await withMergedIds(this.db, workspaceId, id) }, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    const nameOf = await userNamesOf(this.db, notes);
    return toPage(notes, limit, (note) => toNote(note, nameOf(note.userId)));
  }
}
