// Shows the operator at the cursor in other frameworks, as a list to pick from or as tables.
import * as vscode from 'vscode';
import type { LanguageClient, Location } from 'vscode-languageclient/node';
import { type Cell, compareRequest, equivalentsRequest, type Table } from './requests';

const NO_OPERATOR = 'Put the cursor in an operator first.';

const STYLE = `
  table { border-collapse: collapse; margin-bottom: 1em; }
  th, td { padding: 0.25em 1em 0.25em 0; text-align: left; vertical-align: top; }
  td { min-width: 7em; overflow-wrap: anywhere; }
  th, tr.first td { border-top: 1px solid var(--vscode-panel-border); }`;

function cursorIn(client: LanguageClient, { document, selection }: vscode.TextEditor) {
  return client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
}

/**
 * Lets the user pick an equivalent operator, best match first. Go to Definition would sort them by
 * file.
 */
export async function pickEquivalent(client: LanguageClient, editor: vscode.TextEditor): Promise<void> {
  const found = await client.sendRequest(equivalentsRequest, cursorIn(client, editor));
  if (found === null) {
    void vscode.window.showInformationMessage(NO_OPERATOR);
    return;
  }
  const subject = found.member === null ? found.name : `${found.member} of ${found.name}`;
  if (found.equivalents.length === 0) {
    void vscode.window.showInformationMessage(plain(`No other framework in reach has ${subject}.`));
    return;
  }
  const items = found.equivalents.map(({ framework, name, member, category, catchAll, location }) => ({
    label: plain(member === null ? `${framework}: ${name}` : `${framework}: ${name} › ${member}`),
    description: plain([category, catchAll ? 'one of its modes' : null].filter(Boolean).join(' · ')),
    location,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: `${subject} in other frameworks, best match first`,
    matchOnDescription: true,
  });
  if (picked !== undefined) {
    const { uri, range } = client.protocol2CodeConverter.asLocation(picked.location);
    await vscode.window.showTextDocument(uri, { selection: range });
  }
}

/**
 * Makes text from a file safe to show. VS Code would draw `$(name)` as an icon and `[a](b)` as a
 * link, which a zero-width space before the parenthesis prevents.
 */
function plain(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, '\u200b(');
}

/**
 * Shows tables that compare the operator at the cursor across frameworks. They are a page of our
 * own, since VS Code's Markdown preview would refuse their links to files.
 */
export async function compare(client: LanguageClient, editor: vscode.TextEditor): Promise<void> {
  const comparison = await client.sendRequest(compareRequest, cursorIn(client, editor));
  if (comparison === null) {
    void vscode.window.showInformationMessage(NO_OPERATOR);
    return;
  }
  const title = `${comparison.name} across frameworks`;
  const panel = vscode.window.createWebviewPanel('metadata-ls.compare', title, vscode.ViewColumn.Active, {
    enableCommandUris: ['metadata-ls.openPlace'],
    enableFindWidget: true,
    retainContextWhenHidden: true,
    localResourceRoots: [],
  });
  panel.webview.html = `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>${STYLE}</style>
    <h1>${escaped(title)}</h1>
    ${comparison.tables.map(tableHtml).join('')}`;
}

export async function openPlace({ uri, range }: Location): Promise<void> {
  const { start, end } = range;
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
}

function tableHtml({ title, headings, rows, notes }: Table): string {
  const head = headings.map((heading) => `<th>${escaped(heading)}</th>`).join('');
  const body = rows.map((row) => {
    const cells = row.map((cell) => `<td>${cellHtml(cell)}</td>`).join('');
    return row[0]?.[0]?.text ? `<tr class="first">${cells}</tr>` : `<tr>${cells}</tr>`;
  });
  const legend = notes.map((note) => `<p>${escaped(note)}</p>`).join('');
  return `<h2>${escaped(title)}</h2><table><tr>${head}</tr>${body.join('')}</table>${legend}`;
}

function cellHtml(cell: Cell): string {
  const parts = cell.map(({ text, location }) => {
    if (location === undefined) {
      return escaped(text);
    }
    // VS Code decodes a command link's arguments twice, which would turn `%23` in the file's URI into
    // `#`. Each percent sign is therefore written as a JSON escape.
    const query = encodeURIComponent(JSON.stringify([location]).replaceAll('%', '\\u0025'));
    return `<a href="command:metadata-ls.openPlace?${query}">${escaped(text)}</a>`;
  });
  return parts.join(', ');
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
