import { startWorkbench } from "./shell/workbench";

void startWorkbench([
  { id: "bytewars", load: async () => (await import("./bytewars/Workspace")).load() },
]);
