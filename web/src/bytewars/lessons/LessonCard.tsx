import { ArrowRight, CircleCheck, GraduationCap, Target, X } from "lucide-preact";
import { text as shellText } from "../../shell/messages";
import { Button } from "../../shell/ui/Button";
import { Prose } from "../../shell/ui/Prose";
import { text } from "../messages";
import type { Course } from "./course";
import { LESSONS } from "./lessons";

/** The open lesson, or on a first visit a welcome, above the editor. */
export function LessonCard({ course }: { course: Course }) {
  const close = <Button icon={X} label={shellText().close} onClick={() => course.close()} />;
  if (course.isWelcoming.value) {
    return (
      <aside class="panel lesson welcome">
        <p>{text().welcome}</p>
        {close}
        <Button
          icon={GraduationCap}
          label={text().startLessons}
          caption="always"
          onClick={() => course.start(LESSONS[0])}
        />
      </aside>
    );
  }
  const lesson = course.open.value;
  if (!lesson) return null;
  const { title, paragraphs, goal } = lesson.text();
  const number = LESSONS.indexOf(lesson) + 1;
  const next = LESSONS[number];
  const isPassed = course.passed.value.includes(lesson.id);
  return (
    <aside class="panel lesson" aria-label={text().lessonOf(number, LESSONS.length)}>
      <header>
        <h2>
          {number}/{LESSONS.length} · {title}
        </h2>
        {close}
      </header>
      <div class="lesson-body" tabIndex={0}>
        {paragraphs.map((paragraph) => (
          <p>
            <Prose>{paragraph}</Prose>
          </p>
        ))}
        {lesson.listing && <pre>{lesson.listing}</pre>}
      </div>
      <footer class={isPassed ? "passed" : undefined} aria-live="polite">
        {isPassed ? <CircleCheck size={16} /> : <Target size={16} />}
        <p>
          <b>{isPassed ? text().goalMet : text().goal}:</b> <Prose>{goal}</Prose>
        </p>
        {isPassed && (
          <Button
            icon={ArrowRight}
            label={next ? text().nextLesson : text().finishLessons}
            primary
            onClick={() => (next ? course.start(next) : course.close())}
          />
        )}
      </footer>
    </aside>
  );
}
