// The preview's outer page. Netron keeps parsed metadata for good, so each change gets a new Netron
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
// Started ahead of the change, which then waits only for the drawing.
let spare = startNetron();
spare.element.className = 'shown';

/** @returns {Frame} */
function startNetron() {
  const element = document.createElement('iframe');
  element.title = 'Netron';
  // No pop-ups: a link in a description could otherwise lead to another host.
  element.sandbox.add('allow-scripts', 'allow-same-origin', 'allow-downloads');
  element.src = 'netron/index.html';
  const started = new Promise((resolve, reject) => {
    element.addEventListener('started', (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    element.addEventListener('refused', (event) => reject(/** @type {CustomEvent} */ (event).detail));
  });
  // A spare's failure is told when its turn comes.
  started.catch(() => {});
  document.body.append(element);
  return { element, started };
}

function explain() {
  const problem = state.problem || failure;
  banner.textContent = problem && picture ? `${problem} ${KEPT}` : problem;
}

/** Netron's keys, such as Ctrl+F, work only while its own frame has the focus. */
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

// A browser ignores a change of focus that is made while it is still giving the focus.
window.addEventListener('focus', () => setTimeout(passKeyboardOn));

const changes = new EventSource('changes');
changes.addEventListener('message', (event) => {
  state = JSON.parse(event.data);
  explain();
  void catchUp();
});
changes.addEventListener('error', () => {
  // Trying again would hand this page's secret path to whoever gets the port next.
  changes.close();
  state = { ...state, problem: 'The preview has ended. Start it again to follow further changes.' };
  explain();
});
