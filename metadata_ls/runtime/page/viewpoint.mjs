// After a redraw, restores what the user was looking at: the graph, the selected node and its
// sidebar, the zoom and the scroll position. All of this uses private members of Netron's view.

/** @typedef {any} View Netron's `view.View`. */

/** @param {View} view */
const graphsOf = ({ _model: model }) => [...(model.modules ?? model.graphs), ...(model.functions ?? [])];
/** @param {View} view */
const canvasOf = (view) => view._element('target') ?? view._element('graph');
/** @param {View} view */
const sidebarPageOf = (view) => view._element('sidebar-content').lastElementChild;

/**
 * Returns the nodes with this name in the shown graph, including those chained to another node.
 * @param {View} view
 * @param {string | undefined} name
 * @returns {any[]}
 */
function nodesNamed(view, name) {
  /** @type {any[]} */
  const nodes = view.activeTarget.nodes;
  return nodes.flatMap((node) => [node, ...(node.chain ?? [])]).filter((node) => node.name === name);
}

/**
 * Reopens the sidebar pages that were open before the redraw, so that they show the edited metadata.
 * @param {View} view
 * @param {View} previous
 */
async function reopenSidebar(view, previous) {
  let node;
  for (const { content: page } of previous._sidebar._stack) {
    // Netron gives a page a back button if its source is 'sidebar', so that is used for all but the first.
    const source = view._sidebar.identifier ? 'sidebar' : 'target';
    switch (page.identifier) {
      case 'node': {
        // Many formats give nodes no name, or the same name. So the node is found again by its
        // position among the nodes with that name.
        const position = nodesNamed(previous, page._node.name).indexOf(page._node);
        node = nodesNamed(view, page._node.name)[position];
        view._target.activate(node, source);
        break;
      }
      case 'documentation':
        await view.showDefinition(node?.type);
        break;
      case 'connection':
        view._target.activate(view._target.values.get(page._value.name)?.value, source);
        break;
      case 'find':
        view.find();
        break;
      case 'model':
        view.showModelProperties();
        break;
      case 'target':
        view.showTargetProperties();
        break;
    }
  }
  sidebarPageOf(view)?.scrollTo({ top: sidebarPageOf(previous)?.scrollTop, behavior: 'instant' });
}

/**
 * @param {View} view
 * @param {View} previous
 */
export async function keepViewpoint(view, previous) {
  const graph = graphsOf(view)[graphsOf(previous).indexOf(previous.activeTarget)];
  // Keep the text that the user last typed into Netron's search box.
  view._find = previous._find;
  if (graph) {
    await view.pushTarget(graph);
    // The sidebar's slide-in animation is switched off, so that it seems to have stayed open.
    view._element('sidebar').style.transition = 'none';
    await reopenSidebar(view, previous).catch(console.warn);
  }
  if (view._target && previous._target) {
    view._target.zoom = previous._target.zoom;
  }
  const { scrollLeft: left, scrollTop: top } = canvasOf(previous);
  canvasOf(view).scrollTo({ left, top, behavior: 'instant' });
}
