import { ChevronDown, ChevronRight, File, FileCode, FileCog, Package } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Panel } from "../../shell/ui/Panel";
import { formOf, isArchive } from "../core";
import { text } from "../messages";
import type { Studio } from "../studio";
import { foldersAround, treeOf, visibleNodes, type Node } from "../tree";
import { PickList } from "./PickList";
import { SearchResults } from "./Search";

const SEARCH_FIELD = "mod-search";

export function focusSearch(): void {
  requestAnimationFrame(() => {
    const field = document.getElementById(SEARCH_FIELD);
    if (!(field instanceof HTMLInputElement)) return;
    field.focus();
    field.select();
  });
}

/** The tree of files, or while something is typed above it, what a search finds. */
export function FilesPanel({ studio }: { studio: Studio }) {
  const [query, setQuery] = useState("");
  const name = (
    <span class="file-name" title={studio.store.name}>
      <bdi>{studio.store.name}</bdi>
    </span>
  );
  return (
    <Panel area="mod-files" title={text().panes.files} tools={name}>
      <input
        id={SEARCH_FIELD}
        type="search"
        aria-label={text().search}
        placeholder={text().search}
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      {query.trim() !== "" && <SearchResults studio={studio} query={query} />}
      <div class="mod-tree" hidden={query.trim() !== ""}>
        <Tree studio={studio} />
      </div>
    </Panel>
  );
}

function iconOf({ path, children }: Node, isOpen: boolean) {
  if (children) return isOpen ? ChevronDown : ChevronRight;
  if (isArchive(path)) return Package;
  return { source: FileCode, listing: FileCode, compiled: FileCog }[formOf(path) ?? ""] ?? File;
}

function Tree({ studio }: { studio: Studio }) {
  const paths = studio.paths.value;
  const shown = studio.shown.value?.path ?? studio.refused.value?.path ?? "";
  const unsaved = studio.unsaved.value.flatMap(({ path }) => [...foldersAround(path), path]);
  const [open, setOpen] = useState(new Set(foldersAround(shown)));
  useLayoutEffect(
    () => setOpen((before) => new Set([...before, ...foldersAround(shown)])),
    [shown],
  );
  const root = useMemo(() => treeOf(paths), [paths]);
  const nodes = useMemo(() => visibleNodes(root, open), [root, open]);
  const current = nodes.findIndex(({ path }) => path === shown);

  const pick = ({ path, children }: Node) => {
    const others = new Set(open);
    if (!children) studio.openFile(path);
    else setOpen(others.delete(path) ? others : others.add(path));
  };
  const draw = (node: Node) => {
    const Icon = iconOf(node, open.has(node.path));
    const form = node.children ? "folder" : (formOf(node.path) ?? "other");
    return (
      <>
        <Icon size={14} class={`icon-${form}`} aria-hidden />
        <bdi class="main" title={node.path}>
          {node.name}
        </bdi>
        {unsaved.includes(node.path) && <span class="unsaved" title={text().unsaved} />}
      </>
    );
  };
  return (
    <PickList
      label={text().panes.files}
      rows={nodes}
      {...{ draw, pick, current }}
      currentKey={current < 0 ? undefined : shown}
      nesting={({ depth, path, children }) => ({ depth, isOpen: children && open.has(path) })}
    />
  );
}
