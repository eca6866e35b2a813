import { translated } from "./shell/language";
import { OWN_MOD } from "./shell/navigation";
import { startWorkbench } from "./shell/workbench";

const labels = translated(
  {
    bytewars: { label: "Byte Wars", detail: "Program a ship, and watch it fight" },
    units: { label: "Units", detail: "BOS and COB, with an example" },
    torque: { label: "TorqueScript", detail: "Scripts and DSO, with an example" },
    bmcl: { label: "BMCL", detail: "The monsters of Bad Mood, with an example" },
    own: { label: "Your mod", detail: "Open files, a folder or an archive" },
  },
  {
    bytewars: { label: "Byte Wars", detail: "Programa una nave y mírala luchar" },
    units: { label: "Unidades", detail: "BOS y COB, con un ejemplo" },
    torque: { label: "TorqueScript", detail: "Scripts y DSO, con un ejemplo" },
    bmcl: { label: "BMCL", detail: "Los monstruos de Bad Mood, con un ejemplo" },
    own: { label: "Tu mod", detail: "Abre archivos, una carpeta o un paquete" },
  },
);

const mods = () => import("./mods/workspaces");

startWorkbench([
  {
    id: "bytewars",
    label: () => labels().bytewars,
    load: async () => (await import("./bytewars/Workspace")).load(),
  },
  ...(["units", "torque", "bmcl"] as const).map((id) => ({
    id,
    label: () => labels()[id],
    load: async () => (await mods()).loadExample(id, () => labels()[id].label),
  })),
  {
    id: OWN_MOD,
    label: () => labels().own,
    load: async () => (await mods()).loadOwnMod(() => labels().own.label),
  },
]);
