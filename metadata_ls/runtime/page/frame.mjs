// This script is injected into Netron's page. It opens the model on request, and reports selected nodes.
import { lazyStream } from '../js/stream.mjs';
import { keepViewpoint } from './viewpoint.mjs';

/**
 * @typedef {any} View Netron's `view.View`.
 * @typedef {(previous?: View) => Promise<void>} Draw
 * @typedef {{ name: string, isFolder: boolean, sizes: Record<string, number> }} Model
 */

const LARGEST_READ_WHOLE = 256 * 1024 * 1024;

/** @param {string} name */
const urlOf = (name) => `../model/${encodeURIComponent(name)}`;

/**
 * Returns a function that reads part of a large model file. Netron's readers cannot await, so it makes
 * synchronous requests, which browsers only let return text.
 * @param {string} name
 * @returns {import('../js/stream.mjs').Read}
 */
function rangeReader(name) {
  return (target, position) => {
    const request = new XMLHttpRequest();
    request.open('GET', `${urlOf(name)}?start=${position}&length=${target.length}`, false);
    request.overrideMimeType('text/plain; charset=x-user-defined');
    request.send();
    // The server sends one extra byte first, which is skipped here. Otherwise the browser could
    // take the data's first bytes for a byte-order mark, and decode the rest as UTF-16.
    const text = request.responseText;
    for (let index = 0; index < target.length; index++) {
      target[index] = text.charCodeAt(index + 1);
    }
  };
}

/**
 * Builds the context object through which Netron's `open` reads the model's files.
 * @param {any} host
 * @param {Model} model
 */
async function contextOf(host, { name, isFolder, sizes }) {
  const { BinaryStream } = await host.require('./base');
  /** @param {string} file */
  const open = async (file) => {
    const size = sizes[file];
    if (typeof size !== 'number') {
      throw new Error(`File not found '${file}'.`);
    }
    if (size > LARGEST_READ_WHOLE) {
      return lazyStream(rangeReader(file), size);
    }
    return new BinaryStream(new Uint8Array(await (await fetch(urlOf(file))).arrayBuffer()));
  };
  /** @type {(file: string, encoding?: string) => Promise<unknown>} */
  const beside = async (file, encoding) => {
    const stream = await open(file);
    return encoding ? new TextDecoder(encoding).decode(stream.peek()) : stream;
  };
  /** @param {string} file */
  const asset = async (file) => (await fetch(file)).text();
  const entries = new Map();
  for (const file of isFolder ? Object.keys(sizes) : []) {
    entries.set(file, await open(file));
  }
  return {
    identifier: name,
    stream: isFolder ? null : await open(name),
    entries,
    asset,
    fetch: beside,
    /** @type {(file: string, encoding?: string, base?: string | null) => Promise<unknown>} Netron before 9.0 calls this for all files. */
    request: (file, encoding, base) => (base === null ? asset(file) : beside(file, encoding)),
    /** @param {string} id */
    require: (id) => host.require(id),
    error: console.warn,
  };
}

/** @param {View} view */
async function drawModel(view, /** @type {View} */ previous) {
  const model = await (await fetch('../model.json')).json();
  try {
    await view.open(await contextOf(view._host, model));
  } catch (error) {
    throw new Error(`Netron cannot draw the model: ${/** @type {Error} */ (error).message}`);
  }
  view.show(null);
  document.title = model.name;
  if (previous) {
    // Restoring the zoom and selection uses Netron's private members, so a failure must not lose the picture.
    await keepViewpoint(view, previous).catch(console.warn);
  }
  // Selected nodes are reported to the editor only from here on, so that restoring the previous
  // selection does not move the editor's cursor.
  reportSelections(view);
}

/** @param {View} view */
function reportSelections(view) {
  const showNodeProperties = view.showNodeProperties.bind(view);
  view.showNodeProperties = (/** @type {any} */ node, /** @type {unknown} */ source) => {
    showNodeProperties(node, source);
    const { name, identifier, module, version } = node?.type ?? {};
    const body = JSON.stringify({ label: node?.name ?? '', name, identifier, module, version });
    void fetch('../selection', { method: 'POST', body });
  };
}

/** @type {(type: 'started' | 'refused', detail: Draw | Error) => void} */
const tellOuterPage = (type, detail) => void frameElement?.dispatchEvent(new CustomEvent(type, { detail }));

/** @param {View} view */
function takeOver(view) {
  const host = view._host;
  const message = host.message.bind(host);
  // The only message that Netron shows before it starts is a refusal, such as that the release has expired.
  host.message = async (/** @type {string} */ text) => {
    // The server supplies the upgrade command, since only it knows whether to use pip, pipx or uv.
    const remedy = await (await fetch('../how-to-upgrade')).text();
    tellOuterPage('refused', new Error(`Netron says: "${text}" ${remedy}`));
    return new Promise(() => {});
  };
  host.start = async () => {
    host.message = message;
    tellOuterPage('started', (previous) => drawModel(view, previous));
  };
}

// Version 0.0.0 makes Netron behave like a source checkout, which sends no telemetry.
document.querySelector('meta[name="version"]')?.setAttribute('content', '0.0.0');
// Declaring a host type keeps Netron from preloading three frameworks that the model may not need.
document.head.append(Object.assign(document.createElement('meta'), { name: 'type', content: 'Preview' }));
// A fake consent cookie suppresses Netron's cookie prompt. A real one would be blocked in an editor's frame.
Object.defineProperty(document, 'cookie', { get: () => 'consent=1', set: () => {} });

// Netron focuses each graph that it draws, which would take the keyboard away from the editor while
// the user types. So the focus is held back until the user switches to this page.
const focus = HTMLElement.prototype.focus;
/** @type {HTMLElement | undefined} */
let awaitingFocus;
HTMLElement.prototype.focus = function (options) {
  if (document.hasFocus()) {
    focus.call(this, options);
  } else {
    awaitingFocus = this;
  }
};
window.addEventListener('focus', () => {
  awaitingFocus?.focus({ preventScroll: true });
  awaitingFocus = undefined;
});

// VS Code gets no key presses while this embedded page has the focus. So shortcuts such as Ctrl+P,
// with which the user leaves the page, are forwarded to it.
/** @type {Record<string, string>} */
const WAYS_OUT = { 'F1': 'commands', 'Ctrl+Shift+P': 'commands', 'Ctrl+P': 'files', 'Ctrl+1': 'text', 'Ctrl+W': 'close' };
window.addEventListener('keydown', (event) => {
  const modifiers = `${event.ctrlKey || event.metaKey ? 'Ctrl+' : ''}${event.shiftKey ? 'Shift+' : ''}`;
  const wayOut = WAYS_OUT[modifiers + event.key.toUpperCase()];
  if (wayOut && !event.altKey && parent.parent !== parent) {
    event.preventDefault();
    parent.parent.postMessage({ wayOut }, '*');
  }
});

// Netron's index.js sets `window.__view__` just before starting the view, which is our chance to take it
// over.
Object.defineProperty(window, '__view__', {
  configurable: true,
  set(view) {
    Object.defineProperty(window, '__view__', { value: view });
    takeOver(view);
  },
});
