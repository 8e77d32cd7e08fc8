// Other tools also have files named *-metadata.json, such as Kaggle's dataset-metadata.json. This
// switches their language back to plain JSON.
import * as vscode from 'vscode';
import { isServed, LANGUAGE } from './documents';
import { isUnrelatedRequest } from './requests';
import type { Server } from './server';

const PAUSE_MS = 500;
/**
 * Matches the start of an operator's entry whose author forgot the `[` before it: an object that
 * starts with "name", followed by no other key or by one such as "category".
 */
const LIKE_AN_ENTRY =
  /^\s*\{\s*"name"\s*:\s*"[^"]*"(?!\s*,\s*"(?!category|attributes|inputs|outputs|schema|module|operator|identifier))/;

function firstLines(document: vscode.TextDocument): string {
  return document.getText(new vscode.Range(0, 0, 20, 0));
}

/**
 * True if the file holds an object, where Netron's files hold a list. This is decided without the
 * server, so that opening another tool's file never causes the server to be installed.
 */
function isPlainlyUnrelated(document: vscode.TextDocument): boolean {
  const text = firstLines(document);
  return /^\s*\{/.test(text) && !LIKE_AN_ENTRY.test(text);
}

async function serverFindsUnrelated(server: Server, document: vscode.TextDocument): Promise<boolean> {
  const client = await server.runningClient();
  const version = document.version;
  // A new file in which no key has been typed yet may still become Netron metadata.
  if (client === undefined || !/"\s*:/.test(firstLines(document))) {
    return false;
  }
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  const answer = await client.sendRequest(isUnrelatedRequest, { textDocument }).catch(() => false);
  return answer && document.version === version;
}

/**
 * Starts the server for a metadata file, and switches unrelated files to JSON as they are opened or
 * typed.
 */
export function watchDocuments(server: Server): vscode.Disposable {
  // Each document is switched to JSON only once, so the user can choose our language by hand.
  const handedBack = new WeakSet<vscode.TextDocument>();
  const timers = new WeakMap<vscode.TextDocument, NodeJS.Timeout>();
  const mayGoBack = (document: vscode.TextDocument) =>
    document.languageId === LANGUAGE && !document.isUntitled && !document.isClosed && !handedBack.has(document);

  async function handBack(document: vscode.TextDocument): Promise<void> {
    handedBack.add(document);
    const usual = document.fileName.endsWith('.json5') ? 'json5' : 'json';
    const isInstalled = (await vscode.languages.getLanguages()).includes(usual);
    await vscode.languages.setTextDocumentLanguage(document, isInstalled ? usual : 'plaintext');
  }

  function askSoon(document: vscode.TextDocument): void {
    const ask = async () => {
      if (mayGoBack(document) && (await serverFindsUnrelated(server, document)) && mayGoBack(document)) {
        await handBack(document);
      }
    };
    clearTimeout(timers.get(document));
    timers.set(document, setTimeout(ask, PAUSE_MS));
  }

  function opened(document: vscode.TextDocument): void {
    if (mayGoBack(document) && isPlainlyUnrelated(document)) {
      void handBack(document);
    } else if (isServed(document)) {
      server.startOnce();
      askSoon(document);
    }
  }

  vscode.workspace.textDocuments.forEach(opened);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isServed(document) && askSoon(document)),
  );
}
