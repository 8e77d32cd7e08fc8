// This thread ends the process when it uses too much memory, or when its parent has died. The main
// thread cannot check that, since a loader may keep it busy for ever. Node's own memory limit does
// not count the buffers that hold a model's bytes.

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
