/** A file, or a folder or archive with what is in it. */
export interface Node {
  name: string;
  path: string;
  depth: number;
  children?: Map<string, Node>;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function treeOf(paths: readonly string[]): Node {
  const root: Node = { name: "", path: "", depth: -1 };
  for (const path of paths) {
    let node = root;
    for (const name of path.split("/")) {
      const children = (node.children ??= new Map<string, Node>());
      const prefix = node === root ? "" : `${node.path}/`;
      node = children.get(name) ?? { name, path: prefix + name, depth: node.depth + 1 };
      children.set(name, node);
    }
  }
  return root;
}

/** The nodes that show while the folders in `open` are open: folders first, each in name order. */
export function visibleNodes(root: Node, open: ReadonlySet<string>): Node[] {
  const visible: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node !== root) visible.push(node);
    if (!node.children || (node !== root && !open.has(node.path))) continue;
    const lastFirst = [...node.children.values()].sort(
      (one, other) =>
        Number(!other.children) - Number(!one.children) || byName(other.name, one.name),
    );
    for (const child of lastFirst) pending.push(child);
  }
  return visible;
}

/** The paths of the folders around a file. */
export function foldersAround(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
