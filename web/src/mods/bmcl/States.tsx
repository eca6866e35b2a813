import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Panel } from "../../shell/ui/Panel";
import { useSize } from "../../shell/ui/useSize";
import type { BmclEdge, BmclGraph, BmclInstance } from "../core";
import { draw, isLarge, LINE_HEIGHT, type Arrow, type Box, type Drawing } from "./layout";
import { text } from "./messages";
import type { Session } from "./session";

/** A drawing is shrunk to fit, but scrolls rather than become smaller than this. */
const MIN_SCALE = 0.72;
const MAX_SCALE = 1.15;

/** The state graph of the chosen instance, with its present state lit. */
export function States({ session }: { session: Session }) {
  const [graph, instance] = [session.graph.value, session.instance.value];
  const isPartial = useMemo(() => graph !== undefined && isLarge(graph), [graph]);
  const notes = [
    graph?.isOfContexts && text().onlyContexts,
    graph &&
      (isPartial ? text().partOf(graph.nodes.length) : text().stateCount(graph.nodes.length)),
  ];
  const tools = <span class="note">{notes.filter(Boolean).join(" · ")}</span>;
  return (
    <Panel area="bmcl-states" title={text().states} tools={tools}>
      {graph && instance ? (
        <Diagram session={session} graph={graph} instance={instance} isPartial={isPartial} />
      ) : (
        <p class="empty">{text().noObjects}</p>
      )}
    </Panel>
  );
}

interface DiagramProps {
  session: Session;
  graph: BmclGraph;
  instance: BmclInstance;
  isPartial: boolean;
}

function Diagram({ session, graph, instance, isPartial }: DiagramProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const { node, last, isPaused } = instance;
  const focus = isPartial ? { node: node ?? 0, left: last?.[1] ?? undefined } : undefined;
  const drawings = useMemo(
    () => [draw(graph, "TB", focus), draw(graph, "LR", focus)] as const,
    [graph, focus?.node, focus?.left],
  );
  const fit = ({ width, height }: Drawing) => Math.min(room.width / width, room.height / height);
  const drawing = fit(drawings[1]) > fit(drawings[0]) ? drawings[1] : drawings[0];
  const scale = Math.max(MIN_SCALE, Math.min(fit(drawing), MAX_SCALE));

  useLayoutEffect(() => {
    const box = drawing.boxes.find((box) => box.node === node);
    if (box)
      frame.current?.scrollTo(box.x * scale - room.width / 2, box.y * scale - room.height / 2);
  }, [node, drawing, scale]);

  // While an event is being handled, it may yet lead along any of its edges.
  const isTaken = ({ from, to, event }: BmclEdge) =>
    event === last?.[0] && from === last[1] && (isPaused || to === node);
  const parts = { isTaken, goTo: (line: number | null) => line && session.goTo(line) };
  return (
    <div ref={frame} class="bmcl-graph" tabIndex={0}>
      <svg
        role="group"
        aria-label={text().states}
        viewBox={`0 0 ${drawing.width} ${drawing.height}`}
        width={Math.floor(drawing.width * scale)}
        height={Math.floor(drawing.height * scale)}
      >
        <defs>
          {["head", "taken-head"].map((name) => (
            <marker
              id={`bmcl-${name}`}
              class={name}
              refX="8"
              refY="4"
              orient="auto"
              markerWidth="9"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
            >
              <path d="M0 0L9 4L0 8z" />
            </marker>
          ))}
        </defs>
        {drawing.arrows.map(({ edges, path }) => (
          <path class={edges.some(isTaken) ? "arrow taken" : "arrow"} d={path} />
        ))}
        {drawing.arrows.map((arrow) => (
          <Events arrow={arrow} {...parts} />
        ))}
        {drawing.boxes.map((box) => (
          <State box={box} isPresent={box.node === node && !instance.isRemoved} {...parts} />
        ))}
      </svg>
    </div>
  );
}

interface Parts {
  isTaken: (edge: BmclEdge) => boolean;
  goTo: (line: number | null) => void;
}

/** The middle of a row, of some that are centred on 0. */
function rowAt(index: number, count: number): number {
  return (index - (count - 1) / 2) * LINE_HEIGHT;
}

function Events({ arrow: { x, y, edges }, isTaken, goTo }: Parts & { arrow: Arrow }) {
  return (
    <g transform={`translate(${x} ${y})`}>
      {edges.map((edge, index) => (
        <text
          class={isTaken(edge) ? "edge taken" : "edge"}
          y={rowAt(index, edges.length)}
          onClick={() => goTo(edge.line)}
        >
          {edge.event}
        </text>
      ))}
    </g>
  );
}

function State({ box, isPresent, isTaken, goTo }: Parts & { box: Box; isPresent: boolean }) {
  const { x, y, width, height, lines, loops, title } = box;
  const rows = lines.length + loops.length;
  return (
    <g
      class="node"
      transform={`translate(${x} ${y})`}
      role="img"
      aria-label={title}
      aria-current={isPresent ? "step" : undefined}
    >
      <title>{title}</title>
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx="7" />
      {lines.map((line, index) => (
        <text class={line.startsWith("wait(") ? "wait" : "context"} y={rowAt(index, rows)}>
          {line}
        </text>
      ))}
      {loops.map((edge, index) => (
        <text
          class={isTaken(edge) ? "edge taken" : "edge"}
          y={rowAt(lines.length + index, rows)}
          onClick={() => goTo(edge.line)}
        >
          {`↻ ${edge.event}`}
        </text>
      ))}
    </g>
  );
}
