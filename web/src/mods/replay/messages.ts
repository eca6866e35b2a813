import { translated } from "../../shell/language";

export const text = translated(
  {
    notRunning: "The script will run as soon as it compiles.",
    stale: "The source has errors. This is the run of the last version that compiled.",
    time: "Time",
    earlier: (count: number) => `Show earlier lines (${count})`,
  },
  {
    notRunning: "El script se ejecutará en cuanto compile.",
    stale: "El código tiene errores. Esta es la ejecución de la última versión que compiló.",
    time: "Tiempo",
    earlier: (count) => `Mostrar líneas anteriores (${count})`,
  },
);
