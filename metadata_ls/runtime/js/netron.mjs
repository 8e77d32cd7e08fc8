// Loads one release of Netron, and provides the host and context objects that its loaders expect.

import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Marks } from './marks.mjs';
import { ModelFiles } from './files.mjs';
import { storedTensors, watchTensors } from './gguf.mjs';
import { LOOKED_UP, describeNodes } from './nodes.mjs';
import { Calls, watchCalls } from './pytorch.mjs';
import { Views, messageOf } from './views.mjs';

// Loaders cache parsed metadata in a static field `_metadata` of classes that they do not export,
// so the next model would get stale entries. Every class inherits this accessor, which keeps those
// fields in one map that we can clear.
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

/** Records the name by which each type is looked up, since some loaders display a different one. @param {any} Metadata */
function recordLookups(Metadata) {
    const find = Metadata.prototype.type;
    /** @param {unknown} name */
    Metadata.prototype.type = function (name) {
        const type = find.call(this, name);
        return type && Object.assign(type, { [LOOKED_UP]: name });
    };
}

/**
 * Reports which files belong to the model. Netron peeks into every file of a folder, so only the file
 * that it then hands to a loader counts, along with any that the loader fetches.
 * @param {any} view @param {(stream: unknown) => void} onUse
 */
function recordUsedFiles(view, onUse) {
    const { _openContext: openContext } = view.ModelFactoryService.prototype;
    /** @param {any} context */
    view.ModelFactoryService.prototype._openContext = function (context) {
        onUse(context.stream);
        return openContext.call(this, context);
    };
    const { fetch } = view.Context.prototype;
    /** @param {unknown[]} parameters */
    view.Context.prototype.fetch = async function (...parameters) {
        const context = await fetch.apply(this, parameters);
        onUse(context.stream);
        return context;
    };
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
        recordLookups(published.view.Metadata);
        return new Netron(folder, published.view);
    }

    /** @param {string} folder @param {any} view */
    constructor(folder, view) {
        this.folder = folder;
        this.view = view;
        /** Holds the files of the model that is being opened. @type {ModelFiles | null} */
        this.files = null;
        recordUsedFiles(view, (stream) => this.files?.use(stream));
    }

    /**
     * @param {string} location A model's file or folder.
     * @param {(name: string) => Promise<string | null>} metadata
     * @param {{ views: boolean, pictures: boolean }} wanted `pictures` asks for each node's box, `views` for its panels too.
     */
    async open(location, metadata, wanted) {
        parsedMetadata.clear();
        storedTensors.clear();
        const marks = new Marks();
        const calls = new Calls();
        const host = new Host(this, metadata, marks);
        const files = new ModelFiles(location);
        this.files = files;
        let outcome;
        try {
            const service = new this.view.ModelFactoryService(host);
            const model = await service.open(contextOf(host, files));
            const views = wanted.views || wanted.pictures ? new Views(this.view, model) : null;
            const nodes = describeNodes(model, this.view.Formatter, marks, views, wanted.views);
            const graphs = Array.from(model.modules ?? model.graphs ?? [], (graph) => String(graph.name ?? ''));
            outcome = { format: model.format, graphs, nodes, imports: Array.from(model.imports ?? [], String) };
        } catch (error) {
            outcome = { error: messageOf(error) };
        }
        return { ...outcome, ...calls.describe(), loader: host.loader, faults: host.faults, files: [...files.used], skipped_links: files.skippedLinks };
    }
}

/** @param {Host} host @param {ModelFiles} files */
function contextOf(host, files) {
    /** @param {string} name @param {string | null} encoding @param {string | null} [base] */
    const fetch = async (name, encoding, base) => {
        const companion = files.open(path.posix.join(base ?? '', name));
        files.use(companion);
        return encoding ? new TextDecoder(encoding).decode(companion.peek()) : companion;
    };
    const stream = files.isFolder ? null : files.open(files.name);
    files.use(stream);
    return {
        identifier: files.name,
        stream,
        entries: files.entries(),
        fetch,
        asset: host.asset.bind(host),
        require: host.require.bind(host),
        error: host.exception.bind(host),
        // Netron before 9.0 calls this for model files and for its own assets, which have a null base.
        /** @type {typeof fetch} */
        request: (name, encoding, base) => base === null ? host.asset(name) : fetch(name, encoding, base)
    };
}

class Host {

    /** @param {Netron} netron @param {(name: string) => Promise<string | null>} metadata @param {Marks} marks */
    constructor(netron, metadata, marks) {
        this.netron = netron;
        this.metadata = metadata;
        this.marks = marks;
        /** Names the loader that was tried last, which is the one that opened the model if any did. */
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
        if (path.basename(id) === 'gguf') {
            watchTensors(module.ModelFactory.prototype);
        }
        // These two loaders import Netron's python.js directly and not through this method, so it
        // is imported here too in order to record its calls.
        const usesInterpreter = ['pytorch', 'executorch'].includes(path.basename(id));
        watchCalls(usesInterpreter ? await importModule(this.netron.folder, 'python') : module);
        return module;
    }

    /** @param {string} name */
    async asset(name) {
        const text = await this.metadata(name) ?? fs.readFileSync(path.join(this.netron.folder, name), 'utf-8');
        this.marks.expect(text, name, this.loader);
        return text;
    }

    /** Netron before 9.0 calls this method in place of `asset`. @param {string} name */
    request(name) {
        return this.asset(name);
    }

    /** @param {unknown} error */
    exception(error) {
        this.faults.push(messageOf(error));
    }

    event() {}
}
