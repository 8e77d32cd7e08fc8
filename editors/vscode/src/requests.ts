// The server's additions to the protocol.
import {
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

interface Comparison {
  name: string;
  markdown: string;
}

interface FileStatus {
  framework: string | null;
  operators: number;
  version: string;
}

export type RewriteRequest = RequestType<DocumentParams, Rewrite | null, void>;

export const fixAllRequest: RewriteRequest = new RequestType('metadata-ls/fixAll');
export const migrateRequest: RewriteRequest = new RequestType('metadata-ls/migrate');
export const compareRequest = new RequestType<TextDocumentPositionParams, Comparison | null, void>(
  'metadata-ls/compare',
);
export const statusRequest = new RequestType<DocumentParams, FileStatus | null, void>('metadata-ls/status');
export const isUnrelatedRequest = new RequestType<DocumentParams, boolean, void>('metadata-ls/isUnrelated');
