// A model's files: the one that was named with those beside it, or all in the folder that was named.

import * as fs from 'node:fs';
import * as path from 'node:path';
import { lazyStream } from './stream.mjs';

export class ModelFiles {

    /** @param {string} location */
    constructor(location) {
        this.name = path.basename(location);
        this.isFolder = fs.statSync(location, { throwIfNoEntry: false })?.isDirectory() ?? false;
        this.folder = this.isFolder ? location : path.dirname(location);
        /** The files that Netron took as parts of the model. A preview serves no others. @type {Set<string>} */
        this.used = new Set();
        /** The links in a folder that were not followed. @type {string[]} */
        this.skippedLinks = [];
        /** @type {Map<unknown, string>} */
        this.namesByStream = new Map();
    }

    /** Records the file behind a stream as a part of the model. @param {unknown} stream */
    use(stream) {
        const name = this.namesByStream.get(stream);
        if (name !== undefined) {
            this.used.add(name);
        }
    }

    /** @param {string} name May come from inside the model, which must not reach other folders. */
    open(name) {
        const file = path.join(this.folder, name);
        const steps = path.relative(this.folder, file).split(path.sep);
        if (steps[0] === '..' || !isFile(file)) {
            throw new Error(`File not found '${name}'.`);
        }
        const stream = lazyStream((target, position) => {
            const descriptor = fs.openSync(file, 'r');
            try {
                fs.readSync(descriptor, target, 0, target.length, position);
            } finally {
                fs.closeSync(descriptor);
            }
        }, fs.statSync(file).size);
        this.namesByStream.set(stream, steps.join('/'));
        return stream;
    }

    /** The files among which Netron looks for the model, if that is a folder. */
    entries() {
        const names = this.isFolder ? [...this.namesBelow('')] : [];
        return new Map(names.map((name) => [name, this.open(name)]));
    }

    /**
     * Hidden files are left out, as Netron passes over them. A link to a file is followed, since
     * download caches consist of those. A link to a folder is not: it may lead anywhere, or in a circle.
     * @param {string} subfolder
     * @returns {Generator<string>}
     */
    *namesBelow(subfolder) {
        for (const entry of fs.readdirSync(path.join(this.folder, subfolder), { withFileTypes: true })) {
            const name = path.posix.join(subfolder, entry.name);
            if (entry.name.startsWith('.')) {
                continue;
            }
            if (entry.isDirectory()) {
                yield* this.namesBelow(name);
            } else if (isFile(path.join(this.folder, name))) {
                yield name;
            } else if (entry.isSymbolicLink()) {
                this.skippedLinks.push(name);
            }
        }
    }
}

/** False also for a link that leads nowhere, or back to itself. @param {string} file */
function isFile(file) {
    try {
        return fs.statSync(file).isFile();
    } catch {
        return false;
    }
}
