interface Props {
  label: string;
  value: number;
  most: number;
  /** Draws the bar in the colour of trouble. */
  alarming?: boolean;
}

export function Meter({ label, value, most, alarming }: Props) {
  return (
    <div
      class={alarming ? "meter alarming" : "meter"}
      role="meter"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={0}
      aria-valuemax={most}
    >
      <span>{label}</span>
      <div class="meter-track">
        <div style={{ scale: `${value / most} 1` }} />
      </div>
      <b>
        {value}/{most}
      </b>
    </div>
  );
}
