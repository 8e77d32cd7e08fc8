// Opens models with Netron's own code, without a browser: `node main.mjs NETRON_FOLDER MEGABYTES`.
//
// Each line of stdin and stdout is one JSON message. After our { ready }, the parent sends
// { path, views, pictures } for each model. Before the answer, { model }, any number of { asset } ask
// it for a metadata file's text, and it replies with a string, or null for Netron's own.

import * as readline from 'node:readline';
import { confine } from './confinement.mjs';
import { Netron } from './netron.mjs';

const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function receive() {
    const line = await lines.next();
    if (line.done) {
        process.exit(0);
    }
    return JSON.parse(line.value);
}

/** @param {object} message */
function send(message) {
    process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** Requests for metadata queue behind this promise, so that concurrent ones do not get each other's replies. */
let lastReply = Promise.resolve(/** @type {string | null} */ (null));

/** @param {string} asset */
function askForMetadata(asset) {
    lastReply = lastReply.then(() => {
        send({ asset });
        return receive();
    });
    return lastReply;
}

// Console output goes to stderr, since stdout carries the JSON messages to the parent.
globalThis.console = new console.Console(process.stderr);

const [folder = '.', megabytes] = process.argv.slice(2);
await confine(folder, Number(megabytes));
// The thread that ends this process when its parent dies cannot notice a parent that died before
// the thread started. So none of Netron's code runs until the parent has answered this message,
// which shows that it is still alive.
send({ ready: true });
let netron;
for (;;) {
    const { path, views, pictures } = await receive();
    netron ??= await Netron.load(folder);
    const model = await netron.open(path, askForMetadata, { views, pictures });
    await lastReply;
    send({ model });
}
