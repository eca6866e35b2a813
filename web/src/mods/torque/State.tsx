import { Box, ChevronDown, ChevronRight } from "lucide-preact";
import { Tabs } from "../../shell/ui/Tabs";
import type { TorqueRow } from "../core";
import { PickList } from "../panels/PickList";
import { seconds } from "./format";
import { text } from "./messages";
import { TABS, type Session } from "./session";

/** The objects, the globals and the scheduled events. */
export function State({ session }: { session: Session }) {
  const [tab, rows] = [session.tab.value, session.rows.value];
  const tabs = TABS.map((id) => ({ id, title: text().tabs[id] }));
  const nesting = ({ depth, isOpen }: TorqueRow) => ({ depth, isOpen: isOpen ?? undefined });
  return (
    <section class="panel torque-state" aria-label={text().state}>
      <Tabs label={text().state} tabs={tabs} selected={session.tab} />
      {rows.length === 0 && <p class="empty">{text().nothing}</p>}
      <PickList
        key={tab}
        label={text().tabs[tab]}
        rows={rows}
        draw={(row) => <Row row={row} />}
        pick={({ key }) => key !== null && session.toggle(key)}
        {...(tab === "objects" && { nesting })}
      />
      <input
        type="search"
        aria-label={text().filter}
        placeholder={text().filter}
        value={session.filter.value}
        onInput={({ currentTarget }) => (session.filter.value = currentTarget.value)}
      />
    </section>
  );
}

export function Row({ row: { kind, name, value, number, isOpen } }: { row: TorqueRow }) {
  if (kind === "more") return <span class="aside">{text().more}</span>;
  if (kind === "variable") {
    const isNumber = value.trim() !== "" && !Number.isNaN(Number(value));
    return (
      <>
        <span class="main variable" title={name}>
          {name}
        </span>
        <span class={isNumber ? "main value syntax-number" : "main value"} title={value}>
          {isNumber ? value : JSON.stringify(value)}
        </span>
      </>
    );
  }
  if (kind === "event") {
    return (
      <>
        <span class="main" title={`${name}(${value})`}>
          <span class="syntax-call">{name}</span>({value})
        </span>
        <span class="aside">{seconds(number ?? 0)}</span>
      </>
    );
  }
  const Icon = isOpen === null ? Box : isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <Icon size={13} aria-hidden />
      <span class="main" title={`${name} ${value}`}>
        <span class="syntax-action">{name}</span>
        {name && " "}
        <span class="syntax-comment">{value}</span>
      </span>
      <span class="aside">{number}</span>
    </>
  );
}
