// This runs the preview's outer page. Netron never rereads metadata, so each change gets a new Netron
// in a hidden frame, which replaces the visible one only once it has drawn the model.

/**
 * @typedef {{ revision: number, problem: string }} State
 * @typedef {{ element: HTMLIFrameElement, started: Promise<import('./frame.mjs').Draw> }} Frame
 */

const KEPT = 'This is the last good picture.';
const banner = /** @type {HTMLElement} */ (document.getElementById('problem'));

/** @type {State} */
let state = { revision: 0, problem: '' };
let triedRevision = 0;
let isDrawing = false;
let failure = '';
/** @type {HTMLIFrameElement | undefined} */
let picture;
// A second, hidden Netron is started in advance, so that after an edit only the drawing takes time.
let spare = startNetron();
spare.element.className = 'shown';

/** @returns {Frame} */
function startNetron() {
  const element = document.createElement('iframe');
  element.title = 'Netron';
  // The sandbox allows no pop-ups, since a link in a description could lead to another host.
  element.sandbox.add('allow-scripts', 'allow-same-origin', 'allow-downloads');
  element.src = 'netron/index.html';
  const started = new Promise((resolve, reject) => {
    element.addEventListener('started', (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    element.addEventListener('refused', (event) => reject(/** @type {CustomEvent} */ (event).detail));
  });
  // A failure to start is ignored here, and shown when this frame is asked to draw.
  started.catch(() => {});
  document.body.append(element);
  return { element, started };
}

function explain() {
  const problem = state.problem || failure;
  banner.textContent = problem && picture ? `${problem} ${KEPT}` : problem;
}

/** Focuses Netron's frame, since its keys, such as Ctrl+F, work only while it has the focus. */
function passKeyboardOn() {
  picture?.contentWindow?.focus();
}

async function drawInSpare() {
  const { element, started } = spare;
  try {
    const draw = await started;
    await draw(picture?.contentWindow?.__view__);
    const hadKeyboard = document.hasFocus();
    picture?.remove();
    picture = element;
    picture.className = 'shown';
    if (hadKeyboard) {
      passKeyboardOn();
    }
    document.title = picture.contentDocument?.title ?? '';
    failure = '';
  } catch (error) {
    element.remove();
    failure = /** @type {Error} */ (error).message;
  }
  spare = startNetron();
}

async function catchUp() {
  if (isDrawing) {
    return;
  }
  isDrawing = true;
  while (triedRevision !== state.revision) {
    triedRevision = state.revision;
    await drawInSpare();
    explain();
  }
  isDrawing = false;
}

// The focus is passed on after a timeout, since browsers ignore a change made during the focus event.
window.addEventListener('focus', () => setTimeout(passKeyboardOn));

const changes = new EventSource('changes');
changes.addEventListener('message', (event) => {
  state = JSON.parse(event.data);
  explain();
  void catchUp();
});
changes.addEventListener('error', () => {
  // Do not reconnect: that would send this page's secret path to whichever program gets the port next.
  changes.close();
  state = { ...state, problem: 'The preview has ended. Start it again to follow further changes.' };
  explain();
});
