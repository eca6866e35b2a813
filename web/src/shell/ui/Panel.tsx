import type { ComponentChildren } from "preact";

interface Props {
  /** Its class in the workspace's layout. */
  area: string;
  title: string;
  /** Its place among the stages of compilation. */
  step?: number;
  /** Stands after the title. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ area, title, step, tools, children }: Props) {
  return (
    <section class={`panel ${area}`} aria-label={title}>
      <header>
        {step && <span class="step">{step}</span>}
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}
