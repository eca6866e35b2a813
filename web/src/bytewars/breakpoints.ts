import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import type { Program } from "./program";

/**
 * Breakpoints on lines, which follow edits, and on single instructions, which last only until the
 * next compilation gives the addresses a new meaning.
 */
export class Breakpoints {
  readonly lines = signal<readonly number[]>([]);
  /** Every address at which play stops. */
  readonly addresses = computed(() => {
    const ofLines = this.lines.value.flatMap((line) => this.program.value.addressOf(line) ?? []);
    return new Set([...ofLines, ...this.singleAddresses()]);
  });

  private readonly singles = signal<{ of?: Program; addresses: number[] }>({ addresses: [] });

  constructor(private readonly program: ReadonlySignal<Program>) {}

  toggleAddress(address: number): void {
    const program = this.program.value;
    const others = this.singleAddresses().filter((single) => single !== address);
    const isSet = this.addresses.value.has(address);
    batch(() => {
      this.singles.value = { of: program, addresses: isSet ? others : [...others, address] };
      this.lines.value = this.lines.value.filter((line) => program.addressOf(line) !== address);
    });
  }

  private singleAddresses(): number[] {
    const { of, addresses } = this.singles.value;
    return of === this.program.value ? addresses : [];
  }
}
