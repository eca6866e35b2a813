import { useComputed } from "@preact/signals";
import { ChevronDown } from "lucide-preact";
import type { Documents } from "../documents";
import { text } from "../messages";
import { Menu, type MenuGroup, type MenuItem } from "./Menu";
import { reportFailure } from "./Notices";

interface Props {
  documents: Documents;
  /** Ways to start a new document. */
  actions: MenuItem[];
  examples: MenuGroup;
}

/** The name of the open document, which can be changed, and a menu of the others. */
export function DocumentPicker({ documents, actions, examples }: Props) {
  const name = useComputed(() => documents.current.value.name).value;
  const names = documents.names.value;

  const rename = (field: HTMLInputElement) => {
    const wanted = field.value.trim();
    if (wanted !== "" && !documents.rename(wanted)) reportFailure(text().nameTaken(wanted));
    field.value = documents.current.peek().name;
  };
  const remove = {
    label: text().remove,
    disabled: !names.includes(name),
    run: () => {
      if (confirm(text().confirmRemove(name))) documents.removeCurrent();
    },
  };
  const stored = {
    heading: text().documents,
    items: names.map((label) => ({ label, run: () => documents.select(label) })),
  };

  return (
    <div class="document-picker">
      <input
        aria-label={text().documentName}
        value={name}
        maxLength={60}
        spellcheck={false}
        onChange={({ currentTarget }) => rename(currentTarget)}
      />
      <Menu
        icon={ChevronDown}
        label={`${text().documents}, ${examples.heading ?? ""}`}
        groups={[...(names.length > 0 ? [stored] : []), examples, { items: [...actions, remove] }]}
      />
    </div>
  );
}
