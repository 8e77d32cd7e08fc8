// Tells which entry a node's type came from. Netron keeps no record of that, so entries are marked
// as a loader parses them, and the marks are taken off the nodes before anything is drawn.

/** @typedef {{ file: string, path: (string | number)[] }} Origin */

/** An entry's origin is stored under a symbol, which survives `{ ...entry }` and is hidden from loaders. */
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

    /** Announces a metadata text, so that its entries are marked when a loader parses it. @param {string} text @param {string} file @param {string} loader */
    expect(text, file, loader) {
        this.expected.push({ text, file, loader });
    }

    /** @param {unknown} entry @param {Origin} origin @param {string} loader */
    markEntry(entry, origin, loader) {
        if (!isObject(entry)) {
            return;
        }
        entry[ORIGIN] = origin;
        // For gguf and PyTorch, nodes copy only the entry's category, so the mark is hidden in that string.
        if (origin.file === 'gguf-metadata.json') {
            this.markBlocks(entry.graph, { ...origin, path: [...origin.path, 'graph'] });
        } else if (origin.file === 'pytorch-metadata.json') {
            // PNNX takes the first overload that has a category, so marking an empty category would change
            // its choice.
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

    /** Removes the mark from a node type's category, and returns the entry that the type came from. @param {unknown} type @returns {Origin | null} */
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
