// What has to be in place before any of Netron's code is loaded.

import { once } from 'node:events';
import * as fs from 'node:fs';
import * as modules from 'node:module';
import * as path from 'node:path';
import threads from 'node:worker_threads';

const AS_MODULES = 'export const load = (url, context, next) => next(url, url.endsWith(".js") ? { ...context, format: "module" } : context);';

/** The `type` in the nearest package.json. @param {string} folder @returns {unknown} */
function packageType(folder) {
    const file = path.join(folder, 'package.json');
    if (fs.existsSync(file)) {
        return JSON.parse(new TextDecoder().decode(fs.readFileSync(file))).type;
    }
    return path.dirname(folder) === folder ? undefined : packageType(path.dirname(folder));
}

/** @param {string} folder Netron's. @param {number} megabytes */
export async function confine(folder, megabytes) {
    const workerData = { parent: process.ppid, megabytes };
    const watchdog = new threads.Worker(new URL('./watchdog.mjs', import.meta.url), { workerData });
    await once(watchdog, 'message');
    // Netron's package does not say that its scripts are modules. Node finds that out by itself from
    // 20.19 on, unless a project around the Python environment says otherwise.
    if (!Reflect.get(process.features, 'require_module') || packageType(folder) === 'commonjs') {
        modules.register(`data:text/javascript,${encodeURIComponent(AS_MODULES)}`);
    }
    // A worker could be started with other permissions than these.
    Reflect.set(threads, 'Worker', undefined);
    modules.syncBuiltinESMExports();
}
