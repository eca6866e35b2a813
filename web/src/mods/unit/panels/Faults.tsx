import { CircleX, TriangleAlert } from "lucide-preact";
import { Prose } from "../../../shell/ui/Prose";
import { text } from "../messages";
import type { Session } from "../session";

/** The errors and warnings of the whole run. Each leads to the statement that met it. */
export function Faults({ session }: { session: Session }) {
  const { faults } = session.recorded.value.history;
  if (faults.length === 0) return null;
  return (
    <ul class="problems" aria-label={text().faults}>
      {faults.map(({ at, severity, message, help, place }, index) => (
        <li key={index} class={severity}>
          <button type="button" title={help.join("\n")} onClick={() => session.visitMoment(at)}>
            {severity === "error" ? <CircleX size={14} /> : <TriangleAlert size={14} />}
            <p>
              {place && <small title={place.file}>{text().line(place.line)} </small>}
              <Prose>{message}</Prose>
            </p>
          </button>
        </li>
      ))}
    </ul>
  );
}
