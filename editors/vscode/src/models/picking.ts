// Asks which model to open.
import * as vscode from 'vscode';

const SUFFIXES =
  'caffemodel,circle,dlc,gguf,h5,keras,mlir,mlmodel,mnn,ms,onnx,ort,param,pb,pbtxt,pkl,prototxt,pt,pt2,pte,pth,rknn,tflite,tmfile,tnnproto';
const MOST_LISTED = 200;
const LAST_MODEL = 'lastModel';

interface Choice extends vscode.QuickPickItem {
  pick: () => Thenable<vscode.Uri | undefined>;
}

/**
 * Returns the `.mlpackage` folder for a file inside a Core ML package, since that file alone lacks
 * the weights. Any other file is returned as it is.
 */
function wholeModel(file: vscode.Uri): vscode.Uri {
  return file.with({ path: file.path.replace(/(\.mlpackage)\/.*/i, '$1') });
}

function browse(label: string, canSelectFolders: boolean): Choice {
  const options = { canSelectFolders, canSelectFiles: !canSelectFolders, openLabel: 'Open Model' };
  return { label, alwaysShow: true, pick: async () => (await vscode.window.showOpenDialog(options))?.[0] };
}

/** Lists the models to pick from: the one used last, and then those in the workspace. */
async function choices(last: string | undefined): Promise<Choice[]> {
  const found = await vscode.workspace.findFiles(
    `**/*.{${SUFFIXES}}`,
    '**/{node_modules,site-packages}/**',
    MOST_LISTED,
  );
  const paths = found.map((uri) => wholeModel(uri).fsPath).sort();
  const models = [...new Set(last ? [last, ...paths] : paths)].map((path) => ({
    label: vscode.workspace.asRelativePath(path),
    pick: async () => vscode.Uri.file(path),
  }));
  return [...models, browse('Another file…', false), browse('A model that is a folder…', true)];
}

export async function pickModel(memory: vscode.Memento): Promise<vscode.Uri | undefined> {
  const choice = await vscode.window.showQuickPick(choices(memory.get(LAST_MODEL)), {
    placeHolder: 'The model to open with the metadata being edited',
  });
  const picked = await choice?.pick();
  const model = picked && wholeModel(picked);
  if (model !== undefined) {
    await memory.update(LAST_MODEL, model.fsPath);
  }
  return model;
}
