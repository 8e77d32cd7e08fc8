// Turns every node of an opened model into plain data. `runtime/opened.py` explains the fields.

import { storedTensors } from './gguf.mjs';
import { messageOf } from './views.mjs';

export const LOOKED_UP = Symbol('looked up');
const NODE_TYPES = new Set(['object', 'object[]', 'function[]']);
const GRAPH_TYPES = new Set(['graph', 'graph[]', 'function']);
const LONGEST_TEXT = 200;
const LONGEST_LIST = 64;

/** @param {any} value @returns {any[]} */
function listOf(value) {
    return Array.isArray(value) ? value : [];
}

/** @param {unknown} value */
function textOrNull(value) {
    return value === undefined || value === null ? null : String(value);
}

/** Collects all graphs and nodes, including chained nodes and those inside functions or arguments. @param {any} model */
function collect(model) {
    const nodes = new Set();
    const graphs = new Set([...listOf(model.modules ?? model.graphs), ...listOf(model.functions)]);
    /** @param {any} node */
    const visit = (node) => {
        if (!node?.type || typeof node.type !== 'object' || nodes.has(node)) {
            return;
        }
        nodes.add(node);
        graphs.add(node.type);
        for (const argument of [node.inputs, node.attributes, node.blocks].flatMap(listOf)) {
            if (NODE_TYPES.has(argument?.type)) {
                [argument.value].flat().forEach(visit);
            } else if (GRAPH_TYPES.has(argument?.type)) {
                [argument.value].flat().forEach((graph) => graphs.add(graph));
            }
        }
        [...listOf(node.chain), node.inner].forEach(visit);
    };
    // Looping over a Set also visits the subgraphs that are added during the loop.
    for (const graph of graphs) {
        listOf(graph?.nodes).forEach(visit);
    }
    return { nodes: [...nodes], graphs: [...graphs] };
}

/**
 * Finds the edges that carry no data and only make one node wait for another, like TensorFlow's `^name`.
 * @param {any[]} nodes @param {any[]} graphs
 */
function controlEdges(nodes, graphs) {
    const edges = new Set(nodes.flatMap((node) => listOf(node.controlDependencies)));
    const readers = [...nodes.map((node) => node.inputs), ...graphs.map((graph) => graph?.nodes && graph.outputs)];
    for (const argument of readers.flatMap(listOf)) {
        listOf(argument?.value).forEach((value) => edges.delete(value));
    }
    return edges;
}

/**
 * Lists a node's outputs, except one that the loader invented as the start of an edge without data.
 * An operator such as `NoOp` has no output at all, so the invented one must not be reported as unnamed.
 * @param {any} node @param {Set<unknown>} edges
 */
function realOutputs(node, edges) {
    return listOf(node.outputs).filter((argument) => !(argument?.name === '0' && edges.has(argument.value?.[0]) && node.outputs.length === 1));
}

/** @param {unknown} value @returns {unknown} */
function plainValue(value) {
    if (Array.isArray(value)) {
        const items = value.length <= LONGEST_LIST ? value.map((item) => Array.isArray(item) ? null : plainValue(item)) : [null];
        return items.includes(null) ? null : items;
    }
    switch (typeof value) {
        case 'bigint': return Number(value);
        case 'string': return value.slice(0, LONGEST_TEXT);
        case 'number':
        case 'boolean': return value;
        default: return null;
    }
}

/** @param {any} argument @param {boolean} isAttribute @param {any} Formatter */
function describeArgument(argument, isAttribute, Formatter) {
    const { name, type, value, visible } = argument ?? {};
    const described = { name: textOrNull(name), type: textOrNull(type), visible: visible !== false };
    const values = listOf(value).filter((item) => typeof item?.name === 'string' && 'initializer' in item);
    const isTyped = Boolean(type) && !String(type).endsWith('*');
    if (!isAttribute && (!isTyped || values.length > 0)) {
        const connections = listOf(value).filter(Boolean);
        return {
            ...described,
            connections: connections.map((item) => String(item.name ?? '')),
            weights: connections.filter((item) => item.initializer).length,
            stored: storedTensors.get(connections[0]?.name)
        };
    }
    let text;
    try {
        text = String(new Formatter(value, type).toString());
    } catch (error) {
        text = `ERROR: ${messageOf(error)}`;
    }
    return { ...described, text: text.slice(0, LONGEST_TEXT), value: plainValue(value) };
}

/**
 * @param {any} model @param {any} Formatter
 * @param {import('./marks.mjs').Marks} marks @param {import('./views.mjs').Views | null} views
 * @param {boolean} withPanels
 */
export function describeNodes(model, Formatter, marks, views, withPanels) {
    const { nodes, graphs } = collect(model);
    const edges = controlEdges(nodes, graphs);
    // The tags that tell each node's entry are removed from all nodes before any is drawn, since drawing a
    // node also draws the nodes nested in it.
    const entries = nodes.map((node) => marks.take(node.type));
    return nodes.map((node, index) => ({
        name: String(node.name ?? ''),
        type_name: String(node.type.name),
        identifier: textOrNull(node.type.identifier),
        looked_up: textOrNull(node.type[LOOKED_UP]),
        module: textOrNull(node.type.module),
        version: textOrNull(node.type.version),
        category: textOrNull(node.type.category || null),
        has_body: listOf(node.type.nodes).length > 0,
        entry: entries[index],
        inputs: listOf(node.inputs).map((argument) => describeArgument(argument, false, Formatter)),
        outputs: realOutputs(node, edges).map((argument) => describeArgument(argument, false, Formatter)),
        attributes: listOf(node.attributes).map((argument) => describeArgument(argument, true, Formatter)),
        picture: views?.picture(node),
        sidebar: withPanels ? views?.sidebar(node) : null,
        documentation: withPanels ? views?.documentation(node) : null
    }));
}
