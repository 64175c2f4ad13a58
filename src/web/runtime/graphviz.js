// Graphviz's layouts. It is large, so it is loaded at its first use. tools/bundle.js makes it start without waiting.
import startGraphviz from "viz/lib/backend.js";
import Viz from "viz/src/viz.js";

/** @type {import("@viz-js/viz").Viz} */
const viz = new Viz(startGraphviz());

/** @param {string} graph In Graphviz's language. */
export const layOut = (graph) => viz.renderString(graph, { format: "json0" });
