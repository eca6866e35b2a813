import { batch, computed, effect, signal } from "@preact/signals";
import { Playback } from "../shell/debugger/playback";
import { isSame, START } from "../shell/debugger/trace";
import { Documents } from "../shell/documents";
import { completion, hoverHelp } from "../shell/editor/assistance";
import { Editor } from "../shell/editor/editor";
import { language } from "../shell/language";
import { owned } from "../shell/signals";
import { chosen, hovered, type Span } from "../shell/pointing";
import { integerIn, listOf, remembered } from "../shell/storage";
import { Breakpoints } from "./breakpoints";
import type { Fired } from "./core";
import { EXAMPLES, STARTER } from "./examples";
import { Match } from "./match";
import { Program } from "./program";
import { DUEL, rememberedSettings, WORKSPACE } from "./settings";
import { playCountdown, playEvents } from "./sounds";
import { syntax } from "./syntax";

/** The pause in typing after which the match is played again with the new program. */
const SETTLE_MILLISECONDS = 200;

const COUNTDOWN_MILLISECONDS = 700;

/** All the state of the Byte Wars workspace: a source, its stages, and the match that it plays. */
export class Session {
  readonly documents = new Documents(WORKSPACE, STARTER);
  readonly settings = rememberedSettings(EXAMPLES.at(-1) ?? STARTER);
  readonly levelsWon = remembered(`${WORKSPACE}.won`, listOf(integerIn(1, Infinity)), []);
  /** Whether the game is open over the page. */
  readonly isGameOpen = signal(false);
  /** The beats until the match starts; 0 when there is no countdown. */
  readonly countdown = signal(0);

  private readonly source = computed(() => this.documents.current.value.source);
  readonly program = owned(
    () => new Program(this.source.value, this.settings.optimize.value, language.value),
  );
  /** The same source without the optimiser, for comparison. */
  readonly plainProgram = owned(() => new Program(this.source.value, false, language.value));
  readonly breakpoints = new Breakpoints(this.program);

  /** The source that the match was played with: the latest one that compiled and was left alone. */
  private readonly flown = signal(this.program.value.succeeded ? this.source.value : "");
  readonly match = owned(() => {
    const { level, seed, optimize, rival } = this.settings;
    const rivalSource = level.value === DUEL ? rival.value.source : undefined;
    return new Match(this.flown.value, optimize.value, level.value, seed.value, rivalSource);
  });
  /** Whether the match's addresses mean what the panels show. */
  readonly isInStep = computed(() => this.flown.value === this.source.value);

  readonly playback: Playback = new Playback(
    this.match,
    this.breakpoints.addresses,
    (fromTick, toTick) => {
      playEvents(this.match.value.eventsBetween(fromTick, toTick));
    },
  );
  private readonly snapshot = computed(() =>
    this.match.value.snapshot(this.playback.moment.value, language.value),
  );
  readonly field = computed(() => this.snapshot.value.field);
  readonly machine = computed(() => this.snapshot.value.machine);

  /** Whether the panels keep up with the machine; in fast play the eye cannot. */
  readonly isFollowed = computed(
    () => !this.playback.playing.value || this.playback.speed.value === 0,
  );
  readonly nextAddress = computed(() =>
    this.isInStep.value ? this.machine.value.counter : undefined,
  );
  /** The source of the next instruction. */
  readonly present = computed(() => this.spansOf(this.nextAddress.value ?? -1)[0]);
  /** The addresses that the machine has just run. */
  readonly trail = computed(() =>
    this.isInStep.value
      ? this.match.value.trace.trail(this.playback.moment.value)
      : new Set<number>(),
  );
  private readonly matchCounts = computed(() => this.match.value.trace.counts());
  /** How often the match runs each instruction. */
  readonly counts = computed(() => (this.isInStep.value ? this.matchCounts.value : undefined));

  private readonly trailLines = computed(() => {
    const { lines } = this.program.value;
    return [...new Set(Array.from(this.trail.value, (address) => lines[address] ?? 1))];
  });

