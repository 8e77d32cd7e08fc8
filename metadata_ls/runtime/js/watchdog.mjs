// A thread that ends the process when it outgrows its memory or outlives its parent. The main thread
// cannot: a loader may never yield, and V8's own limit does not count a model's bytes.

import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';

const { parent, megabytes } = workerData;

function isOrphan() {
    // On Unix an orphan gets a new parent. On Windows it keeps the dead parent's id, so that id is probed.
    if (process.platform !== 'win32') {
        return process.ppid !== parent;
    }
    try {
        return !process.kill(parent, 0);
    } catch {
        return true;
    }
}

setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 1024 * 1024) {
        writeSync(2, 'out of memory\n');
        process.kill(process.pid, 'SIGKILL');
    } else if (isOrphan()) {
        process.kill(process.pid, 'SIGKILL');
    }
}, 25);
parentPort?.postMessage('watching');
