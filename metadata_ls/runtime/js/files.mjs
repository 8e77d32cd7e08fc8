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
        /** @type {Set<string>} */
        this.opened = new Set();
    }

    /** @param {string} name May come from inside the model, which must not reach other folders. */
    open(name) {
        const file = path.join(this.folder, name);
        const steps = path.relative(this.folder, file).split(path.sep);
        const status = fs.statSync(file, { throwIfNoEntry: false });
        if (steps[0] === '..' || !status?.isFile()) {
            throw new Error(`File not found '${name}'.`);
        }
        this.opened.add(steps.join('/'));
        return lazyStream((target, position) => {
            const descriptor = fs.openSync(file, 'r');
            try {
                fs.readSync(descriptor, target, 0, target.length, position);
            } finally {
                fs.closeSync(descriptor);
            }
        }, status.size);
    }

    /** Of a folder, all but the hidden files, which Netron passes over. */
    entries() {
        const names = this.isFolder ? fs.readdirSync(this.folder, { recursive: true, encoding: 'utf-8' }) : [];
        return new Map(names
            .map((name) => name.split(path.sep).join('/'))
            .filter((name) => !/(^|\/)\./.test(name))
            .filter((name) => fs.statSync(path.join(this.folder, name), { throwIfNoEntry: false })?.isFile())
            .map((name) => [name, this.open(name)]));
    }
}
