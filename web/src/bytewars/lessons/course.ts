import { batch, computed, effect } from "@preact/signals";
import { START } from "../../shell/debugger/trace";
import { aString, listOf, remembered } from "../../shell/storage";
import type { Session } from "../session";
import { WORKSPACE } from "../settings";
import { LESSONS, type Lesson } from "./lessons";

const WELCOME = "welcome";

/** Which lesson is open, and which have been passed. */
export class Course {
  readonly passed = remembered(`${WORKSPACE}.lessons`, listOf(aString), []);
  private readonly openId = remembered(`${WORKSPACE}.lesson`, aString, WELCOME);
  readonly isWelcoming = computed(() => this.openId.value === WELCOME);
  readonly open = computed(() => LESSONS.find(({ id }) => id === this.openId.value));

  constructor(private readonly session: Session) {
    effect(() => {
      if (session.isGameOpen.value && this.isWelcoming.value) this.close();
    });
    effect(() => {
      const lesson = this.open.value;
      if (!lesson || this.passed.value.includes(lesson.id)) return;
      if (session.isInStep.value && lesson.isMet(session))
        this.passed.value = [...this.passed.value, lesson.id];
    });
  }

  /** Opens a lesson on its own document, where earlier work on it is kept. */
  start(lesson: Lesson): void {
    const { documents, settings, playback } = this.session;
    const name = `lesson-${lesson.id}`;
    batch(() => {
      if (documents.names.value.includes(name)) documents.select(name);
      else documents.preview({ name, source: lesson.source });
      settings.level.value = lesson.level;
      settings.seed.value = "1";
      settings.optimize.value = false;
      playback.seek(START);
      this.openId.value = lesson.id;
    });
  }

  close(): void {
    this.openId.value = "";
  }
}
