import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick?: () => void;
  /** Shows the label beside the icon: always, or only where the screen is wide. */
  caption?: "always" | "wide";
  primary?: boolean;
  disabled?: boolean;
  autofocus?: boolean;
  "aria-pressed"?: boolean;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
  /** The id of a popover to open. */
  opens?: string;
}

export function Button({ icon: Icon, label, caption, primary, shortcut, opens, ...rest }: Props) {
  return (
    <button
      type="button"
      class={primary ? "button primary" : "button"}
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      popovertarget={opens}
      {...rest}
    >
      <Icon size={16} aria-hidden />
      {caption && <span class={`caption-${caption}`}>{label}</span>}
    </button>
  );
}