  readonly editor = new Editor({
    documents: this.documents,
    analysis: this.program,
    spansAt: (position) => this.program.value.spansAt(position),
    breakpointLines: this.breakpoints.lines,
    present: this.present,
    trail: this.trailLines,
    assistance: () => [syntax, completion(this.program), hoverHelp(this.program)],
  });

  constructor() {
    this.flyEditsOnceSettled();
    this.startOverWhenChanged();
    this.countDown();
    effect(() => {
      const { level } = this.settings;
      const hasWon = this.field.value.outcome === "victory" && level.value !== DUEL;
      if (hasWon && !this.levelsWon.peek().includes(level.value)) {
        this.levelsWon.value = [...this.levelsWon.peek(), level.value];
      }
    });
    this.playback.moment.subscribe(() => {
      const span = this.present.value;
      if (!span || !this.isFollowed.value || this.playback.isOver.value) return;
      chosen.value = hovered.value = undefined;
      this.editor.reveal(span);
    });
  }

  /** Stops the match, when another workspace takes the page. */
  leave(): void {
    this.countdown.value = 0;
    this.isGameOpen.value = false;
    this.playback.pause();
  }

  /** The source of an instruction of the match, unless the text has changed since. */
  spansOf(address: number): Span[] {
    const span = this.isInStep.value ? this.program.value.spanOf(address) : undefined;
    return span ? [span] : [];
  }

  /** Plays the present source without waiting for a pause in typing. False if it has errors. */
  fly(): boolean {
    const { succeeded, source } = this.program.value;
    if (succeeded) this.flown.value = source;
    return succeeded;
  }

  /** Opens the game and counts down, or else shows the first error. */
  run(): void {
    const error = this.program.value.problems.find(({ severity }) => severity === "error");
    batch(() => {
      this.isGameOpen.value = this.fly();
      if (error) return;
      this.playback.seek(START);
      this.countdown.value = 3;
    });
    if (error) this.editor.select(error);
  }

  /** Leaves the game for the moment at which an instruction is about to run. */
  showInstruction({ tick, address }: Fired): void {
    batch(() => {
      this.isGameOpen.value = false;
      this.playback.seek(this.match.value.trace.firstRun(tick, address));
    });
  }

  /** Closing the game, playing or stepping ends the countdown early. */
  private countDown(): void {
    effect(() => {
      const beatsLeft = this.countdown.value;
      if (beatsLeft === 0) return;
      const { playing, moment } = this.playback;
      if (!this.isGameOpen.value || playing.value || !isSame(moment.value, START)) {
        this.countdown.value = 0;
        return;
      }
      playCountdown(beatsLeft);
      const timer = setTimeout(() => {
        this.countdown.value = beatsLeft - 1;
        if (beatsLeft > 1) return;
        playCountdown(0);
        this.playback.play();
      }, COUNTDOWN_MILLISECONDS);
      return () => clearTimeout(timer);
    });
  }

  /** An edit keeps the tick, so that the field shows what the change would have done by now. */
  private flyEditsOnceSettled(): void {
    effect(() => {
      if (this.isInStep.value || !this.program.value.succeeded) return;
      const timer = setTimeout(() => this.fly(), SETTLE_MILLISECONDS);
      return () => clearTimeout(timer);
    });
    const keepTick = () => this.playback.seek({ tick: this.playback.moment.value.tick, step: 0 });
    this.match.subscribe(() => {
      if (!this.playback.playing.value) keepTick();
    });
    this.isInStep.subscribe((isInStep) => {
      if (!isInStep) keepTick();
    });
  }

  /** Another document, level or seed is another match altogether. */
  private startOverWhenChanged(): void {
    const name = computed(() => this.documents.current.value.name);
    name.subscribe(() => {
      this.breakpoints.lines.value = [];
      if (!this.fly()) this.flown.value = "";
      this.playback.seek(START);
    });
    const { level, seed, rival } = this.settings;
    for (const setting of [level, seed, rival]) setting.subscribe(() => this.playback.seek(START));
  }
}
