import { useComputed } from "@preact/signals";
import { hovered, pointed, type Span } from "../../shell/pointing";
import { Meter } from "../../shell/ui/Meter";
import { Panel } from "../../shell/ui/Panel";
import { Prose } from "../../shell/ui/Prose";
import { Stage, type Variable } from "../core";
import { text } from "../messages";
import { reference } from "../reference";
import type { Session } from "../session";
import { formatAddress } from "./Stages";

interface Props {
  session: Session;
}

/** Event handlers that point at `spans` while the mouse is over an element. */
function pointingAt(spans: () => Span[]) {
  return {
    onMouseEnter: () => (hovered.value = { origin: "machine", spans: spans() }),
    onMouseLeave: () => (hovered.value = undefined),
  };
}

/** The rows of a stage that match what is pointed at. */
function useLitRows(session: Session, stage: Stage): Set<number> {
  const lit = () => session.program.value.stage(stage).spans.matching(pointed.value?.spans ?? []);
  return useComputed(lit).value;
}

export function MachinePanel({ session }: Props) {
  return (
    <Panel
      area="machine"
      title={text().panels.machine}
      step={5}
      tools={<Status session={session} />}
    >
      <div class="machine-body" tabIndex={0}>
        <NextInstruction session={session} />
        <Budget session={session} />
        <div class="machine-columns">
          <Stack session={session} />
          <Variables session={session} />
        </div>
      </div>
    </Panel>
  );
}

export function Status({ session }: Props) {
  const { status, label, rest } = session.machine.value;
  return (
    <span class={`status ${status}`}>
      {label}
      {rest > 0 && ` ${rest}`}
    </span>
  );
}

export function NextInstruction({ session }: Props) {
  const { counter, opcode, operand, fault } = session.machine.value;
  const isLit = useLitRows(session, Stage.Bytecode).has(counter) && session.isInStep.value;
  const info = reference.value.opcodes.find(({ name }) => name === opcode);
  return (
    <div
      class={`next${fault ? " failed" : ""}${isLit ? " lit" : ""}`}
      {...pointingAt(() => session.spansOf(counter))}
    >
      <div class="next-code">
        <abbr title={text().programCounter}>PC</abbr>
        <b class="counter">{formatAddress(counter)}</b>
        <span class="instruction">
          {opcode} {operand}
        </span>
        <span class="effect" title={text().stackEffect}>
          {info?.stack !== "--" && info?.stack.replace("--", "→")}
        </span>
      </div>
      <p>
        <Prose>
          {fault ? text().fault(fault.line, fault.message, fault.hint) : (info?.description ?? "")}
        </Prose>
      </p>
    </div>
  );
}

export function Budget({ session }: Props) {
  const { budgetUsed, budgetsSpent, steps, ticks } = session.machine.value;
  const { budget } = reference.value;
  return (
    <div class="budget">
      <Meter
        label={text().budget}
        value={budgetUsed}
        most={budget}
        alarming={budgetUsed >= budget}
      />
      <p class="counters">
        <span>
          {text().steps} <b class="steps">{steps}</b>
        </span>
        <span>
          ticks <b>{ticks}</b>
        </span>
        <span class={budgetsSpent > 0 ? "alarming" : undefined} title={text().spentHelp}>
          {text().spent} <b>{budgetsSpent}</b>
        </span>
      </p>
    </div>
  );
}

export function Stack({ session }: Props) {
  const { stack, loops } = session.machine.value;
  return (
    <div>
      <h3>{text().stack}</h3>
      <ol class="stack" aria-label={text().stack}>
        {stack.toReversed().map((value) => (
          <li>{value}</li>
        ))}
      </ol>
      {stack.length === 0 && <p class="vacant">{text().emptyStack}</p>}
      {loops.length > 0 && <h3>{text().loops}</h3>}
      <ol class="stack loops" aria-label={text().loops}>
        {loops.toReversed().map(({ remaining, body }) => (
          <li {...pointingAt(() => session.spansOf(body - 1))}>
            {text().turnsLeft(remaining)} <small>↺ {formatAddress(body)}</small>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Variables({ session }: Props) {
  const { variables, reserved } = session.machine.value;
  const program = session.program.value;
  const lit = useLitRows(session, Stage.Symbols);
  const draw =
    (style: string) =>
    ({ name, value }: Variable) => {
      const symbol = program.symbolNames.indexOf(name);
      return (
        <div
          class={lit.has(symbol) ? "lit" : undefined}
          {...pointingAt(() => program.stage(Stage.Symbols).spans.of(symbol))}
        >
          <dt class={`syntax-${style}`}>{name}</dt>
          <dd>{value}</dd>
        </div>
      );
    };
  return (
    <div>
      {variables.length > 0 && <h3>{text().variables}</h3>}
      <dl class="variables">{variables.map(draw("name"))}</dl>
      <h3>{text().reserved}</h3>
      <dl class="variables">{reserved.map(draw("constant"))}</dl>
    </div>
  );
}
