// Which documents are ours. The file pattern also catches the likes of dataset-metadata.json.
import * as vscode from 'vscode';

export const LANGUAGE = 'netron-metadata';

// Not git: and other read-only views, whose problems would be listed a second time.
export const SELECTOR = ['file', 'untitled'].map((scheme) => ({ scheme, language: LANGUAGE }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

/** Netron's files are arrays. */
function startsWithObject(document: vscode.TextDocument): boolean {
  return /^\s*\{/.test(document.getText(new vscode.Range(0, 0, 20, 0)));
}

async function handBack(document: vscode.TextDocument): Promise<void> {
  const usual = document.fileName.endsWith('.json5') ? 'json5' : 'json';
  const isInstalled = (await vscode.languages.getLanguages()).includes(usual);
  await vscode.languages.setTextDocumentLanguage(document, isInstalled ? usual : 'plaintext');
}

/** Gives unrelated files back to JSON as they open, and calls back for the real ones. */
export function watchDocuments(onMetadataFile: () => void): vscode.Disposable {
  // Once per document, so that choosing our language by hand sticks.
  const handedBack = new WeakSet<vscode.TextDocument>();
  const sort = (document: vscode.TextDocument) => {
    if (document.languageId !== LANGUAGE) {
      return;
    }
    if (!document.isUntitled && !handedBack.has(document) && startsWithObject(document)) {
      handedBack.add(document);
      void handBack(document);
    } else if (isServed(document)) {
      onMetadataFile();
    }
  };
  vscode.workspace.textDocuments.forEach(sort);
  return vscode.workspace.onDidOpenTextDocument(sort);
}
