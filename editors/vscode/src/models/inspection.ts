// Lists a model's operators whose metadata is missing or incomplete, in a tree view.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient/node';
import { type Netron, type Subject, withoutLinks } from './netron';
import { reveal } from './reveal';

const VIEW = 'metadata-ls.inspection';

export interface Problem {
  operator: string | null;
  problem: string;
  count: number;
  detail: string;
  uri: string;
  range: Range;
  /** The server uses this to find the problem's place again after the text has changed. */
  anchor: unknown;
  /** Tells the user what to do if the missing entry cannot be added automatically. */
  advice: string | null;
  /** Holds the text of the entry to add, if the operator has none. */
  entry: string | null;
}

interface Inspected {
  problems: Problem[];
  notes: string[];
  nodes: number;
}

/**
 * A row shows a problem or a note. As a message above the list, a long note would push the list out
 * of view.
 */
type Row = Problem | string;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function problemItem(problem: Problem): vscode.TreeItem {
  const nodes = problem.count > 0 ? ` · ${counted(problem.count, 'node')}` : '';
  return {
    label: problem.operator ?? basename(problem.uri),
    description: `${problem.problem}${nodes} · ${problem.detail}`,
    tooltip: problem.detail,
    iconPath: new vscode.ThemeIcon(problem.problem === 'load-error' ? 'error' : 'warning'),
    contextValue: problem.entry ? 'missing' : 'present',
    command: { command: 'metadata-ls.revealProblem', title: 'Show', arguments: [problem] },
  };
}

function noteItem(note: string): vscode.TreeItem {
  return {
    label: note,
    tooltip: note,
    iconPath: new vscode.ThemeIcon('info'),
    command: { command: 'metadata-ls.showNote', title: 'Show', arguments: [note] },
  };
}

export async function showNote(note: string): Promise<void> {
  void vscode.window.showInformationMessage(withoutLinks(note));
}

export class Inspection implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private subject: Subject | undefined;
  private problems: Problem[] = [];
  private notes: string[] = [];

  constructor(private readonly netron: Netron) {}

  getChildren(parent?: Row): Row[] {
    return parent ? [] : [...this.problems, ...this.notes];
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return typeof row === 'string' ? noteItem(row) : problemItem(row);
  }

  async inspect(subject: Subject): Promise<void> {
    await this.refresh(subject);
    await vscode.commands.executeCommand('setContext', 'metadata-ls.hasInspection', true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    if (this.problems[0]) {
      await this.view.reveal(this.problems[0], { focus: true });
    }
  }

  async refresh(subject = this.subject): Promise<void> {
    if (subject === undefined) {
      return;
    }
    const { problems, notes, nodes } = await this.netron.open<Inspected>('inspect', 'Inspecting the model', subject);
    this.subject = subject;
    this.problems = problems;
    this.notes = [...new Set(notes)];
    this.view.description = basename(subject.model.fsPath);
    this.view.message = problems.length > 0 ? '' : `Nothing to report on ${counted(nodes, 'node')}.`;
    this.changed.fire();
  }

  async reveal({ uri, anchor, range }: Problem): Promise<void> {
    const presentRange = await this.netron.execute<Range | null>('locateProblem', { uri, anchor });
    await reveal(uri, presentRange ?? range);
  }

  /** Adds the entry of one row. A key binding passes no row, so the selected one is used. */
  addOne(row = this.view.selection[0]): Promise<void> {
    return this.add(typeof row === 'object' ? [row] : []);
  }

  addAll(): Promise<void> {
    return this.add(this.problems);
  }

  private async add(problems: Problem[]): Promise<void> {
    const missing = problems.filter((problem) => problem.entry);
    if (missing.length === 0) {
      const advice = problems.find((problem) => problem.advice)?.advice;
      return showNote(advice ?? 'There is no missing entry to add here.');
    }
    for (const uri of new Set(missing.map((problem) => problem.uri))) {
      const entries = missing.filter((problem) => problem.uri === uri).map((problem) => problem.entry);
      await this.netron.execute('addEntries', { uri, entries });
    }
    await this.refresh();
  }

  dispose(): void {
    this.view.dispose();
  }
}
