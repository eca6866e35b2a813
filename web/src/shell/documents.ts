import { batch, signal } from "@preact/signals";
import { aString, keysAfter, read, write } from "./storage";

/** The text in the editor. */
export interface OpenDocument {
  name: string;
  source: string;
}

/**
 * The named texts of one workspace, kept in the browser. Opening something never replaces the
 * user's work: it becomes another document. Each has a key of its own, so that two tabs can work
 * on different ones, and a tab follows the edits that another makes to the same one.
 */
export class Documents {
  readonly current;
  /** The names of the stored documents, sorted. */
  readonly names = signal<string[]>([]);

  /** `starter` is what a first visit opens. */
  constructor(
    private readonly workspace: string,
    private readonly starter: OpenDocument,
  ) {
    this.list();
    const name = read(`${workspace}.open`, aString) ?? starter.name;
    const source = this.stored(name) ?? read(`${workspace}.preview`, aString) ?? starter.source;
    this.current = signal({ name, source });
    addEventListener("storage", () => this.followOtherTabs());
  }

  stored(name: string): string | undefined {
    return read(this.key(name), aString);
  }

  edit(source: string): void {
    const { name } = this.current.peek();
    const isNew = !this.names.peek().includes(name);
    write(this.key(name), source);
    this.current.value = { name, source };
    if (isNew) this.list();
  }

  /** Switches to a stored document. */
  select(name: string): void {
    const source = this.stored(name);
    if (source !== undefined) this.show(name, source);
  }

  /** Shows a text that ships with the page. It is stored only once it is edited. */
  preview({ name, source }: OpenDocument): void {
    write(`${this.workspace}.preview`, source);
    this.show(this.nameFor(name, source), source);
  }

  /** Stores and shows a text from outside, under a name that holds no other text. */
  add({ name, source }: OpenDocument): void {
    const same = this.names.peek().find((known) => this.stored(known) === source);
    batch(() => {
      this.show(same ?? this.nameFor(name, source), source);
      this.edit(source);
    });
  }

  /** Returns false if another document has that name. */
  rename(name: string): boolean {
    const before = this.current.peek();
    if (name === before.name) return true;
    if (this.stored(name) !== undefined) return false;
    // Where storage is full, the old key is the only copy.
    if (write(this.key(name), before.source)) write(this.key(before.name), undefined);
    this.show(name, before.source);
    this.list();
    return true;
  }

  removeCurrent(): void {
    write(this.key(this.current.peek().name), undefined);
    this.list();
    const [next] = this.names.peek();
    if (next === undefined) this.preview(this.starter);
    else this.select(next);
  }

  private nameFor(wanted: string, source: string): string {
    for (let copy = 1; ; copy++) {
      const name = copy === 1 ? wanted : `${wanted} ${copy}`;
      if ((this.stored(name) ?? source) === source) return name;
    }
  }

  private show(name: string, source: string): void {
    write(`${this.workspace}.open`, name);
    this.current.value = { name, source };
  }

  private followOtherTabs(): void {
    this.list();
    const { name, source } = this.current.peek();
    const stored = this.stored(name);
    if (stored !== undefined && stored !== source) this.current.value = { name, source: stored };
  }

  private list(): void {
    this.names.value = keysAfter(this.key("")).sort((left, right) => left.localeCompare(right));
  }

  private key(name: string): string {
    return `${this.workspace}.document.${name}`;
  }
}
