// Finds out which metadata entry each node's type came from. Netron keeps no record of that, so
// each entry is tagged with its file and index when a loader parses the JSON. The tags are removed
// from the nodes before anything is drawn.

/** @typedef {{ file: string, path: (string | number)[] }} Origin */

/** An entry's file and index are stored under this symbol, which `{ ...entry }` copies and `Object.keys` skips. */
const ORIGIN = Symbol('origin');
const SEPARATOR = '\u0000';

/** @type {((text: string, value: unknown) => void) | null} */
let onParse = null;
const parse = JSON.parse;
JSON.parse = (text, reviver) => {
    const value = parse(text, reviver);
    onParse?.(text, value);
    return value;
};

/** @param {unknown} value @returns {value is Record<string | symbol, any>} */
function isObject(value) {
    return typeof value === 'object' && value !== null;
}

export class Marks {

    constructor() {
        /** @type {Origin[]} */
        this.categoryOrigins = [];
        /** @type {{ text: string, file: string, loader: string }[]} */
        this.expected = [];
        onParse = (text, value) => {
            const asset = this.expected.findLast((candidate) => candidate.text === text);
            if (asset && Array.isArray(value)) {
                value.forEach((entry, index) => this.markEntry(entry, { file: asset.file, path: [index] }, asset.loader));
            }
        };
    }

    /** Registers a metadata file's text, so that its entries are tagged with their index when a loader parses it. @param {string} text @param {string} file @param {string} loader */
    expect(text, file, loader) {
        this.expected.push({ text, file, loader });
    }

    /** @param {unknown} entry @param {Origin} origin @param {string} loader */
    markEntry(entry, origin, loader) {
        if (!isObject(entry)) {
            return;
        }
        entry[ORIGIN] = origin;
        // GGUF and PyTorch nodes copy only the category from their entry, so the tag is appended to
        // that string.
        if (origin.file === 'gguf-metadata.json') {
            this.markBlocks(entry.graph, { ...origin, path: [...origin.path, 'graph'] });
        } else if (origin.file === 'pytorch-metadata.json') {
            // The PNNX loader in ncnn.js uses the first PyTorch overload that has a category.
            // Tagging an entry without one would make it seem to have a category, and change that
            // choice.
            const isPassedOver = loader === 'ncnn' && !entry.category && String(entry.name).startsWith('aten::');
            if (!isPassedOver) {
                this.markCategory(entry, origin);
            }
        }
    }

    /** @param {unknown} graph @param {Origin} origin */
    markBlocks(graph, origin) {
        for (const [key, part] of isObject(graph) ? Object.entries(graph) : []) {
            const path = [...origin.path, key];
            if (Array.isArray(part)) {
                part.forEach((block, index) => this.markCategory(block, { ...origin, path: [...path, index] }));
            } else {
                this.markBlocks(part, { ...origin, path });
            }
        }
    }

    /** @param {unknown} owner @param {Origin} origin */
    markCategory(owner, origin) {
        if (isObject(owner) && (!owner.category || typeof owner.category === 'string')) {
            owner.category = `${owner.category || ''}${SEPARATOR}${this.categoryOrigins.length}`;
            this.categoryOrigins.push(origin);
        }
    }

    /** Returns the file and index of the entry that a node's type came from, and removes that tag from its category. @param {unknown} type @returns {Origin | null} */
    take(type) {
        if (!isObject(type)) {
            return null;
        }
        const at = typeof type.category === 'string' ? type.category.lastIndexOf(SEPARATOR) : -1;
        const origin = at === -1 ? undefined : this.categoryOrigins[Number(type.category.slice(at + 1))];
        if (origin) {
            type[ORIGIN] = origin;
            type.category = type.category.slice(0, at) || undefined;
        }
        return type[ORIGIN] ?? null;
    }
}
