// One release of Netron, and the host and context that its loaders expect.

import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Marks } from './marks.mjs';
import { describeNodes } from './nodes.mjs';
import { Views, messageOf } from './views.mjs';

// Loaders keep parsed metadata in a static field `_metadata` of classes that they do not export.
// Every class inherits this accessor, so those fields all land here, where they can be emptied.
const parsedMetadata = new Map();
Object.defineProperty(Function.prototype, '_metadata', {
    get() {
        return parsedMetadata.get(this);
    },
    set(value) {
        parsedMetadata.set(this, value);
    }
});

/** @param {string} folder @param {string} id */
function importModule(folder, id) {
    return import(pathToFileURL(path.join(folder, `${id}.js`)).href);
}

export class Netron {

    /** @param {string} folder */
    static async load(folder) {
        // view.js publishes its private classes only to a window that has `exports`.
        const published = /** @type {any} */ ({});
        Reflect.set(globalThis, 'window', { exports: published });
        await importModule(folder, 'view');
        Reflect.deleteProperty(globalThis, 'window');
        const zip = await importModule(folder, 'zip');
        await zip.Archive.import?.();
        return new Netron(folder, published.view, await importModule(folder, 'base'));
    }

    /** @param {string} folder @param {any} view @param {any} base */
    constructor(folder, view, base) {
        this.folder = folder;
        this.view = view;
        this.base = base;
    }

    /**
     * @param {string} location A model's file or folder.
     * @param {(name: string) => Promise<string | null>} metadata
     * @param {boolean} withViews Also draw each node, its sidebar and its documentation.
     */
    async open(location, metadata, withViews) {
        parsedMetadata.clear();
        const marks = new Marks();
        const host = new Host(this, metadata, marks);
        try {
            const service = new this.view.ModelFactoryService(host);
            const model = await service.open(this.context(host, location));
            const views = withViews ? new Views(this.view, model) : null;
            const nodes = describeNodes(model, this.view.Formatter, marks, views);
            return { loader: host.loader, format: model.format, nodes, faults: host.faults };
        } catch (error) {
            return { loader: host.loader, error: messageOf(error), faults: host.faults };
        }
    }

    /** @param {string} file */
    stream(file) {
        return new this.base.BinaryStream(new Uint8Array(fs.readFileSync(file)));
    }

    /** @param {Host} host @param {string} location */
    context(host, location) {
        const isFolder = fs.statSync(location).isDirectory();
        const entries = new Map();
        if (isFolder) {
            for (const name of fs.readdirSync(location, { recursive: true, encoding: 'utf-8' })) {
                const file = path.join(location, name);
                if (fs.statSync(file).isFile()) {
                    entries.set(file.split(path.sep).join('/'), this.stream(file));
                }
            }
        }
        /** @param {string} name @param {string | null} encoding @param {string | null} [base] */
        const fetch = async (name, encoding, base) => {
            const file = path.join(isFolder ? location : path.dirname(location), base ?? '', name);
            return encoding ? fs.readFileSync(file, 'utf-8') : this.stream(file);
        };
        return {
            identifier: path.basename(location),
            stream: isFolder ? null : this.stream(location),
            entries,
            fetch,
            asset: host.asset.bind(host),
            require: host.require.bind(host),
            error: host.exception.bind(host),
            // Before 9.0 one method fetched both, and a null base meant Netron's own folder.
            /** @type {typeof fetch} */
            request: (name, encoding, base) => base === null ? host.asset(name) : fetch(name, encoding, base)
        };
    }
}

class Host {

    /** @param {Netron} netron @param {(name: string) => Promise<string | null>} metadata @param {Marks} marks */
    constructor(netron, metadata, marks) {
        this.netron = netron;
        this.metadata = metadata;
        this.marks = marks;
        /** The loader that was tried last, which is the one that opened the model if any did. */
        this.loader = '';
        /** @type {string[]} */
        this.faults = [];
    }

    /** @param {string} id */
    async require(id) {
        const module = await importModule(this.netron.folder, id);
        if (module.ModelFactory) {
            this.loader = path.basename(id);
        }
        return module;
    }

    /** @param {string} name */
    async asset(name) {
        const text = await this.metadata(name) ?? fs.readFileSync(path.join(this.netron.folder, name), 'utf-8');
        this.marks.expect(text, name, this.loader);
        return text;
    }

    /** The name of `asset` before 9.0. @param {string} name */
    request(name) {
        return this.asset(name);
    }

    /** @param {unknown} error */
    exception(error) {
        this.faults.push(messageOf(error));
    }

    event() {}
}
