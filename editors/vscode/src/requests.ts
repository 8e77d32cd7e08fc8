// Declares the messages that metadata-ls adds to the Language Server Protocol.
import {
  type Location,
  NotificationType,
  RequestType,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
  type TextEdit,
} from 'vscode-languageclient/node';

interface DocumentParams {
  textDocument: TextDocumentIdentifier;
}

interface Rewrite {
  edits: TextEdit[];
  notes: string[];
}

/**
 * A cell of the table that compares frameworks. Its texts are shown with commas between them, each
 * as a link if it has a location.
 */
export type Cell = { text: string; location?: Location }[];

export interface Table {
  title: string;
  headings: string[];
  rows: Cell[][];
  notes: string[];
}

interface Comparison {
  name: string;
  tables: Table[];
}

interface Equivalents {
  name: string;
  member: string | null;
  equivalents: {
    framework: string;
    name: string;
    member: string | null;
    category: string | null;
    catchAll: boolean;
    location: Location;
  }[];
}

interface FileStatus {
  framework: string | null;
  operators: number;
  version: string;
}

export type RewriteRequest = RequestType<DocumentParams, Rewrite | null, void>;

export const fixAllRequest: RewriteRequest = new RequestType('metadata-ls/fixAll');
export const fillRequest: RewriteRequest = new RequestType('metadata-ls/fill');
export const migrateRequest: RewriteRequest = new RequestType('metadata-ls/migrate');
export const compareRequest = new RequestType<TextDocumentPositionParams, Comparison | null, void>(
  'metadata-ls/compare',
);
export const equivalentsRequest = new RequestType<TextDocumentPositionParams, Equivalents | null, void>(
  'metadata-ls/equivalents',
);
export const entryAddedNotification = new NotificationType<{ url: string }>('metadata-ls/entryAdded');
export const statusRequest = new RequestType<DocumentParams, FileStatus | null, void>('metadata-ls/status');
export const isUnrelatedRequest = new RequestType<DocumentParams, boolean, void>('metadata-ls/isUnrelated');
