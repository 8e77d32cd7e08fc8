// Sets up the limits and module loading that must be in place before any of Netron's code runs.

import { once } from 'node:events';
import * as fs from 'node:fs';
import * as modules from 'node:module';
import * as path from 'node:path';
import threads from 'node:worker_threads';

const AS_MODULES = 'export const load = (url, context, next) => next(url, url.endsWith(".js") ? { ...context, format: "module" } : context);';

/** Returns the `type` of the nearest package.json, by which Node decides how to load scripts. @param {string} folder @returns {unknown} */
function packageType(folder) {
    const file = path.join(folder, 'package.json');
    if (fs.existsSync(file)) {
        return JSON.parse(new TextDecoder().decode(fs.readFileSync(file))).type;
    }
    return path.dirname(folder) === folder ? undefined : packageType(path.dirname(folder));
}

/** Starts the watchdog, and prepares to load the Netron in `folder`. @param {string} folder @param {number} megabytes */
export async function confine(folder, megabytes) {
    const workerData = { parent: process.ppid, megabytes };
    const watchdog = new threads.Worker(new URL('./watchdog.mjs', import.meta.url), { workerData });
    await once(watchdog, 'message');
    // Netron's Python package has no package.json to say that its scripts are ES modules. Node.js
    // 20.19 and newer detect that, unless a package.json in a folder above says "commonjs". In the
    // other cases this hook forces it.
    if (!Reflect.get(process.features, 'require_module') || packageType(folder) === 'commonjs') {
        modules.register(`data:text/javascript,${encodeURIComponent(AS_MODULES)}`);
    }
    // Worker threads are disabled from here on, since Netron's code could start one with wider
    // permissions than this process has.
    Reflect.set(threads, 'Worker', undefined);
    modules.syncBuiltinESMExports();
}
