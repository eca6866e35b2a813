import { useSignal } from "@preact/signals";
import { text as shellText } from "../shell/messages";
import type { Shortcut } from "../shell/shortcuts";
import { Dialog } from "../shell/ui/Dialog";
import { Prose } from "../shell/ui/Prose";
import { Tabs } from "../shell/ui/Tabs";
import { text } from "./messages";
import { reference } from "./reference";

const PAGES = ["words", "grammar", "opcodes", "keys", "console"] as const;

/** Where the console program is: as the build was told, or else beside a page that is served. */
const DOWNLOADS =
  (import.meta.env.OPSMITH_DOWNLOADS_URL as string | undefined) ??
  (location.protocol === "file:" ? undefined : "downloads/");

interface Props {
  shortcuts: readonly Shortcut[];
  onClose: () => void;
}

/** The reference: words, grammar, instructions, keys and the console program. */
export function Help({ shortcuts, onClose }: Props) {
  const page = useSignal<(typeof PAGES)[number]>("words");
  const tabs = PAGES.map((id) => ({ id, title: text().helpPages[id] }));
  const pages = {
    words: <Words />,
    grammar: <pre tabIndex={0}>{reference.value.grammar}</pre>,
    opcodes: <Opcodes />,
    keys: <Keys shortcuts={shortcuts} />,
    console: <Console />,
  };
  return (
    <Dialog title={text().reference} kind="sheet help" onClose={onClose}>
      <Tabs label={text().reference} tabs={tabs} selected={page} />
      {pages[page.value]}
    </Dialog>
  );
}

function Table({ rows }: { rows: string[][] }) {
  return (
    <table>
      {rows.map(([heading, ...cells]) => (
        <tr>
          <th scope="row">{heading}</th>
          {cells.map((cell) => (
            <td>
              <Prose>{cell}</Prose>
            </td>
          ))}
        </tr>
      ))}
    </table>
  );
}

function Words() {
  const groups = (["keyword", "constant", "function"] as const).map((type) => {
    const words = reference.value.words.filter((word) => word.type === type);
    return (
      <>
        <h3>{text().wordTypes[type]}</h3>
        <Table rows={words.map(({ usage, description }) => [usage, description])} />
      </>
    );
  });
  return <>{groups}</>;
}

function Opcodes() {
  const rows = reference.value.opcodes.map(({ name, stack, description }) => [
    name,
    stack === "--" ? "" : `\`${stack.replace("--", "→").trim()}\``,
    description,
  ]);
  return (
    <>
      <p>{text().machineHelp(reference.value.budget)}</p>
      <Table rows={rows} />
    </>
  );
}

function Keys({ shortcuts }: Pick<Props, "shortcuts">) {
  const rows = [
    ...shortcuts.map(({ keys, label }) => [keys.join("  "), label()]),
    ["F9", shellText().toggleBreakpoint],
    ["Ctrl+Space", shellText().complete],
    ["Esc Tab", shellText().leaveEditor],
    ["← → Enter", text().pickBullet],
  ];
  return <Table rows={rows} />;
}

function Console() {
  return (
    <>
      <p>{text().consoleHelp}</p>
      <pre>{"opsmith play mine.bwl --level 2\nopsmith run mine.bwl --seed 7"}</pre>
      {DOWNLOADS && <a href={DOWNLOADS}>{text().download}</a>}
      <p>{text().buildHelp}</p>
      <pre>cargo install --locked --path crates/cli</pre>
    </>
  );
}
