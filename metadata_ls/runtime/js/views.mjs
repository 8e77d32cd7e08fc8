// Uses Netron's own classes to tell what it shows for a node: its box in the graph, its sidebar and its
// documentation.

/** @param {unknown} error */
export function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}

/** Imitates as much of a DOM element as Netron's sidebars use. It keeps only text and its order. */
class Element {

    /** @param {string} tag */
    constructor(tag) {
        this.tag = tag;
        /** @type {Element[]} */
        this.childNodes = [];
        this.text = '';
        this.style = {};
        this.classList = { add() {}, remove() {} };
    }

    /** @param {unknown} value */
    set innerHTML(value) {
        this.text = String(value ?? '');
    }

    /** @param {unknown} value */
    set innerText(value) {
        this.innerHTML = value;
    }

    /** @param {unknown} value */
    set textContent(value) {
        this.innerHTML = value;
    }

    /** Lets the element stand in for a <template>, whose children are reached through `content`. */
    get content() {
        return this;
    }

    /** @param {string} name @param {unknown} value */
    setAttribute(name, value) {
        if (name === 'value') {
            this.text = String(value);
        }
    }

    /** @param {Element} child */
    appendChild(child) {
        if (!this.childNodes.includes(child)) {
            this.childNodes.push(child);
        }
    }

    /** @param {Element} child */
    insertBefore(child) {
        this.childNodes.unshift(child);
    }

    addEventListener() {}

    querySelectorAll() {
        return [];
    }

    /** @returns {string[]} */
    texts() {
        return [this.text, ...this.childNodes.flatMap((child) => child.texts())].filter(Boolean);
    }
}

const document = {
    /** @param {string} tag */
    createElement: (tag) => new Element(tag),
    /** @param {string} text */
    createTextNode: (text) => Object.assign(new Element('#text'), { text })
};

export class Views {

    /** @param {any} view Netron's private classes. @param {any} model */
    constructor(view, model) {
        this.view = view;
        /** @type {string | null} */
        this.caught = null;
        /** Stands in for Netron's `view.View`, with the display of attributes switched on. */
        this.owner = {
            model,
            host: { document },
            options: { weights: true, attributes: true, names: false },
            /** @param {unknown} error */
            exception: (error) => {
                this.caught ??= messageOf(error);
            }
        };
    }

    /** @param {any} node */
    picture(node) {
        try {
            const { host, model, options } = this.owner;
            // Before Netron 9.0, the Graph constructor took the host, model and options as arguments.
            const parts = this.view.Graph.length > 2 ? [host, model, options] : [];
            const drawn = new this.view.Graph(this.owner, ...parts, false).createNode(node);
            // A box can hold several nodes, such as a convolution with its fused activation. Only
            // the first header and list belong to this node, and the other nodes are described
            // separately.
            const [header, list] = drawn.blocks ?? drawn._blocks;
            const [title] = header._entries;
            /** @type {any[]} */
            const items = list?._items ?? [];
            const rows = items.map((item) => ({
                name: String(item.name),
                text: typeof item.content === 'string' ? `${item.separator}${item.content}` : ''
            }));
            return { title: title.content, classes: title.classes ?? title.classList, rows };
        } catch (error) {
            return { error: messageOf(error) };
        }
    }

    /** @param {any} node */
    sidebar(node) {
        return this.render(() => new this.view.NodeSidebar(this.owner, node));
    }

    /** Renders a node's documentation panel, or returns null if Netron offers none for it. @param {any} node */
    documentation(node) {
        const { description, inputs, outputs, attributes, nodes } = node.type;
        if (!(description || inputs || outputs || attributes) || Array.isArray(nodes)) {
            return null;
        }
        return this.render(() => new this.view.DocumentationSidebar(this.owner, node.type));
    }

    /** @param {() => any} create */
    render(create) {
        this.caught = null;
        try {
            const panel = create();
            panel.render();
            /** @type {Element[]} */
            const parts = panel.element.childNodes;
            const lines = parts.flatMap((part) => part.tag === 'dl' ? part.childNodes : [part]);
            return { lines: lines.map((line) => line.texts().join(' ')).filter(Boolean), error: this.caught };
        } catch (error) {
            return { error: messageOf(error) };
        }
    }
}
