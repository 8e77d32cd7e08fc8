// Registers the commands that restart the server or work on the metadata file in the active editor.
import * as vscode from 'vscode';
import { type LanguageClient, LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import { isServed } from './documents';
import { compare, openPlace, pickEquivalent } from './equivalents';
import { Notes } from './notes';
import { explain } from './problems';
import { Reports } from './reports';
import { fillRequest, fixAllRequest, migrateRequest, type RewriteRequest } from './requests';
import type { Server } from './server';

type EditorAction = (client: LanguageClient, editor: vscode.TextEditor) => Promise<void>;

const OUTDATED = 'The file changed in the meantime. Run the command again.';

function explainOutdated(error: unknown): void {
  if (!(error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified)) {
    throw error;
  }
  void vscode.window.showWarningMessage(OUTDATED);
}

/** Makes a command that asks the server for edits to the whole file, applies them and reports the outcome. */
function rewrite(
  request: RewriteRequest,
  wording: { changed: string; unchanged: string },
  notesView: Notes,
): EditorAction {
  return async (client, { document }) => {
    const version = document.version;
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const { edits = [], notes = [] } = (await client.sendRequest(request, { textDocument })) ?? {};
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, await client.protocol2CodeConverter.asTextEdits(edits));
    const showNotes = () => notesView.show(document.uri, notes);
    if (document.version !== version) {
      void vscode.window.showWarningMessage(OUTDATED);
    } else if (edits.length === 0) {
      void announce(notes.length > 0 ? 'The file was left as it is.' : wording.unchanged, notes, showNotes);
    } else if (await vscode.workspace.applyEdit(edit)) {
      void announce(wording.changed, notes, showNotes);
    } else {
      void vscode.window.showErrorMessage('The file could not be edited.');
    }
  };
}

async function announce(outcome: string, notes: string[], showNotes: () => Promise<void>): Promise<void> {
  if (notes.length === 0) {
    await vscode.window.showInformationMessage(outcome);
    return;
  }
  const summary = notes.length === 1 ? notes[0] : `There are ${notes.length} notes.`;
  if (await vscode.window.showWarningMessage(`${outcome} ${summary}`, 'Show Notes')) {
    await showNotes();
  }
}

export function registerCommands(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  const reports = new Reports();
  const notes = new Notes(reports);
  const inActiveEditor = (action: EditorAction) => async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor === undefined || !isServed(editor.document)) {
      void vscode.window.showInformationMessage('Open a Netron *-metadata.json file first.');
      return;
    }
    const client = await server.runningClient();
    if (client !== undefined) {
      await action(client, editor).catch(explainOutdated);
    } else if (await vscode.window.showErrorMessage('The metadata-ls server is not running.', 'Restart')) {
      await server.restart();
    }
  };
  const commands = {
    restart: () => server.restart(),
    showLog: () => log.show(),
    explain,
    fixAll: inActiveEditor(
      rewrite(fixAllRequest, { changed: 'Applied the safe fixes.', unchanged: 'No safe fix to apply.' }, notes),
    ),
    fill: inActiveEditor(
      rewrite(fillRequest, { changed: 'Filled the file.', unchanged: 'The sources know nothing more.' }, notes),
    ),
    migrate: inActiveEditor(
      rewrite(migrateRequest, { changed: 'Migrated the file.', unchanged: 'Nothing to migrate.' }, notes),
    ),
    compare: inActiveEditor(compare),
    pickEquivalent: inActiveEditor(pickEquivalent),
    openPlace,
  };
  return vscode.Disposable.from(
    reports,
    notes,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`metadata-ls.${name}`, run),
    ),
  );
}
