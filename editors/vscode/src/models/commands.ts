// Registers the commands that open a model. None of them runs until the user asks.
import * as vscode from 'vscode';
import type { Server } from '../server';
import { Inspection, type Problem, showNote } from './inspection';
import { Netron, type Subject, subjectOf, withoutLinks } from './netron';
import { pickModel } from './picking';
import { PREVIEW_TYPE, restorePreview, showPreview } from './preview';

function explain(error: Error): void {
  if (!(error instanceof vscode.CancellationError)) {
    void vscode.window.showErrorMessage(withoutLinks(error.message));
  }
}

export function registerModelCommands(
  server: Server,
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const netron = new Netron(server, context, log);
  const inspection = new Inspection(netron);
  const withModel = (action: (subject: Subject) => Promise<void>) => async () => {
    const model = await pickModel(context.workspaceState);
    if (model !== undefined) {
      await action(subjectOf(model));
    }
  };
  const commands: Record<string, (argument: never) => Promise<void>> = {
    previewModel: withModel((subject) => showPreview(netron, subject)),
    inspectModel: withModel((subject) => inspection.inspect(subject)),
    inspectAgain: () => inspection.refresh(),
    addEntry: (problem?: Problem) => inspection.addOne(problem),
    addMissingEntries: () => inspection.addAll(),
    revealProblem: (problem: Problem) => inspection.reveal(problem),
    showNote,
  };
  return vscode.Disposable.from(
    inspection,
    server.onDidAddEntry(() => inspection.refresh().catch(explain)),
    vscode.window.registerWebviewPanelSerializer(PREVIEW_TYPE, {
      deserializeWebviewPanel: (panel, state) => restorePreview(netron, panel, state).catch(explain),
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`metadata-ls.${name}`, (argument: never) => run(argument).catch(explain)),
    ),
  );
}
