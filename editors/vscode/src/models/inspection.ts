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
  /** Names the entry that has the problem, so that the server can find it again after the text has changed. */
  anchor: unknown;
  /** Tells the user what to do if the missing entry cannot be added automatically. */
  advice: string | null;
  /** The JSON text of an operator entry that would fix the problem, if the server could write one. */
  entry: string | null;
  /** Says what the proposed entry adds, and which source each addition comes from. */
  sources: string | null;
}

/** Holds entries that are to be written into one file. */
interface Mend {
  uri: string;
  entries: string[];
}

interface Inspected {
  problems: Problem[];
  mends: Mend[];
  notes: string[];
  nodes: number;
}

/**
 * A row of the list shows a problem, or a remark such as which Netron was run. Remarks are rows
 * because a long text above the list would push the problems out of view.
 */
type Row = Problem | string;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function problemItem(problem: Problem): vscode.TreeItem {
  const nodes = problem.count > 0 ? ` · ${counted(problem.count, 'node')}` : '';
  return {
    label: problem.operator ?? basename(problem.uri),
    description: `${problem.problem}${nodes} · ${problem.detail}`,
    tooltip: problem.sources ? `${problem.detail}\nThe entry would get ${problem.sources}.` : problem.detail,
    iconPath: new vscode.ThemeIcon(problem.problem === 'load-error' ? 'error' : 'warning'),
    contextValue: problem.entry ? 'mendable' : 'manual',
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
  private mends: Mend[] = [];
  private notes: string[] = [];
  /** Inspections are numbered as they start, so that a slow one cannot replace the result of a later one. */
  private lastStarted = 0;
  private lastShown = 0;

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
    const number = ++this.lastStarted;
    const { problems, mends, notes, nodes } = await this.netron.open<Inspected>('inspect', 'Inspecting the model', subject);
    if (number < this.lastShown) {
      return;
    }
    this.lastShown = number;
    this.subject = subject;
    this.problems = problems;
    this.mends = mends;
    this.notes = [...new Set(notes)];
    this.view.description = basename(subject.model.fsPath);
    this.view.message = problems.length > 0 ? '' : `Nothing to report on ${counted(nodes, 'node')}.`;
    this.changed.fire();
  }

  async reveal({ uri, anchor, range }: Problem): Promise<void> {
    const presentRange = await this.netron.execute<Range | null>('locateProblem', { uri, anchor });
    await reveal(uri, presentRange ?? range);
  }

  /** Adds the entry that one row proposes. A keyboard shortcut passes no row, so the selected row is used. */
  addOne(row = this.view.selection[0]): Promise<void> {
    const problems = typeof row === 'object' ? [row] : [];
    return this.write(problems.flatMap(({ uri, entry }) => (entry ? [{ uri, entries: [entry] }] : [])), problems);
  }

  addAll(): Promise<void> {
    return this.write(this.mends, this.problems);
  }

  private async write(mends: Mend[], problems: Problem[]): Promise<void> {
    if (mends.length === 0) {
      const advice = problems.find((problem) => problem.advice)?.advice;
      return showNote(advice ?? 'No source knows what to write here. Select a row to go to its place.');
    }
    for (const mend of mends) {
      await this.netron.execute('addEntries', mend);
    }
    await this.refresh();
  }

  dispose(): void {
    this.view.dispose();
  }
}
