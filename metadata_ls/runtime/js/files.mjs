// Gives Netron access to a model's files: the named file and its neighbours, or all in a named folder.

import * as fs from 'node:fs';
import * as path from 'node:path';
import { lazyStream } from './stream.mjs';

export class ModelFiles {

    /** @param {string} location */
    constructor(location) {
        this.name = path.basename(location);
        this.isFolder = fs.statSync(location, { throwIfNoEntry: false })?.isDirectory() ?? false;
        this.folder = this.isFolder ? location : path.dirname(location);
        /** Holds the files that Netron used as parts of the model. The preview's web server serves only these. @type {Set<string>} */
        this.used = new Set();
        /** Holds the symbolic links that were not followed, so that the user can be told. @type {string[]} */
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

    /** Opens a file in the model's folder. A model may supply the name, so paths outside are refused. @param {string} name */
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

    /** Opens every file of a model that is a folder, so that Netron can look for the model among them. */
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

/** True if the path leads to a regular file. A broken or circular link gives false, not an error. @param {string} file */
function isFile(file) {
    try {
        return fs.statSync(file).isFile();
    } catch {
        return false;
    }
}
