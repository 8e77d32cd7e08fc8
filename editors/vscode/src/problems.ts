// Limits the Problems panel to files that have a tab or are visible, and links each rule's name to
// the manual.
import * as vscode from 'vscode';
import type { HandleDiagnosticsSignature } from 'vscode-languageclient/node';

const EXPLAIN_COMMAND = 'metadata-ls.explain';

/** Opens the manual of rules in the Markdown preview, at the rule that follows the `#` in the link. */
export function explain(link: string): Thenable<unknown> {
  return vscode.commands.executeCommand('markdown.showPreviewToSide', vscode.Uri.parse(link));
}

/**
 * Points a diagnostic's link at the Markdown preview, as VS Code would open the manual as source
 * text.
 */
function linkToPreview(diagnostic: vscode.Diagnostic): void {
  const { code } = diagnostic;
  if (typeof code === 'object') {
    const query = JSON.stringify([code.target.toString()]);
    code.target = vscode.Uri.from({ scheme: 'command', path: EXPLAIN_COMMAND, query: encodeURIComponent(query) });
  }
}

function inSight(): Set<string> {
  const inputs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  const inTabs = inputs.flatMap((input) => {
    if (input instanceof vscode.TabInputText) {
      return input.uri;
    }
    return input instanceof vscode.TabInputTextDiff ? input.modified : [];
  });
  return new Set([...inTabs, ...vscode.window.visibleTextEditors.map((editor) => editor.document.uri)].map(String));
}

/**
 * Hides the problems of files that have no tab and are not visible. The server cannot do that, since
 * VS Code reports a file seen in Peek Definition as closed only minutes after the popup is gone.
 */
export class Problems implements vscode.Disposable {
  /** Maps the URI of each file with problems to a function that shows or hides them. */
  private readonly latest = new Map<string, (isInSight: boolean) => void>();
  private shown = inSight();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(() => this.refresh()),
    vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
  );

  handle(uri: vscode.Uri, diagnostics: vscode.Diagnostic[], next: HandleDiagnosticsSignature): void {
    diagnostics.forEach(linkToPreview);
    const publish = (isInSight: boolean) => next(uri, isInSight ? diagnostics : []);
    if (diagnostics.length > 0) {
      this.latest.set(String(uri), publish);
    } else {
      this.latest.delete(String(uri));
    }
    publish(this.shown.has(String(uri)));
  }

  /** Drops the remembered diagnostics, which are stale once the server has stopped. */
  forget(): void {
    this.latest.clear();
  }

  private refresh(): void {
    const before = this.shown;
    this.shown = inSight();
    for (const [uri, publish] of this.latest) {
      if (before.has(uri) !== this.shown.has(uri)) {
        publish(this.shown.has(uri));
      }
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
