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
    // Netron's package does not say that its scripts are modules. Node finds that out by itself from
    // 20.19 on, unless a project around the Python environment says otherwise.
    if (!Reflect.get(process.features, 'require_module') || packageType(folder) === 'commonjs') {
        modules.register(`data:text/javascript,${encodeURIComponent(AS_MODULES)}`);
    }
    // Workers are disabled from here on, since a new one could be given wider permissions.
    Reflect.set(threads, 'Worker', undefined);
    modules.syncBuiltinESMExports();
}
