// Where the states and the arrows of a graph go.

import {
  Graph,
  layout,
  type EdgeLabel,
  type GraphLabel,
  type NodeLabel,
  type Point,
} from "@dagrejs/dagre";
import type { BmclEdge, BmclGraph } from "../core";

/** The size of a character of the graph's font, which is monospaced. */
const CHARACTER_WIDTH = 6.6;
export const LINE_HEIGHT = 14;
const PADDING = { x: 9, y: 4 };
const MAX_LINE_LENGTH = 34;

/** A larger graph is unreadable, so only the states around the present one are drawn. */
const MAX_STATES = 24;
const MAX_ARROWS = 60;

export interface Label extends Point {
  width: number;
  height: number;
}

export interface Box extends Label {
  node: number;
  /** The contexts and the wait. */
  lines: string[];
  /** Every state of the node, in full. */
  title: string;
  /** The events that lead back to it. */
  loops: BmclEdge[];
}

export interface Arrow extends Label {
  /** All lead from one node to one other. */
  edges: BmclEdge[];
  path: string;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

export function isLarge({ nodes, edges }: BmclGraph): boolean {
  const arrows = new Set(edges.filter(({ from, to }) => from !== to).map(endsOf));
  return nodes.length > MAX_STATES || arrows.size > MAX_ARROWS;
}

function endsOf({ from, to }: BmclEdge): string {
  return `${from} ${to}`;
}

/** The part of a graph that touches a node. The node that was left stays in it. */
function around({ edges }: BmclGraph, node: number, left: number | undefined) {
  const near = edges.filter(({ from, to }) => from === node || (from === left && to === node));
  const nodes = [...new Set([node, left ?? node, ...near.map(({ to }) => to)])].slice(
    0,
    MAX_STATES,
  );
  return { nodes, edges: near.filter(({ to }) => nodes.includes(to)) };
}

function sizeOf(lines: string[], padding: Point) {
  const longest = Math.max(...lines.map((line) => line.length));
  return {
    width: longest * CHARACTER_WIDTH + 2 * padding.x,
    height: lines.length * LINE_HEIGHT + 2 * padding.y,
  };
}

/** `*a (turn) > b, waits for e at line 7` becomes a line for each context, and one for the wait. */
function linesOf(state: string): string[] {
  const lines = state.replace(/waits for (\S+) at line (\d+)/, "wait($1) :$2").split(/, | (?=> )/);
  return lines.map((line) =>
    line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH - 1)}…` : line,
  );
}

/** Rounds the corners of a line through some points. */
function smoothPath(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const parts = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? "L" : "M"}${at(point)}`;
    const towards = ({ x, y }: Point) => at({ x: (point.x + x) / 2, y: (point.y + y) / 2 });
    return `L${towards(previous)}Q${at(point)} ${towards(next)}`;
  });
  return parts.join("");
}

/** Lays out a whole graph, or with a `focus` the part around one node. */
export function draw(
  graph: BmclGraph,
  direction: "TB" | "LR",
  focus?: { node: number; left: number | undefined },
): Drawing {
  const { nodes, edges } = focus
    ? around(graph, focus.node, focus.left)
    : { nodes: [...graph.nodes.keys()], edges: graph.edges };
  const placed = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  placed.setGraph({
    rankdir: direction,
    nodesep: 24,
    edgesep: 10,
    ranksep: 18,
    marginx: 10,
    marginy: 6,
  });

  const boxes = nodes.map((node) => {
    const states = graph.nodes[node] ?? [];
    const loops = edges.filter(({ from, to }) => from === node && to === node);
    const lines = linesOf(states[0] ?? "");
    const size = sizeOf([...lines, ...loops.map(({ event }) => `↻ ${event}`)], PADDING);
    const box = { node, lines, loops, title: states.join("\n"), x: 0, y: 0, ...size };
    placed.setNode(String(node), box);
    return box;
  });
  const leading = edges.filter(({ from, to }) => from !== to);
  const arrows = groupBy(leading, endsOf).map((group) => {
    const size = sizeOf(
      group.map(({ event }) => event),
      { x: 2, y: 0 },
    );
    const arrow = { edges: group, labelpos: "c" as const, points: [], x: 0, y: 0, ...size };
    placed.setEdge(String(group[0]?.from), String(group[0]?.to), arrow);
    return arrow;
  });

  // This writes the places into the boxes, the arrows and the graph's own label.
  layout(placed);
  const { width = 0, height = 0 } = placed.graph();
  const withPaths = arrows.map((arrow) => ({ ...arrow, path: smoothPath(arrow.points) }));
  return { width, height, boxes, arrows: withPaths };
}
