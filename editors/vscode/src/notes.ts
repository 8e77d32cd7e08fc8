// Shows the server's remarks on a command that rewrote a file, such as which keys it dropped. They
// open as a read-only document in which each "Line 12" is a link into that file.
import * as vscode from 'vscode';
import type { Reports } from './reports';

const LINE = /^Line (\d+)/;

export class Notes implements vscode.DocumentLinkProvider, vscode.Disposable {
  /** Maps the path of each document of notes to the metadata file that the notes are about. */
  private readonly subjects = new Map<string, vscode.Uri>();
  private readonly registration = vscode.languages.registerDocumentLinkProvider(
    { scheme: 'metadata-ls', pattern: '**/* notes' },
    this,
  );

  constructor(private readonly reports: Reports) {}

  async show(subject: vscode.Uri, notes: string[]): Promise<void> {
    const title = `${subject.path.split('/').at(-1)} notes`;
    this.subjects.set(`/${title}`, subject);
    await this.reports.showText(title, notes.join('\n'));
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const subject = this.subjects.get(document.uri.path);
    return document
      .getText()
      .split('\n')
      .flatMap((note, row) => {
        const [words, line] = LINE.exec(note) ?? [];
        if (subject === undefined || words === undefined) {
          return [];
        }
        const range = new vscode.Range(row, 0, row, words.length);
        return new vscode.DocumentLink(range, subject.with({ fragment: `L${line}` }));
      });
  }

  dispose(): void {
    this.registration.dispose();
  }
}
